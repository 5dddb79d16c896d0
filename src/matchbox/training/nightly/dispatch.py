"""Keeping DBOS's queues in step with the jobs. Every worker does this, and any may do it twice.

The bot only writes rows, so a request is never half made, and needs no worker to be up.
"""

import asyncio
import time
from collections.abc import Sequence

from dbos import DBOS, EnqueueOptions, WorkflowStatus

from matchbox.db import jobs
from matchbox.db.database import TRAINING, Database, Tx
from matchbox.db.training_models import Job, Worker
from matchbox.training.nightly import verdicts
from matchbox.training.nightly.schedule import release

WORKFLOW = "retrain"
WORKER_DIED = "A worker stopped without warning."
_NIGHT_PRIORITY, _MANUAL_PRIORITY = 1, 2


def queue_for(has_gpu: bool) -> str:
    return "gpu" if has_gpu else "cpu"


async def dispatch(db: Database) -> None:
    async with db.read() as tx:
        found, alive, queue = await _survey(tx)
    if not found:
        return
    statuses = await asyncio.to_thread(_statuses, found)
    if any(_why_lost(job, alive, statuses) or _is_misplaced(job, queue) for job in found):
        async with db.write(TRAINING) as tx:
            found, alive, queue = await _survey(tx)
            for job in found:
                if cause := _why_lost(job, alive, statuses):
                    await verdicts.interrupt(tx, job, cause, time.time())
                if _is_misplaced(job, queue):
                    job.ticket, job.queue = job.ticket + 1, queue
    for job in found:
        if _workflow_id(job) not in statuses and not job.verdict:
            await asyncio.to_thread(_enqueue, job)


async def _survey(tx: Tx) -> tuple[Sequence[Job], list[Worker], str]:
    """The jobs that may run, the workers that are up, and the queue that they should wait in.

    A learner's second job waits for its first, whose result it starts from.
    """
    firsts = dict[tuple[str, str], Job]()
    for job in sorted(await jobs.unfinished(tx), key=lambda job: job.id):
        firsts.setdefault((job.game, job.learner), job)
    ours = [s.worker for s in await jobs.workers(tx) if s.serves(release())]
    queue = queue_for(any(worker.has_gpu for worker in ours))
    return list(firsts.values()), ours, queue


def _why_lost(job: Job, alive: list[Worker], statuses: dict[str, WorkflowStatus]) -> str | None:
    """None while it waits its turn or is being worked on."""
    if job.worker_id not in {None, *(worker.id for worker in alive)}:
        return WORKER_DIED
    match statuses.get(_workflow_id(job)):
        case None | WorkflowStatus(status="ENQUEUED"):
            return None
        case WorkflowStatus(status="PENDING", executor_id=key):
            return None if key in {worker.key for worker in alive} else WORKER_DIED
        case _:
            return "The worker could not write to the database. It may have been down, or full."


def _is_misplaced(job: Job, queue: str) -> bool:
    return job.worker_id is None and job.queue != queue


def _workflow_id(job: Job) -> str:
    """The seed tells it from a job of the same number in a database that was since replaced."""
    return f"job {job.id}.{job.ticket} seed {job.seed} under {release()}"


def _statuses(found: Sequence[Job]) -> dict[str, WorkflowStatus]:
    ids = list(map(_workflow_id, found))
    listed = DBOS.list_workflows(workflow_ids=ids, load_input=False, load_output=False)
    return {each.workflow_id: each for each in listed}


def _enqueue(job: Job) -> None:
    options = EnqueueOptions(
        workflow_name=WORKFLOW,
        queue_name=job.queue or "",
        workflow_id=_workflow_id(job),
        app_version=release(),
        priority=_NIGHT_PRIORITY if job.night else _MANUAL_PRIORITY,
    )
    DBOS.enqueue_workflow_with_options(options, job.id, job.ticket)
