"""What the services share."""

import asyncio
import contextlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from random import Random
from typing import Any

from matchbox.agents import emulation
from matchbox.agents.pool import Pool, Priority, WorkerFailed
from matchbox.db.database import TRAINING, Database
from matchbox.db.lease import Lease
from matchbox.db.lease import Taken as Taken
from matchbox.errors import Refusal
from matchbox.services.champions import ModelFiles, enrol_starters
from matchbox.services.uptime import Uptime
from matchbox.training.nightly.night import skip_past_nights
from matchbox.training.nightly.schedule import Schedule, publish

_LONGEST_JOB_SECONDS = 600


@contextlib.contextmanager
def excusing_the_engine() -> Iterator[None]:
    """For work that a member can simply ask for again."""
    try:
        yield
    except WorkerFailed:
        raise Refusal("The engine had to restart. Ask again in a moment.") from None


class Core:
    """`clock` gives seconds since 1970. Nothing is opened or started before `start`."""

    def __init__(
        self,
        database_url: str,
        *,
        data_dir: Path,
        schedule: Schedule,
        clock: Callable[[], float],
        rng: Random,
        workers: int = 1,
        game_limit: int = 5,
        shard_count: int = 1,
        shards: Sequence[int] = (0,),
    ) -> None:
        self.db = Database(database_url)
        self.lease = Lease(self.db, shards, shard_count)
        self.pool = Pool(workers)
        # Apart from the searches, so that a tap waits for no agent and no compile.
        self.emulators = Pool(workers, emulation.warm_up)
        self.models = ModelFiles(self.db, data_dir / "cache" / "models")
        self.schedule = schedule
        self.clock = clock
        self.rng = rng
        self.game_limit = game_limit
        self.exhibiting: set[int] = set()
        """The servers for which agents are playing each other."""
        self.reviewing: dict[tuple[int, int], asyncio.Task[list[Any]]] = {}
        """By server and match."""
        self.uptime = Uptime(self.db, clock, shard_count, shards)

    async def start(self) -> None:
        await self.db.open()
        async with self.db.write(TRAINING) as tx:
            await enrol_starters(tx, self.clock())
            await publish(tx, self.schedule)
            await skip_past_nights(tx, self.schedule, self.clock())
        await self.uptime.reshard()
        self.pool.start()
        self.emulators.start()

    async def close(self) -> None:
        self.pool.close()
        self.emulators.close()
        await self.lease.release()
        await self.db.close()

    def require_engine(self) -> None:
        if not self.pool.ready:
            raise Refusal("The engine is warming up. Ask again in a moment.")

    async def calculate[T](self, server_id: int, job: Callable[..., T], *args: Any) -> T:
        """For a replay or a round's pairings, which among the emulators would hold up taps."""
        pool = self.pool if self.pool.ready else self.emulators
        with excusing_the_engine():
            return await pool.run(job, *args, priority=Priority.HINT, owner=server_id)

    async def calculate_apart[T](self, job: Callable[..., T], *args: Any) -> T:
        """In a process of its own, for a rare job that would keep agents waiting for seconds."""
        pool = Pool(1, warm_up=None)
        pool.start()
        try:
            return await pool.run(job, *args, stall_seconds=_LONGEST_JOB_SECONDS)
        finally:
            pool.close()

    async def emulate[T](self, server_id: int, job: Callable[..., T], *args: Any) -> T:
        """For someone who is waiting. A job changes nothing, so it is safe to run twice."""
        with contextlib.suppress(WorkerFailed):
            return await self.emulators.run(job, *args, owner=server_id)
        try:
            return await self.emulators.run(job, *args, owner=server_id)
        except WorkerFailed:
            raise Refusal("The emulator had to restart. Nothing was lost: try again.") from None
