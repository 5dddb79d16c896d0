"""The training worker that runs beside the bot, so that no other service is needed."""

import asyncio
import contextlib
import logging
import os
import sys
from asyncio.subprocess import PIPE
from collections.abc import AsyncIterator

from matchbox.settings import Settings

log = logging.getLogger(__name__)

_RESTART_PAUSE = 30
_STOP_SECONDS = 4


@contextlib.asynccontextmanager
async def local_worker(settings: Settings) -> AsyncIterator[None]:
    """Enter it once the bot has set the database up."""
    keeper = asyncio.create_task(_keep(settings))
    try:
        yield
    finally:
        keeper.cancel()
        await asyncio.wait([keeper])


async def _keep(settings: Settings) -> None:
    place = {
        "MATCHBOX_DATA_DIR": str(settings.data_dir),
        "MATCHBOX_DATABASE_URL": settings.database,
    }
    env = {name: value for name, value in os.environ.items() if name != "DISCORD_TOKEN"} | place
    command = sys.executable, "-P", "-m", "matchbox", "worker", "--attached"
    while settings.local_training and settings.is_first_process:
        process = await asyncio.create_subprocess_exec(*command, env=env, stdin=PIPE)
        try:
            log.warning("The training worker exited with %d.", await process.wait())
        finally:
            await _stop(process)
        await asyncio.sleep(_RESTART_PAUSE)


async def _stop(process: asyncio.subprocess.Process) -> None:
    """It stops when its input closes, which also happens if the bot is killed."""
    assert process.stdin
    process.stdin.close()
    try:
        await asyncio.wait_for(process.wait(), _STOP_SECONDS)
    except TimeoutError:
        process.kill()
        await process.wait()
