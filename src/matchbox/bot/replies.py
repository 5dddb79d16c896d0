"""Answering an interaction, and the one place where an error becomes a message."""

import functools
import logging
from collections.abc import Callable, Coroutine
from typing import Any, ParamSpec, cast

import aiohttp
import discord
from discord import app_commands

from matchbox.bot.post import Post
from matchbox.errors import Refusal
from matchbox.services.views import Person

log = logging.getLogger(__name__)
P = ParamSpec("P")

DELIVERY_ERRORS = (discord.HTTPException, aiohttp.ClientError, OSError)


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
    if from_private_message(interaction):
        await interaction.response.edit_message(**post.for_editing())
    else:
        await whisper(interaction, **post.for_sending())


def refusing(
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
    else:
        log.error("Interaction %d failed", interaction.id, exc_info=error)
        text = "Something went wrong on my side. Your games are safe: try that again."
    if interaction.type is discord.InteractionType.autocomplete:
        return
    try:
        await whisper(interaction, text)
    except DELIVERY_ERRORS as failure:
        log.warning("Interaction %d could not be answered: %s", interaction.id, failure)
