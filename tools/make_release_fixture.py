"""Make this release's database in tests/db/releases: `python -m tools.make_release_fixture`.

Every later release must open it, so run this only until the release is out. It plays a seeded club
through the real services, and saves the SQLite file and a backup of it.
"""

import asyncio
import contextlib
import sqlite3
import tempfile
from importlib.metadata import version
from pathlib import Path
from random import Random

from sqlalchemy import delete

from matchbox.agents.learners.model import Subject, starter_path
from matchbox.competition.promotion import TRIES, Finding, GateReport
from matchbox.db import champions, jobs
from matchbox.db.backup import back_up
from matchbox.db.database import TRAINING
from matchbox.db.training_models import Blob, Lineage, ModelVersion, Worker
from matchbox.games import GAMES
from matchbox.services import (
    barring,
    daily,
    lobby,
    play,
    privacy,
    retraining,
    reviews,
    servers,
    sitting,
)
from matchbox.services.clocks import DAY, LIVE_GRACE
from matchbox.services.tournaments import correcting, creating, organising, prizes
from matchbox.services.tournaments.rules import Wishes
from matchbox.services.views import Person, Status
from matchbox.training.nightly import night, verdicts
from matchbox.training.nightly.schedule import Need, release
from tests.services.club import ANN, BEN, CAT, CHANNEL, DAN, FIRING, SERVER, Club, request
from tests.services.tournaments.event import ORGANISER, Event
from tests.support import HOSTILE_NAMES

RELEASES = Path(__file__).resolve().parent.parent / "tests" / "db" / "releases"
LEARNER = Subject("chess", "qlearning")
"""Its model is the smallest."""
GUESTS = [Person(SERVER, (1 << 51) + n, name) for n, name in enumerate(HOSTILE_NAMES)]


async def train(club):
    """A job with each verdict, and one under way. The gate's reports are made up."""
    model = starter_path(LEARNER).read_bytes()
    need = Need(LEARNER.game, LEARNER.learner, 0, 0)
    await retraining.request(club.core, ANN, CHANNEL, GAMES[LEARNER.game], LEARNER.learner)
    await retraining.withdraw(club.core, ANN)
    async with club.core.db.write(TRAINING) as tx:
        worker = Worker(key="fixture", version=release(), device="the CPU", has_gpu=False)
        worker.seen_at = club.now
        tx.add(worker)

        async def begin():
            job = await night.add_job(tx, need, 600, club.now, Random(1), night=1)
            job.worker_id, job.device, job.queue = worker.id, worker.device, "cpu"
            return job

        for finding in (Finding.BETTER, Finding.WORSE, *[Finding.UNCLEAR] * (TRIES + 1)):
            report = GateReport("minimax:4", finding, 64, 20, 10, rating=800)
            await verdicts.conclude(tx, await begin(), report, model, club.now)
        await verdicts.fail(tx, await begin(), "The disk is full.", club.now)
        await champions.put_blob(tx, (await begin()).blobs[0], model)
        assert len(await jobs.unfinished(tx)) == 1
    await retraining.request(club.core, ANN, CHANNEL, GAMES[LEARNER.game], LEARNER.learner)


async def finish_tournaments(club):
    """Every format, with a bye, a no-show, a correction and a champion."""
    for format in ("swiss", "round robin", "double round robin", "knockout"):
        event = await Event.start(club, [ANN, BEN, CAT], format=format)
        await event.play_out()
        await club.wait(DAY)
    final = (await event.games(Status.FINISHED))[-1]
    await correcting.correct(club.core, ORGANISER, final.match.id, _loser(final))
    await event.settle()

    arena = await Event.start(club, [ANN, BEN], format="arena")
    await arena.play_round()
    await arena.do(organising.end)
    await arena.settle()

    spoilt = await Event.start(club, GUESTS[:6], name="Cancelled 🏆")
    await spoilt.do(organising.remove, GUESTS[0].user_id)
    await spoilt.leave(GUESTS[1])
    await spoilt.settle(LIVE_GRACE)
    await spoilt.do(organising.cancel)
    await spoilt.settle()
    for change in await prizes.role_changes(club.core, SERVER):
        await prizes.role_changed(club.core, SERVER, change)


def _loser(game):
    return ("black", "white")[game.match.outcome.winner]


async def finish_matches(club):
    won = await club.win(ANN, DAN)
    await reviews.review(club.core, ANN, won.match.id)
    for person in (ANN, DAN):
        rematch = await lobby.rematch(club.core, person, won.match.id, (CHANNEL,))
    await club.deliver(rematch)
    await play.abort(club.core, ANN, rematch.match.id)

    contest = await club.pair(game="invaders")
    await club.run(contest, ANN, FIRING)
    await club.run(contest, BEN, ["w1"])
    attempt = await daily.enter(club.core, CAT, "invaders", (CHANNEL,))
    await club.run(await sitting.view(club.core, SERVER, attempt), CAT, FIRING)

    cheat, leaver = GUESTS[-2:]
    await club.win(cheat, DAN)
    await barring.bar(club.core, ORGANISER, cheat.user_id)
    await club.win(leaver, DAN)
    await privacy.erase(club.core, leaver.user_id)
    await privacy.set_trains(club.core, DAN.user_id, False)


async def leave_open(club):
    """What the tests go on from: a tournament at each stage, and a live match of each style."""
    await Event.start(club, [CAT, DAN], game="invaders", days=2, name="Sealed")
    await Event.start(club, GUESTS[:4], format="knockout", days=2, name="Running")
    await Event.create(club, [ANN], start="every day at 20:00", agents="minimax:1")
    await Event.create(club, [BEN], name="Checking in")
    await creating.create(club.core, ORGANISER, CHANNEL, Wishes("checkers", start="21:00"))

    await club.move(await club.pair(), "f2f3", "e7e5")
    await club.move(await club.pair(game="checkers"), "11-15")
    surround = await club.pair(game="surround")
    await club.move(surround, surround.state.legal_moves(0)[0])
    await club.run(await club.pair(game="breakout"), ANN, ["l1"], stop=False)
    learner = await club.reply(await club.against(LEARNER.learner, CAT, side="black"))
    await club.move(learner, learner.state.legal_moves(1)[0])
    await club.deliver(await lobby.challenge(club.core, DAN, request("checkers"), None))


async def drop_other_learners(club):
    """They are megabytes. A start enrols whichever are missing, as it would a new game's."""
    async with club.core.db.write(TRAINING) as tx:
        for model in (Lineage, ModelVersion):
            other = (model.game != LEARNER.game) | (model.learner != LEARNER.learner)
            await tx.execute(delete(model).where(other))
        own = Blob.name.startswith(f"model/{LEARNER.game}/{LEARNER.learner}/")
        await tx.execute(delete(Blob).where(Blob.name.startswith("model/"), ~own))


async def main():
    file = RELEASES / f"{version('matchbox')}.db"
    club = Club("sqlite:///club.db")
    await club.start()
    places = {"daily_channel": CHANNEL, "promotions_channel": CHANNEL, "champion_role": 9}
    await servers.change_settings(club.core, SERVER, ORGANISER.user_id, **places)
    for step in (finish_tournaments, finish_matches, train, leave_open, drop_other_learners):
        await step(club)
    await back_up(club.core.db, file.with_suffix(".backup"), overwrite=True)
    await club.core.close()
    file.unlink(missing_ok=True)
    with contextlib.closing(sqlite3.connect("club.db")) as source:
        source.execute("VACUUM INTO ?", (str(file),))
    print(file)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        asyncio.run(main())
