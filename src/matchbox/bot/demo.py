"""The real bot in a simulated Discord, shown in a browser on this machine only."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator

import discord
import simcord
from simcord.preview import Preview

from matchbox.bot import create_bot
from matchbox.bot.client import Bot
from matchbox.bot.local_worker import local_worker
from matchbox.services import servers
from matchbox.settings import Settings

MEMBERS = ("Member A", "Member B", "Member C")
_TICK_SECONDS = 0.5
_SETTLE_SECONDS = 60
_NEVER_HOURS = 1_000_000


@contextlib.asynccontextmanager
async def open_demo(settings: Settings, port: int | None = None) -> AsyncIterator[Preview]:
    """The demo keeps to its own folder, so it never touches a real server's data."""
    place = {
        "data_dir": settings.data_dir / "demo",
        "database_url": None,
        "shard_count": 1,
        "shards": None,
    }
    if "training_minutes" not in settings.model_fields_set:
        place["training_minutes"] = 0  # Opening a demo is no request for hours of training.
    own = settings.model_copy(update=place)
    bot = create_bot(own)
    # Left to its own timer, the bot's chores would hold up whichever click met them.
    bot.ticker.change_interval(hours=_NEVER_HOURS)
    async with simcord.run(bot, check_errors=False, settle_timeout=_SETTLE_SECONDS) as env:
        # Made while the simulated clock is at its start, these get the same ids at every run.
        server = env.create_guild("Matchbox demo")
        channel = server.create_text_channel("games")
        managers = server.create_role("Admins", permissions=discord.Permissions(manage_guild=True))
        viewers = [server.add_member(env.create_user(name)) for name in MEMBERS]
        viewers.append(server.add_member(env.create_user("Admin"), roles=[managers]))
        _catch_up(env)
        env.backend.edit_bot_profile("Matchbox")
        await viewers[-1].slash(channel, "admin play-button")
        # The page shows one channel, so a board in a thread would be out of sight.
        await servers.change_settings(bot.core, server.id, tournament_threads=False)
        if bot.application:
            bot.application.owner.id = viewers[-1].id
        async with (
            local_worker(own),
            env.preview(channel, viewers=viewers, layout="channel", port=port) as preview,
        ):
            driver = asyncio.create_task(_drive(env, bot, preview))
            try:
                yield preview
            finally:
                driver.cancel()
                await asyncio.wait([driver])


def _catch_up(env: simcord.Env) -> None:
    """Simulated time stands still unless it is moved."""
    env.backend.advance_clock(max(time.time() - env.now().timestamp(), 0))


async def _drive(env: simcord.Env, bot: Bot, preview: Preview) -> None:
    """Stand in for the bot's own timer, and show the page whatever its chores send.

    A click is refused if it meets a refresh, so there is one only when there is news.
    """
    shown = 0
    while True:
        await asyncio.sleep(_TICK_SECONDS)
        _catch_up(env)
        await bot.tick()
        if (sent := bot.mail.deliveries) != shown:
            with contextlib.suppress(simcord.SetupError):  # A click is under way.
                await preview.refresh()
                shown = sent
