"""The messages that follow a training job: what each should say, and when to look again."""

from dataclasses import dataclass

from matchbox.db import jobs
from matchbox.db.database import TRAINING, Tx
from matchbox.db.training_models import Bulletin
from matchbox.services.core import Core
from matchbox.services.training_views import JobView, WorkerView, worker_views

REFRESH_SECONDS = 10


@dataclass(frozen=True)
class Report:
    id: int
    job: JobView
    is_request: bool
    """Otherwise it announces a promotion."""
    withdrawn: bool
    ahead: int
    """The jobs that will run before it."""
    workers: list[WorkerView]
    channel_id: int
    message_id: int | None
    shown: str
    """The text that its message has now."""

    @property
    def is_final(self) -> bool:
        return self.withdrawn or self.job.verdict is not None


async def report(core: Core, bulletin_id: int) -> Report:
    async with core.db.read() as tx:
        return await report_on(tx, await jobs.bulletin(tx, bulletin_id), core.clock())


async def report_on(tx: Tx, bulletin: Bulletin, now: float) -> Report:
    job = await jobs.get(tx, bulletin.job_id)
    queue = sorted(await jobs.unfinished(tx), key=lambda each: each.worker_id is None)
    return Report(
        bulletin.id,
        await JobView.of(tx, job),
        bulletin.is_request,
        bulletin.withdrawn,
        queue.index(job) if job in queue else 0,
        await worker_views(tx, now),
        bulletin.channel_id,
        bulletin.message_id,
        bulletin.shown,
    )


async def delivered(core: Core, shown: Report, text: str, message_id: int | None) -> None:
    """With no message, Discord has refused it, and it is not tried again."""
    async with core.db.write(TRAINING) as tx:
        bulletin = await jobs.bulletin(tx, shown.id)
        bulletin.shown, bulletin.message_id = text, message_id
        done = shown.is_final or message_id is None
        bulletin.deliver_at = None if done else core.clock() + REFRESH_SECONDS
