"""Sending, editing and deleting messages through their channel, with no interaction to answer."""

import contextlib

import discord

from matchbox.bot.post import Post
from matchbox.bot.replies import DELIVERY_ERRORS
from matchbox.services.chores import Spot

_UNKNOWN_MESSAGE, _OLD_MESSAGE_EDIT_LIMIT, _THREAD_ARCHIVED = 10008, 30046, 50083


class Mail:
    def __init__(self, client: discord.Client) -> None:
        self.client = client
        self.deliveries = 0

    async def send(self, channel_id: int, post: Post, nonce: str | None = None) -> Spot:
        """With a nonce, Discord drops the repeat of a send whose answer was lost."""
        message = await self.client.get_partial_messageable(channel_id).send(
            **post.for_sending(),
            nonce=nonce,  # type: ignore[arg-type]
        )
        self.deliveries += 1
        return Spot(channel_id, message.id)

    async def edit(self, spot: Spot, post: Post) -> bool:
        """False if the message has to be posted again instead."""
        try:
            await self._message(spot).edit(**post.for_editing())
        except discord.HTTPException as error:
            if error.code in (_UNKNOWN_MESSAGE, _OLD_MESSAGE_EDIT_LIMIT, _THREAD_ARCHIVED):
                return False
            raise
        self.deliveries += 1
        return True

    async def put(self, channel_id: int, message_id: int | None, post: Post, key: str) -> int:
        """Edit a message, or post one in its place. `key` tells it from the bot's others."""
        if message_id and await self.edit(Spot(channel_id, message_id), post):
            return message_id
        spot = await self.send(channel_id, post, f"{key}.{(message_id or 0) % 16**8:x}")
        if message_id:
            await self.delete(Spot(channel_id, message_id))
        return spot.message_id

    async def delete(self, spot: Spot) -> None:
        with contextlib.suppress(*DELIVERY_ERRORS):
            await self._message(spot).delete()

    def _message(self, spot: Spot) -> discord.PartialMessage:
        channel = self.client.get_partial_messageable(spot.channel_id)
        return channel.get_partial_message(spot.message_id)


def is_refusal(error: Exception) -> bool:
    """Repeating a refused request gets the whole bot banned."""
    return isinstance(error, discord.HTTPException) and error.status in (400, 403, 404)
