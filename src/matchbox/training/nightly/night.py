"""Turning a night that has come into jobs."""

import logging
from random import Random

from matchbox.agents.roster import LEARNERS
from matchbox.db import champions, episodes, facts, jobs
from matchbox.db.database import Tx
from matchbox.db.training_models import Job, Verdict
from matchbox.training.nightly.schedule import Need, Schedule, allot, published_schedule

log = logging.getLogger(__name__)


async def begin_night(tx: Tx, now: float, rng: Random) -> None:
    """Safe to repeat. However many nights were missed, only the latest is made up."""
    schedule = await published_schedule(tx)
    night, last = schedule.latest_night(now).toordinal(), await facts.get(tx, "night")
    if last and night <= int(last):
        return
    await facts.put(tx, "night", str(night))
    if not schedule.seconds:
        return
    log.info("The night has begun.")
    for job in await jobs.unfinished(tx):
        if job.night and not job.device:
            await jobs.end(tx, job, Verdict.CANCELLED, now, "The next night came first.")
    for need, seconds in allot(await needs(tx, schedule), schedule.seconds):
        await add_job(tx, need, seconds, now, rng, night)


async def skip_past_nights(tx: Tx, schedule: Schedule, now: float) -> None:
    """A new installation has missed none."""
    if not await facts.get(tx, "night"):
        await facts.put(tx, "night", str(schedule.latest_night(now).toordinal()))


async def needs(tx: Tx, schedule: Schedule) -> list[Need]:
    """One for each learner that may be retrained."""
    waiting = {learner: await episodes.waiting(tx, learner) for learner in LEARNERS}
    return [
        Need(line.game, line.learner, waiting[line.learner][line.game], line.trained_at)
        for line in await champions.lineages(tx)
        if line.game in schedule.games and not line.pinned
    ]


async def add_job(
    tx: Tx, need: Need, seconds: float, now: float, rng: Random, night: int | None = None
) -> Job:
    job = Job(game=need.game, learner=need.learner, night=night, seconds=seconds)
    job.created_at, job.seed = now, rng.getrandbits(31)
    tx.add(job)
    await tx.flush()
    return job
