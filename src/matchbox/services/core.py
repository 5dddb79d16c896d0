"""What the services share."""

from collections.abc import Callable
from random import Random

from matchbox.agents.pool import Pool
from matchbox.db.database import Database
from matchbox.services.uptime import Uptime


class Core:
    """`clock` gives seconds since 1970. Nothing is opened or started before `start`."""

    def __init__(
        self,
        database_url: str,
        *,
        clock: Callable[[], float],
        rng: Random,
        workers: int = 1,
        game_limit: int = 5,
        shard_count: int = 1,
    ) -> None:
        self.db = Database(database_url)
        self.pool = Pool(workers)
        self.clock = clock
        self.rng = rng
        self.game_limit = game_limit
        self.uptime = Uptime(self.db, clock, shard_count)

    async def start(self) -> None:
        await self.db.open()
        self.pool.start()

    async def close(self) -> None:
        self.pool.close()
        await self.db.close()
