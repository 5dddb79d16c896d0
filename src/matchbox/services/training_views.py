"""What the bot is told about retraining."""

from dataclasses import dataclass
from typing import NamedTuple

from matchbox.agents.roster import learner_title
from matchbox.competition.promotion import TRIES as TRIES
from matchbox.competition.promotion import GateReport as GateReport
from matchbox.db import champions, jobs
from matchbox.db.database import Tx
from matchbox.db.training_models import Job
from matchbox.db.training_models import Verdict as Verdict
from matchbox.games import GAMES
from matchbox.games.base import Game
from matchbox.training.nightly.schedule import release


class Version(NamedTuple):
    number: int
    rating: int


@dataclass(frozen=True)
class JobView:
    id: int
    game: Game
    title: str
    nightly: bool
    seconds: float
    running: bool
    device: str | None
    progress: float
    trained: bool
    curve: list[list[float]]
    measure: str
    episodes: int
    new_episodes: int
    unplayable: int
    gate: GateReport | None
    verdict: Verdict | None
    trouble: str | None
    tries: int
    succession: tuple[Version, Version] | None
    """The old champion and the new."""
    ended_at: float | None

    @classmethod
    async def of(cls, tx: Tx, job: Job) -> JobView:
        succession = None
        if job.version:
            new = await champions.version(tx, job.game, job.learner, job.version)
            old = await champions.version(tx, job.game, job.learner, new.parent or 0)
            succession = Version(old.number, old.rating), Version(new.number, new.rating)
        return cls(
            id=job.id,
            game=GAMES[job.game],
            title=learner_title(job.game, job.learner),
            nightly=job.night is not None,
            seconds=job.seconds,
            running=job.worker_id is not None and not job.verdict,
            device=job.device,
            progress=job.progress,
            trained=job.trained,
            curve=job.curve,
            measure=job.measure,
            episodes=job.episodes,
            new_episodes=job.new_episodes,
            unplayable=job.unplayable,
            gate=GateReport(**job.gate) if job.gate else None,
            verdict=job.verdict,
            trouble=job.trouble,
            tries=job.tries,
            succession=succession,
            ended_at=job.ended_at,
        )


@dataclass(frozen=True)
class WorkerView:
    number: int
    device: str
    alive: bool
    seen_at: float
    other_version: str | None


async def worker_views(tx: Tx, now: float) -> list[WorkerView]:
    """The ones that are up first."""
    found = [
        WorkerView(
            seen.worker.id,
            seen.worker.device,
            seen.serves(release()),
            now - seen.silent_for,
            seen.worker.version if seen.worker.version != release() else None,
        )
        for seen in await jobs.workers(tx)
    ]
    return sorted(found, key=lambda worker: 0 if worker.alive else now - worker.seen_at + 1)
