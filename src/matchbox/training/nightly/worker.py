"""A training worker: it holds the schedule in DBOS, and takes one job at a time from the queue."""

import asyncio
import logging
import shutil
import time
import uuid
from collections.abc import Awaitable, Callable, Coroutine
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from random import SystemRandom
from typing import Any

from dbos import DBOS, DBOSConfig, DBOSPortableJSONSerializer, ScheduleInput
from filelock import FileLock, Timeout

from matchbox.db import jobs
from matchbox.db.database import TRAINING, Database
from matchbox.errors import Refusal
from matchbox.training.nightly import tasks, verdicts
from matchbox.training.nightly.attempt import Attempt, Bench
from matchbox.training.nightly.child import Trouble, in_child
from matchbox.training.nightly.dispatch import WORKER_DIED, WORKFLOW, dispatch, queue_for
from matchbox.training.nightly.night import begin_night
from matchbox.training.nightly.schedule import (
    Schedule,
    published_release,
    published_schedule,
    release,
)

log = logging.getLogger(__name__)

_BEAT_SECONDS, _DISPATCH_SECONDS = 10, 2
_TICK_GRACE = 300
_HISTORY = timedelta(days=30)


async def serve(database_url: str, data_dir: Path) -> None:
    """Until cancelled. The process must then exit, as DBOS's threads do not stop in mid-job."""
    folder = data_dir / "worker"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder / "lock").acquire(blocking=False)
    except Timeout:
        raise Refusal(f"A worker is already using {data_dir}.") from None
    except OSError as error:
        raise Refusal(f"Cannot write in {data_dir}: {error.strerror}.") from None
    with lock:
        await _Worker(Database(database_url), folder).run()


class _Worker:
    def __init__(self, db: Database, folder: Path) -> None:
        self._db, self._folder = db, folder
        self._device, self._has_gpu = "", False
        self._schedule: Schedule | None = None
        self._made_up: date | None = None
        key = folder / "key"
        self._key = (key.exists() and key.read_text()) or uuid.uuid4().hex
        key.write_text(self._key)

    async def run(self) -> None:
        await self._db.reach()
        try:
            ((self._device, self._has_gpu),) = [found async for found in in_child(tasks.probe)]
        except Trouble as trouble:
            raise Refusal(f"Cannot load torch. {trouble}") from None
        number = await self._beat()
        await self._recover(number)
        try:
            bench = Bench(self._db, number, self._device, self._folder)
            shutil.rmtree(bench.scratch, ignore_errors=True)
            await asyncio.to_thread(self._launch, bench, asyncio.get_running_loop())
            log.info("Worker %d is ready, on %s.", number, self._device)
            await asyncio.gather(
                _every(_BEAT_SECONDS, self._beat), _every(_DISPATCH_SECONDS, self._tend)
            )
        except asyncio.CancelledError:
            await self._beat(stopped=True)
            raise

    async def _beat(self, stopped: bool = False) -> int:
        """A worker of another version leaves word that it came, and goes."""
        async with self._db.write_own(self._key) as tx:
            wanted = await published_release(tx)
            facts = {"version": release(), "device": self._device, "has_gpu": self._has_gpu}
            leaving = stopped or wanted != release()
            number = await jobs.beat(tx, self._key, stopped=leaving, **facts)
        if leaving:
            async with self._db.write(TRAINING) as tx:
                for job in await jobs.unfinished(tx, worker_id=number):
                    verdicts.release(job)
        if wanted != release():
            raise Refusal(f"This worker is Matchbox {release()}. The bot needs {wanted}.")
        return number

    async def _recover(self, number: int) -> None:
        """Whatever this worker still holds, it was doing when it died."""
        async with self._db.write(TRAINING) as tx:
            for job in await jobs.unfinished(tx, worker_id=number):
                await verdicts.interrupt(tx, job, WORKER_DIED, time.time())

    def _launch(self, bench: Bench, loop: asyncio.AbstractEventLoop) -> None:
        def wait_for(work: Coroutine[Any, Any, None]) -> None:
            asyncio.run_coroutine_threadsafe(work, loop).result()

        @DBOS.workflow(name=WORKFLOW)
        def retrain(job_id: int, ticket: int) -> None:
            wait_for(Attempt(bench, job_id, ticket).run())

        @DBOS.workflow(name="night")
        def night(_due: datetime, _context: Any) -> None:
            wait_for(self._begin_night())
            cutoff = (datetime.now(UTC) - _HISTORY).isoformat()
            if old := DBOS.list_workflows(completed_before=cutoff, load_input=False):
                DBOS.delete_workflows([each.workflow_id for each in old])

        self._night = night
        config = DBOSConfig(
            name="matchbox",
            system_database_url=self._db.queue_url,
            application_version=release(),
            executor_id=self._key,
            serializer=DBOSPortableJSONSerializer(),
            log_level="WARNING",
            scheduler_polling_interval_sec=_DISPATCH_SECONDS,
        )
        DBOS(config=config)
        DBOS.listen_queues([queue_for(self._has_gpu)])
        DBOS.launch()
        DBOS.set_latest_application_version(release())
        for has_gpu in (False, True):
            DBOS.register_queue(queue_for(has_gpu), worker_concurrency=1)

    async def _tend(self) -> None:
        async with self._db.read() as tx:
            schedule = await published_schedule(tx)
        if schedule != self._schedule:
            entry = ScheduleInput(schedule_name="night", workflow_fn=self._night, context=None)
            entry |= {"schedule": schedule.cron, "cron_timezone": schedule.zone}
            await asyncio.to_thread(DBOS.apply_schedules, [entry])
            self._schedule = schedule
        # DBOS drops a tick that falls while no worker is up, or while the schedule is being set.
        if (night := schedule.latest_night(time.time() - _TICK_GRACE)) != self._made_up:
            await self._begin_night()
            self._made_up = night
        await dispatch(self._db)

    async def _begin_night(self) -> None:
        async with self._db.write(TRAINING) as tx:
            await begin_night(tx, time.time(), SystemRandom())


async def _every(seconds: float, work: Callable[[], Awaitable[object]]) -> None:
    """Through a database that is down, or a tunnel that has dropped."""
    while True:
        try:
            await work()
        except Refusal:
            raise
        except Exception as error:
            log.warning("Will try again after: %s", str(error).partition("\n")[0] or repr(error))
        await asyncio.sleep(seconds)
