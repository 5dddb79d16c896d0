"""Running the bot against Discord until it is stopped."""

import asyncio
import contextlib
import ctypes
import gc
import logging
import os
import platform
import signal
import sys
import threading
from collections.abc import Coroutine
from typing import Any

import aiohttp
import discord

from matchbox.bot import create_bot
from matchbox.bot.client import Bot
from matchbox.bot.commands.place import INVITE_PERMISSIONS
from matchbox.bot.local_worker import local_worker
from matchbox.errors import Refusal
from matchbox.services.core import Taken
from matchbox.settings import Settings

log = logging.getLogger(__name__)

_LEASE_SECONDS, _STOP_SECONDS, _SWITCH_SECONDS = 5, 9, 0.0005
_OBJECTS_BETWEEN_COLLECTIONS = 20_000
_TRIM_SECONDS = 30


async def run_bot(settings: Settings) -> None:
    bot = create_bot(settings)
    if task := asyncio.current_task():
        with contextlib.suppress(NotImplementedError):  # Windows has no SIGTERM.
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, _stop, task)
    try:
        # A bad database is found before a login is spent: a thousand in a day reset the token.
        await bot.core.lease.keep()
        await bot.core.db.open()
        await bot.login(settings.bare_token)
        link = discord.utils.oauth_url(bot.application_id or 0, permissions=INVITE_PERMISSIONS)
        print(f"Invite Matchbox to a server: {link}", flush=True)
        _tune_interpreter()
        await _spare_logins(bot, settings.shard_count)
        async with local_worker(settings):
            await _until_one_ends(bot.connect(), _guard_lease(bot), _trim_heap())
    except discord.LoginFailure:
        raise Refusal(
            "Discord refused DISCORD_TOKEN. Copy a new one from your application's Bot page."
        ) from None
    except (aiohttp.ClientError, TimeoutError, discord.DiscordServerError) as error:
        raise Refusal(f"Cannot reach Discord: {error}") from None
    except asyncio.CancelledError:
        pass
    finally:
        await bot.close()


def _tune_interpreter() -> None:
    gc.freeze()  # Or each full collection would walk every module, and stall the loop.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    # A commit's thread needs the GIL for a moment, and every other write is waiting for it.
    sys.setswitchinterval(_SWITCH_SECONDS)


def _stop(task: asyncio.Task[Any]) -> None:
    """If tidying up hangs, exit anyway. Nothing depends on it, and the workers follow."""
    watchdog = threading.Timer(_STOP_SECONDS, os._exit, [1])
    watchdog.daemon = True
    watchdog.start()
    task.cancel()


async def _spare_logins(bot: Bot, shard_count: int) -> None:
    """In a crash loop, spread the day's last logins over the time that is left."""
    limits = await bot.fetch_session_start_limits()
    if limits.remaining < limits.total // 2:
        pause = limits.reset_after / 1000 / max(limits.remaining // shard_count, 1)
        log.warning("Only %d logins are left today, so this waits %.0f s", limits.remaining, pause)
        await asyncio.sleep(pause)


async def _guard_lease(bot: Bot) -> None:
    """Until another copy takes it, which it can while the database restarts."""
    while True:
        await asyncio.sleep(_LEASE_SECONDS)
        try:
            await bot.core.lease.keep()
        except Taken:
            raise
        except Refusal as trouble:
            log.warning("%s", trouble)


async def _trim_heap() -> None:
    """glibc keeps the holes that pictures and socket buffers leave, until it is asked for them."""
    is_glibc = platform.libc_ver()[0] == "glibc"
    while True:
        await asyncio.sleep(_TRIM_SECONDS)
        if is_glibc:
            ctypes.CDLL(None).malloc_trim(0)


async def _until_one_ends(*works: Coroutine[Any, Any, None]) -> None:
    tasks = [asyncio.create_task(work) for work in works]
    try:
        ended, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        ended.pop().result()
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
