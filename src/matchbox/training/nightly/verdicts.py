"""How a job ends. Each of these is one transaction, on a job that has no verdict yet."""

import hashlib
from dataclasses import asdict

from matchbox.agents.roster import learner_title
from matchbox.competition.promotion import TRIES, Finding, GateReport
from matchbox.db import audit, champions, jobs
from matchbox.db.database import Tx
from matchbox.db.training_models import Job, Lineage, ModelVersion, Verdict
from matchbox.training.nightly.child import BAD_MODEL

MOST_INTERRUPTIONS = 3


async def conclude(tx: Tx, job: Job, report: GateReport, model: bytes, now: float) -> None:
    line = await champions.lineage(tx, job.game, job.learner)
    line.trained_at, line.seen_episode = now, job.last_episode
    job.gate, job.tries = asdict(report), line.tries + 1
    if report.finding is Finding.BETTER:
        await _promote(tx, job, line, model, report.rating or 0, now)
        verdict = Verdict.PROMOTED
    elif report.finding is Finding.UNCLEAR and job.tries < TRIES:
        line.tries = job.tries
        await champions.put_blob(tx, line.candidate_blob, model)
        verdict = Verdict.UNDECIDED
    else:
        await champions.drop_candidate(tx, line)
        verdict = Verdict.REJECTED if report.finding is Finding.WORSE else Verdict.DROPPED
    await jobs.end(tx, job, verdict, now)


async def fail(tx: Tx, job: Job, cause: str, now: float) -> None:
    """Its episodes are still new for the next run. It has had its turn, so others get theirs."""
    line = await champions.lineage(tx, job.game, job.learner)
    line.trained_at = now
    if cause == BAD_MODEL:
        await champions.drop_candidate(tx, line)
    await jobs.end(tx, job, Verdict.FAILED, now, cause)


async def interrupt(tx: Tx, job: Job, cause: str, now: float) -> None:
    """Put it back in the queue, to go on from its checkpoint, unless that keeps happening."""
    job.trouble, job.interruptions = cause, job.interruptions + 1
    release(job)
    if job.interruptions >= MOST_INTERRUPTIONS:
        await fail(tx, job, cause, now)


def release(job: Job) -> None:
    job.ticket, job.worker_id, job.queue = job.ticket + 1, None, None


async def _promote(tx: Tx, job: Job, line: Lineage, model: bytes, rating: int, now: float) -> None:
    old = await champions.version(tx, job.game, job.learner, line.champion)
    new = ModelVersion(game=job.game, learner=job.learner, parent=old.number, encoder=old.encoder)
    new.digest, new.rating, new.created_at = hashlib.sha256(model).hexdigest(), rating, now
    await champions.add_version(tx, new, model)
    await champions.crown(tx, line, new.number)
    job.version = new.number
    await jobs.owe_announcements(tx, job)
    who = learner_title(job.game, job.learner)
    audit.record(tx, now, f"promoted {who} v{new.number} over v{old.number}")
