"""Queries on training jobs, their workers and their messages."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Double, cast, func, select

from matchbox.db import champions
from matchbox.db.database import Tx
from matchbox.db.models import Server
from matchbox.db.training_models import Bulletin, Job, Verdict, Worker

SILENCE_SECONDS = 60
"""After this a worker counts as dead."""
_FORGOTTEN_SECONDS = 30 * 24 * 3600
_NOW = cast(func.extract("epoch", func.now()), Double)


class Sighting(NamedTuple):
    worker: Worker
    silent_for: float

    def serves(self, release: str) -> bool:
        up = not self.worker.stopped and self.silent_for < SILENCE_SECONDS
        return up and self.worker.version == release


async def get(tx: Tx, job_id: int) -> Job:
    return await tx.get_one(Job, job_id)


async def unfinished(tx: Tx, **only: object) -> Sequence[Job]:
    """In the order that they will run: the night's first."""
    query = select(Job).filter_by(ended_at=None, **only).order_by(Job.night.is_(None), Job.id)
    return (await tx.scalars(query)).all()


async def finished(tx: Tx, most: int, **only: str) -> Sequence[Job]:
    """The latest first."""
    query = select(Job).filter_by(**only).where(Job.verdict != Verdict.CANCELLED)
    return (await tx.scalars(query.order_by(Job.ended_at.desc(), Job.id.desc()).limit(most))).all()


async def manual_since(tx: Tx, time: float) -> Sequence[Job]:
    """Those that spend the daily budget, which one cancelled before it began does not."""
    spends = Job.ended_at.is_(None) | Job.device.is_not(None)
    query = select(Job).where(Job.night.is_(None), Job.created_at > time, spends)
    return (await tx.scalars(query.order_by(Job.id))).all()


async def end(tx: Tx, job: Job, verdict: Verdict, now: float, trouble: str | None = None) -> None:
    job.verdict, job.ended_at, job.trouble = verdict, now, trouble or job.trouble
    await champions.delete_blobs(tx, *job.blobs)


async def cancel_all(tx: Tx, game: str, learner: str, now: float, why: str) -> None:
    for job in await unfinished(tx, game=game, learner=learner):
        await end(tx, job, Verdict.CANCELLED, now, why)


async def bulletin(tx: Tx, bulletin_id: int) -> Bulletin:
    return await tx.get_one(Bulletin, bulletin_id)


async def open_requests(tx: Tx) -> Sequence[Bulletin]:
    query = select(Bulletin).filter_by(is_request=True, withdrawn=False).join(Job)
    return (await tx.scalars(query.where(Job.ended_at.is_(None)))).all()


async def owe_announcements(tx: Tx, job: Job) -> None:
    channel = Server.settings["promotions_channel"].as_string()
    for server_id, channel_id in await tx.execute(
        select(Server.id, channel).where(channel.is_not(None))
    ):
        where = {"server_id": server_id, "channel_id": int(channel_id)}
        tx.add(Bulletin(job_id=job.id, is_request=False, deliver_at=0, **where))


async def workers(tx: Tx) -> list[Sighting]:
    silence = _NOW - Worker.seen_at
    query = select(Worker, silence).where(silence < _FORGOTTEN_SECONDS).order_by(Worker.id)
    return [Sighting(*row) for row in await tx.execute(query)]


async def beat(tx: Tx, key: str, **facts: object) -> int:
    """Record that a worker is there, and return its number."""
    now = await tx.scalar(select(_NOW))
    known = await tx.scalar(select(Worker.id).filter_by(key=key))
    worker = await tx.merge(Worker(id=known, key=key, seen_at=now, **facts))
    await tx.flush()
    return worker.id
