"""How the installation is doing, for a server's admins."""

import time
from dataclasses import dataclass

from matchbox.db import jobs, matches, owed
from matchbox.services.core import Core
from matchbox.services.training_views import worker_views


@dataclass(frozen=True)
class Health:
    live_games: int
    undelivered: int
    engines_ready: bool
    searches: int
    emulations: int
    chores: int
    jobs: int
    trainers: int
    database_seconds: float


async def check(core: Core, server_id: int) -> Health:
    began, shard_count = time.perf_counter(), core.uptime.shard_count
    async with core.db.read() as tx:
        chores = await owed.due(tx, core.clock(), range(shard_count), shard_count)
        seconds = time.perf_counter() - began
        live, undelivered = await matches.count_live(tx, server_id)
        return Health(
            live_games=live,
            undelivered=undelivered,
            engines_ready=core.pool.ready,
            searches=core.pool.waiting,
            emulations=core.emulators.waiting,
            chores=len(chores),
            jobs=len(await jobs.unfinished(tx)),
            trainers=sum(worker.alive for worker in await worker_views(tx, core.clock())),
            database_seconds=seconds,
        )
