"""Answering an interaction, and the one place where an error becomes a message."""

import asyncio
import contextlib
import functools
import logging
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, cast

import aiohttp
import discord
from discord import app_commands

from matchbox.bot import taps
from matchbox.bot.post import Post
from matchbox.errors import Refusal
from matchbox.services.views import Person

log = logging.getLogger(__name__)

DELIVERY_ERRORS = (discord.HTTPException, aiohttp.ClientError, OSError)
_UNKNOWN_INTERACTION, _UNKNOWN_WEBHOOK, _EXPIRED_TOKEN = 10062, 10015, 50027
_PATIENCE_SECONDS = 1.5
"""Half of the time that Discord allows for an answer."""


def person(interaction: discord.Interaction[Any], user: discord.abc.User | None = None) -> Person:
    """Whoever acted, or another member of the same server."""
    if interaction.guild_id is None:
        raise Refusal("Matchbox is played in servers, not in direct messages.")
    user = user or interaction.user
    return Person(interaction.guild_id, user.id, user.display_name)


def from_private_message(interaction: discord.Interaction[Any]) -> bool:
    return bool(interaction.message and interaction.message.flags.ephemeral)


async def whisper(interaction: discord.Interaction[Any], content: str, **extras: Any) -> None:
    """A new message that only this member sees."""
    if interaction.response.is_done():
        await interaction.followup.send(content, ephemeral=True, **extras)
    else:
        await interaction.response.send_message(content, ephemeral=True, **extras)


async def replace(interaction: discord.Interaction[Any], post: Post) -> None:
    """A private answer, in place of the private question or panel that was tapped."""
    if not from_private_message(interaction):
        await whisper(interaction, **post.for_sending())
    elif interaction.response.is_done():
        await interaction.edit_original_response(**post.for_editing())
    else:
        await interaction.response.edit_message(**post.for_editing())


async def confirm(interaction: discord.Interaction[Any], question: str, yes: taps.Item) -> None:
    """Ask before ending a game."""
    buttons = [yes, taps.Action.DISMISS.button("Keep playing")]
    await whisper(interaction, **Post(question, [buttons]).for_sending())


async def patiently[T](
    interaction: discord.Interaction[Any], work: Awaitable[T], private: bool = True
) -> T:
    """For work that is usually quick: a deferral costs a round trip, so it is a last resort."""
    task = asyncio.ensure_future(work)
    await asyncio.wait([task], timeout=_PATIENCE_SECONDS)
    if not (task.done() or interaction.response.is_done()):
        with contextlib.suppress(*DELIVERY_ERRORS):
            thinking = not from_private_message(interaction)
            await interaction.response.defer(ephemeral=private, thinking=thinking)
    return await task


def refusing[**P](
    callback: Callable[P, Coroutine[Any, Any, None]],
) -> Callable[P, Coroutine[Any, Any, None]]:
    """For a slash command. A refusal is its answer, so only faults reach the error handlers."""

    @functools.wraps(callback)
    async def answering(*args: P.args, **options: P.kwargs) -> None:
        try:
            await callback(*args, **options)
        except Refusal as refusal:
            await explain(cast(discord.Interaction[Any], args[0]), refusal)

    return answering


async def explain(interaction: discord.Interaction[Any], error: BaseException) -> None:
    if isinstance(error, Refusal):
        text = str(error)
    elif isinstance(error, app_commands.TransformerError):
        text = "That option is not valid here. Pick one from the list."
    elif isinstance(error, app_commands.CommandNotFound | app_commands.CommandSignatureMismatch):
        text = "That command has changed. Restart Discord to get the new one."
    elif isinstance(error, discord.HTTPException):
        log.warning("%s: Discord did not take the answer: %s", _describe(interaction), error)
        if error.code in (_UNKNOWN_INTERACTION, _UNKNOWN_WEBHOOK, _EXPIRED_TOKEN):
            return
        text = "Discord did not take my answer. Your games are safe: /games lists them."
    else:
        log.error("%s failed", _describe(interaction), exc_info=error)
        text = "Something went wrong on my side. Your games are safe: try that again."
    try:
        if interaction.type is not discord.InteractionType.autocomplete:
            await whisper(interaction, text)
        elif not interaction.response.is_done():
            await interaction.response.autocomplete([])
    except DELIVERY_ERRORS as failure:
        log.warning("%s could not be answered: %s", _describe(interaction), failure)


def _describe(interaction: discord.Interaction[Any]) -> str:
    """For the log. A button's id names its match, and a command's typed options are left out."""
    data = cast(dict[str, Any], interaction.data or {})
    return f"Server {interaction.guild_id}: {data.get('custom_id') or '/' + data.get('name', '')!r}"
