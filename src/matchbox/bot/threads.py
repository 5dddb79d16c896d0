"""A thread for a board."""

import asyncio
import logging

import discord

from matchbox.bot.replies import DELIVERY_ERRORS
from matchbox.services.views import Summary

log = logging.getLogger(__name__)

_PATIENCE_SECONDS = 30
"""Discord rations new threads. A board that would wait longer goes in the channel."""
_NAME_LENGTH = 100


async def open_thread(
    channel: discord.TextChannel, match: Summary, message_id: int | None = None
) -> int | None:
    """Its id, or None if Discord will not make one. It hangs from the message, if there is one."""
    name = f"{match.game.title} #{match.id}: {' vs '.join(p.name for p in match.players)}"
    try:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            thread = await channel.create_thread(
                name=name[:_NAME_LENGTH],
                message=discord.Object(message_id) if message_id else None,
                type=discord.ChannelType.public_thread,
                auto_archive_duration=10080 if match.clock.is_slow else 60,
            )
    except DELIVERY_ERRORS as error:
        log.warning("Match %d gets no thread: %r", match.id, error)
        return None
    return thread.id
