"""What admins and the bot's owner can ask of retraining. Every server shares the models."""

from collections.abc import Sequence
from dataclasses import dataclass

from matchbox.agents.roster import find_learner, learner_title
from matchbox.db import audit, champions, episodes, jobs
from matchbox.db.database import TRAINING, Tx
from matchbox.db.training_models import Bulletin, Job, Lineage, Verdict
from matchbox.errors import Refusal
from matchbox.games import GAMES
from matchbox.games.base import Game
from matchbox.services.bulletins import REFRESH_SECONDS, Report, report_on
from matchbox.services.clocks import DAY, MINUTE
from matchbox.services.core import Core
from matchbox.services.training_views import JobView, WorkerView, worker_views
from matchbox.services.views import Person
from matchbox.training.nightly import night
from matchbox.training.nightly.schedule import Need, Schedule

MANUAL_RUN_SECONDS = 10 * MINUTE
_PAST_RUNS = 8


@dataclass(frozen=True)
class Overview:
    schedule: Schedule
    next_night: float
    manual_left: float
    workers: list[WorkerView]
    waiting: dict[str, int]
    """By game title, the episodes that its DQN has yet to train on."""
    pinned: list[str]
    queue: list[JobView]
    past: list[JobView]


async def request(
    core: Core, person: Person, channel_id: int, game: Game | None, agent: str
) -> Report:
    """With no game, the one that has the most new episodes. A run already planned is joined."""
    learner, now = find_learner(agent), core.clock()
    async with core.db.write(TRAINING) as tx:
        if any(each.server_id == person.server_id for each in await jobs.open_requests(tx)):
            raise Refusal("This server's last request is still open. /admin cancel withdraws it.")
        need = await _need(core, tx, game, learner)
        same = await jobs.unfinished(tx, game=need.game, learner=learner)
        job = same[0] if same else await _new_job(core, tx, need, now)
        bulletin = Bulletin(job_id=job.id, server_id=person.server_id, channel_id=channel_id)
        bulletin.is_request, bulletin.deliver_at = True, now + REFRESH_SECONDS
        tx.add(bulletin)
        await tx.flush()
        text = f"asked to retrain {_title(job)}"
        audit.record(tx, now, text, person.server_id, person.user_id)
        return await report_on(tx, bulletin, now)


async def withdraw(core: Core, person: Person) -> JobView:
    """The run itself stops only if it is not the night's and no other server wants it."""
    now = core.clock()
    async with core.db.write(TRAINING) as tx:
        requests = await jobs.open_requests(tx)
        own = next((each for each in requests if each.server_id == person.server_id), None)
        if own is None:
            raise Refusal("This server has no request to withdraw.")
        job, own.withdrawn, own.deliver_at = await jobs.get(tx, own.job_id), True, now
        if not job.night and all(each.withdrawn for each in requests if each.job_id == job.id):
            await jobs.end(tx, job, Verdict.CANCELLED, now)
        text = f"withdrew the request to retrain {_title(job)}"
        audit.record(tx, now, text, person.server_id, person.user_id)
        return await JobView.of(tx, job)


async def roll_back(core: Core, person: Person, game: Game, agent: str, number: int | None) -> str:
    """To any version that is kept, and by default to the one that the champion replaced."""
    async with core.db.write(TRAINING) as tx:
        line = await champions.lineage(tx, game.name, find_learner(agent))
        history = await champions.history(tx, line.game, line.learner)
        champion = history[line.champion - 1]
        usable = [
            each.number
            for each in history
            if each.kept and each.encoder == champion.encoder and each is not champion
        ]
        number = number or champion.parent or champion.number - 1
        if number not in usable:
            others = ", ".join(f"v{each}" for each in usable) or "none"
            raise Refusal(f"v{champion.number} is playing. Other versions that can: {others}.")
        await champions.crown(tx, line, number)
        await jobs.cancel_all(tx, line.game, line.learner, core.clock(), "It was rolled back.")
        text = f"rolled {_title(line)} back from v{champion.number} to v{number}"
        audit.record(tx, core.clock(), text, user_id=person.user_id)
        return text


async def pin(core: Core, person: Person, game: Game, agent: str, pinned: bool) -> str:
    """A pinned champion is neither retrained nor replaced."""
    async with core.db.write(TRAINING) as tx:
        line = await champions.lineage(tx, game.name, find_learner(agent))
        line.pinned = pinned
        if pinned:
            await jobs.cancel_all(tx, line.game, line.learner, core.clock(), "It was pinned.")
        text = f"{'pinned' if pinned else 'unpinned'} {_title(line)} v{line.champion}"
        audit.record(tx, core.clock(), text, user_id=person.user_id)
        return text


async def overview(core: Core) -> Overview:
    now, schedule = core.clock(), core.schedule
    async with core.db.read() as tx:
        waiting = sorted((await episodes.waiting(tx, "dqn")).items(), key=lambda each: -each[1])
        return Overview(
            schedule,
            schedule.next_start(now),
            _manual_left(schedule, await jobs.manual_since(tx, now - DAY)),
            await worker_views(tx, now),
            {GAMES[game].title: count for game, count in waiting if count},
            [_title(line) for line in await champions.lineages(tx) if line.pinned],
            [await JobView.of(tx, job) for job in await jobs.unfinished(tx)],
            [await JobView.of(tx, job) for job in await jobs.finished(tx, _PAST_RUNS)],
        )


async def _need(core: Core, tx: Tx, game: Game | None, learner: str) -> Need:
    needs = [
        need
        for need in await night.needs(tx, core.schedule)
        if need.learner == learner and (game is None or need.game == game.name)
    ]
    if not needs:
        raise Refusal("The bot's owner has pinned that model, so it is not retrained.")
    return min(needs, key=lambda need: (-need.new_episodes, need.trained_at))


async def _new_job(core: Core, tx: Tx, need: Need, now: float) -> Job:
    budget, spent = core.schedule.manual_seconds, await jobs.manual_since(tx, now - DAY)
    if not budget:
        raise Refusal("Whoever runs Matchbox has switched manual runs off.")
    seconds = min(MANUAL_RUN_SECONDS, budget)
    if _manual_left(core.schedule, spent) < seconds:
        raise Refusal(
            "Every server shares one day's time for manual runs, and it is used up. "
            f"There will be more <t:{int(spent[0].created_at + DAY)}:R>."
        )
    return await night.add_job(tx, need, seconds, now, core.rng)


def _manual_left(schedule: Schedule, spent: Sequence[Job]) -> float:
    return max(schedule.manual_seconds - sum(job.seconds for job in spent), 0)


def _title(whose: Job | Lineage) -> str:
    return learner_title(whose.game, whose.learner)
