"""Worker processes for everything that would hold up the event loop."""

import asyncio
import heapq
import itertools
import logging
import multiprocessing
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from enum import IntEnum
from typing import Any

from matchbox.agents import worker

log = logging.getLogger(__name__)

STALL_SECONDS = 20
_WARM_UP_SECONDS = 900
_RESTART_PAUSE = 30
"""After a warm-up fails, so that a broken installation does not spawn processes in a loop."""


class Priority(IntEnum):
    MOVE = 0
    HINT = 1
    BACKGROUND = 2
    """Nobody is waiting for it yet."""


class WorkerFailed(Exception):
    """The worker died, stalled or could not start. It is replaced, and the job can be retried."""


def _nothing() -> None:
    pass


class _Worker:
    """One process in an executor of its own, so that killing it disturbs no other job."""

    def __init__(self, warm_up: Callable[[], None]) -> None:
        context = multiprocessing.get_context("spawn")
        self.executor = ProcessPoolExecutor(1, context, initializer=worker.begin)
        self.warming = self.executor.submit(warm_up)
        self.born = time.perf_counter()

    @property
    def ready(self) -> bool:
        return self.warming.done() and not self.warming.cancelled() and not self.warming.exception()

    def kill(self) -> None:
        self.executor.kill_workers()


class Pool:
    def __init__(self, size: int, warm_up: Callable[[], None] | None = worker.warm_up) -> None:
        self._size = size
        self._warm_up = warm_up or _nothing
        self._workers: list[_Worker] = []
        self._idle: list[_Worker] = []
        self._waiting: list[tuple[Priority, int, int, asyncio.Future[_Worker]]] = []
        self._tickets = itertools.count()
        self._laps = dict.fromkeys(Priority, 0)
        self._next_laps: dict[tuple[Priority, int], int] = {}

    def start(self) -> None:
        """Returns at once. The workers compile or load the engines in the background."""
        self._workers = [_Worker(self._warm_up) for _ in range(self._size)]
        self._idle = list(self._workers)

    def close(self) -> None:
        for each in self._workers:
            each.kill()
        self._workers, self._idle = [], []

    @property
    def ready(self) -> bool:
        return any(each.ready for each in self._workers)

    @property
    def waiting(self) -> int:
        return len(self._waiting)

    @property
    def moves_waiting(self) -> float:
        """For each worker, the jobs that someone is waiting on."""
        return sum(priority is Priority.MOVE for priority, *_ in self._waiting) / self._size

    def mend(self) -> None:
        """Replace the idle workers whose warm-up failed or hangs."""
        for place, each in enumerate(self._idle):
            failed = each.warming.done() and each.warming.exception()
            patience = _RESTART_PAUSE if failed else _WARM_UP_SECONDS
            if not each.ready and time.perf_counter() - each.born > patience:
                log.error("An engine worker could not start: %r", failed or "it hung")
                self._idle[place] = self._replace(each)

    async def run[T](
        self,
        function: Callable[..., T],
        *args: Any,
        priority: Priority = Priority.MOVE,
        stall_seconds: float = STALL_SECONDS,
        owner: int = 0,
    ) -> T:
        """Call a module-level function in a worker. Raises `WorkerFailed`.

        Within a priority, owners take turns, so that one with a backlog holds no other up.
        """
        chosen = await self._acquire(priority, owner)
        loop = asyncio.get_running_loop()
        try:
            if not chosen.ready:
                await _warmed(chosen)
            async with asyncio.timeout(stall_seconds):
                return await loop.run_in_executor(chosen.executor, function, *args)
        except (BrokenProcessPool, TimeoutError) as error:
            chosen = self._replace(chosen)
            stalled = isinstance(error, TimeoutError)
            raise WorkerFailed("the worker stalled" if stalled else "the worker died") from error
        finally:
            self._release(chosen)

    async def _acquire(self, priority: Priority, owner: int) -> _Worker:
        if self._idle:
            self._idle.sort(key=lambda each: each.ready)
            return self._idle.pop()
        turn: asyncio.Future[_Worker] = asyncio.get_running_loop().create_future()
        lap = max(self._next_laps.get((priority, owner), 0), self._laps[priority])
        self._next_laps[priority, owner] = lap + 1
        heapq.heappush(self._waiting, (priority, lap, next(self._tickets), turn))
        try:
            return await turn
        except asyncio.CancelledError:
            if not turn.cancelled():
                self._release(turn.result())
            raise

    def _release(self, freed: _Worker) -> None:
        if freed not in self._workers:
            return
        while self._waiting:
            priority, lap, _, turn = heapq.heappop(self._waiting)
            self._laps[priority] = lap
            if not turn.cancelled():
                turn.set_result(freed)
                return
        self._next_laps.clear()
        self._idle.append(freed)

    def _replace(self, broken: _Worker) -> _Worker:
        broken.kill()
        if broken not in self._workers:
            return broken  # The pool has closed.
        fresh = self._workers[self._workers.index(broken)] = _Worker(self._warm_up)
        return fresh


async def _warmed(chosen: _Worker) -> None:
    # Not a shield, which logs an error if the worker is killed after its waiter has gone.
    warming = asyncio.gather(asyncio.wrap_future(chosen.warming), return_exceptions=True)
    async with asyncio.timeout(_WARM_UP_SECONDS):
        await asyncio.wait([warming])
    if not chosen.ready:
        raise BrokenProcessPool from chosen.warming.exception()
