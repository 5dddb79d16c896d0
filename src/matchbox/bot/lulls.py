"""Letting work that can wait a moment go after the work that cannot."""

import asyncio
import time

_EMPTY_TURN_SECONDS = 0.0002
_LONGEST_WAIT_SECONDS = 0.25


class Lulls:
    """asyncio has no priorities, but a turn of its loop that took no time had nothing to do."""

    def __init__(self) -> None:
        self._queue = asyncio.Lock()

    async def next(self) -> None:
        """Returns in a lull, to one caller at a time, or once the caller has waited long enough."""
        deadline = time.perf_counter() + _LONGEST_WAIT_SECONDS
        async with self._queue:
            while (began := time.perf_counter()) < deadline:
                await asyncio.sleep(0)
                if time.perf_counter() - began < _EMPTY_TURN_SECONDS:
                    return
