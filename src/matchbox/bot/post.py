"""A message that is ready to send, or to edit another into."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import discord

from matchbox.bot import taps
from matchbox.games.base import Picture

_LONGEST_ALT = 1024


@dataclass(frozen=True)
class Post:
    content: str
    rows: Sequence[Sequence[taps.Item]] = ()
    pictures: Sequence[Picture] = ()
    embeds: Sequence[discord.Embed] = ()
    pings: Sequence[int] = ()
    """The only members whom its mentions notify, when it is sent."""

    @classmethod
    def stacked(
        cls, content: str, rows: Sequence[Sequence[taps.Item]], pictures: Sequence[Picture]
    ) -> Post:
        """Each picture in an embed. Discord crops bare attachments to set them side by side."""
        embeds = [discord.Embed().set_image(url=f"attachment://{p.filename}") for p in pictures]
        return cls(content, rows, pictures, embeds)

    def for_sending(self) -> dict[str, Any]:
        users = [discord.Object(user_id) for user_id in self.pings]
        mentions = discord.AllowedMentions(
            everyone=False, roles=False, replied_user=False, users=users
        )
        return self._fields("files") | ({"allowed_mentions": mentions} if users else {})

    def for_editing(self) -> dict[str, Any]:
        return self._fields("attachments")

    def _fields(self, files_key: str) -> dict[str, Any]:
        files = [
            discord.File(io.BytesIO(each.data), each.filename, description=each.alt[:_LONGEST_ALT])
            for each in self.pictures
        ]
        view = taps.layout(self.rows)
        return {"content": self.content, "view": view, "embeds": self.embeds, files_key: files}
