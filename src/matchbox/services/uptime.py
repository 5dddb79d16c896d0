"""Heartbeats, so that downtime costs nobody time."""

import asyncio
import logging
from collections.abc import Callable, Collection

from matchbox.db import owed
from matchbox.db.database import INSTALLATION, Database

log = logging.getLogger(__name__)

BEAT_SECONDS = 2
GAP_SECONDS = 5
"""A longer silence is downtime, whatever its cause."""
_LONGEST_UNNOTICED = 60


class Uptime:
    def __init__(
        self, db: Database, clock: Callable[[], float], shard_count: int, own: Collection[int]
    ) -> None:
        self._own = own
        self.shard_count = shard_count
        self._db = db
        self._clock = clock
        self._last: dict[int, float] = {}
        self._unnoticed: dict[int, float] = {}
        self._lock = asyncio.Lock()

    async def reshard(self) -> None:
        async with self._db.write(INSTALLATION) as tx:
            await owed.reshard(tx, self.shard_count)

    def lost(self, shard: int, silent_for: float) -> None:
        """A shard has disconnected, so its next gap is downtime however short it is.

        A dead connection takes a while to notice, so the silence before that counts too.
        """
        if self._last.pop(shard, None) is not None:
            self._unnoticed[shard] = min(silent_for, _LONGEST_UNNOTICED)

    async def vouch_for(self, server_id: int) -> None:
        """Call before acting on a server's deadlines: it repays any gap first."""
        await self.beat(self.shard_of(server_id))

    def shard_of(self, server_id: int) -> int:
        return (server_id >> 22) % self.shard_count

    async def beat(self, shard: int) -> None:
        if self._is_fresh(shard):
            return
        async with self._lock:
            if self._is_fresh(shard):
                return
            async with self._db.write(INSTALLATION) as tx:
                now = self._clock()
                gap = now - (await owed.beat(tx, shard, now) or now) + self._unnoticed.get(shard, 0)
                # An erasure reaches every server, so this may be another process's shard.
                was_down = shard in self._own and shard not in self._last
                if gap > (0 if was_down else GAP_SECONDS):
                    log.info(
                        "Shard %d was away for %.0f s, so its clocks get that back", shard, gap
                    )
                    await owed.postpone(tx, shard, self.shard_count, gap, now)
            self._last[shard] = now
            self._unnoticed.pop(shard, None)

    def _is_fresh(self, shard: int) -> bool:
        return shard in self._last and 0 <= self._clock() - self._last[shard] < BEAT_SECONDS
