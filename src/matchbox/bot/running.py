"""Running the bot against Discord until it is stopped."""

import asyncio
import contextlib
import signal

import aiohttp
import discord

from matchbox.bot import create_bot
from matchbox.bot.commands.place import INVITE_PERMISSIONS
from matchbox.bot.local_worker import local_worker
from matchbox.errors import Refusal
from matchbox.settings import Settings


async def run_bot(settings: Settings, token: str) -> None:
    bot = create_bot(settings)
    if task := asyncio.current_task():
        with contextlib.suppress(NotImplementedError):  # Windows has no SIGTERM.
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
    try:
        # A bad database is found before a login is spent: a thousand in a day reset the token.
        await bot.core.db.open()
        await bot.login(token.strip().removeprefix("Bot "))
        link = discord.utils.oauth_url(bot.application_id or 0, permissions=INVITE_PERMISSIONS)
        print(f"Invite Matchbox to a server: {link}", flush=True)
        async with local_worker(settings):
            await bot.connect()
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
