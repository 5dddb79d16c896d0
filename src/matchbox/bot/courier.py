"""Getting a match's message to Discord, and doing the chores that the loop finds.

The database is told what was delivered only once Discord has taken it. Until then the board is
still owed, so a failure here, or a crash, is repaired by the loop.
"""

import asyncio
import contextlib
import logging
from typing import Any, TypeAlias

import discord

from matchbox.bot import board, replies, text
from matchbox.bot.replies import DELIVERY_ERRORS
from matchbox.services import chores, servers, sitting, thinking
from matchbox.services.chores import Chore, Ping, Spot
from matchbox.services.core import Core
from matchbox.services.views import Status, Summary, View

log = logging.getLogger(__name__)
Interaction: TypeAlias = discord.Interaction[Any]

_UNKNOWN_MESSAGE, _OLD_MESSAGE_EDIT_LIMIT, _THREAD_ARCHIVED = 10008, 30046, 50083
_THREAD_NAME_LENGTH = 100
_PAUSE_AFTER_FAILURE = 30


class Courier:
    def __init__(self, client: discord.Client, core: Core) -> None:
        self._client = client
        self._core = core
        self._chores: dict[tuple[Chore, int], asyncio.Task[None]] = {}
        self._thinking: set[int] = set()

    def render(self, view: View, picked: str = "", confirming: bool = False) -> board.Post:
        ready = self._core.pool.ready
        return board.render(view, engine_ready=ready, picked=picked, confirming=confirming)

    async def show(self, interaction: Interaction, view: View, note: str) -> None:
        """Answer a change: on the board if that was tapped, else with a private `note`."""
        if is_on_board(interaction, view.match):
            try:
                await interaction.response.edit_message(**self.render(view).for_editing())
            except DELIVERY_ERRORS as error:
                await self._failed(view.match, error, retry=True)
                await replies.whisper(interaction, f"{note} The board will catch up shortly.")
                return
            await chores.delivered(self._core, view.match)
            await self.let_agent_move(view, interaction)
        else:
            await replies.conclude(interaction, f"{note} {text.link(view.match)}")
            await self.redraw(view)
            await self.let_agent_move(view)

    async def preview(
        self, interaction: Interaction, view: View, picked: str = "", confirming: bool = False
    ) -> None:
        """Redraw a tapped board for something that changes no match, such as picking a piece."""
        await interaction.response.edit_message(
            **self.render(view, picked, confirming).for_editing()
        )
        await chores.previewed(self._core, view.match)

    async def open(self, interaction: Interaction, view: View) -> None:
        """Put up a new match, or turn a tapped challenge into its board."""
        match = view.match
        threads = (await servers.settings(self._core, match.server_id)).threads
        channel = interaction.channel
        if threads and match.status is Status.LIVE and isinstance(channel, discord.TextChannel):
            await self._open_in_thread(interaction, channel, view)
        elif is_on_board(interaction, match):
            await self.show(interaction, view, "The game has begun.")
        else:
            await self.post_reply(interaction, view)
            await self.let_agent_move(view, interaction)

    async def post_reply(self, interaction: Interaction, view: View) -> None:
        """Answer with the board as a new message, which replaces any earlier one."""
        post = self.render(view).for_sending()
        sent = await interaction.response.send_message(**post, allowed_mentions=_guest(view.match))
        await self._posted(view.match, Spot(interaction.channel_id or 0, sent.message_id or 0))

    async def let_agent_move(self, view: View, interaction: Interaction | None = None) -> None:
        """`interaction` is one whose answer is the board. Its edits count against no rate limit."""
        match = view.match
        if not (match.agent_is_due and self._core.pool.ready):
            return
        after = await self._think(match.server_id, match.id)
        if after and interaction and match.message_id in (None, after.match.message_id):
            with contextlib.suppress(*DELIVERY_ERRORS):
                await interaction.edit_original_response(**self.render(after).for_editing())
                await chores.delivered(self._core, after.match)
                return
        if after:
            await self.redraw(after)

    async def redraw(self, view: View) -> None:
        """Edit the board through its channel, or post it again if it cannot be edited."""
        match = view.match
        try:
            if match.message_id and await self._edit(view, match.message_id):
                await chores.delivered(self._core, match)
            elif match.status is Status.VOID:
                await chores.undelivered(self._core, match, retry=False)
            else:
                await self._posted(match, await self._send(view, match.channel_id))
        except DELIVERY_ERRORS as error:
            # Repeating a refused request gets the whole bot banned.
            refused = isinstance(error, discord.HTTPException) and error.status in (400, 403, 404)
            await self._failed(match, error, retry=not refused)

    def begin_chore(self, chore: Chore, server_id: int, match_id: int) -> None:
        key = (chore, match_id)
        if key not in self._chores:
            self._chores[key] = asyncio.create_task(self._do(chore, server_id, match_id))
            self._chores[key].add_done_callback(lambda _: self._chores.pop(key))

    async def finish_chores(self) -> bool:
        """Wait for the chores under way, and say whether there were any."""
        return bool(await asyncio.gather(*self._chores.values(), return_exceptions=True))

    async def stop(self) -> None:
        for task in self._chores.values():
            task.cancel()
        await self.finish_chores()

    async def _do(self, chore: Chore, server_id: int, match_id: int) -> None:
        try:
            view = None
            match chore:
                case Chore.EXPIRE:
                    view = await chores.expire(self._core, server_id, match_id)
                case Chore.THINK:
                    view = await self._think(server_id, match_id)
                case Chore.DELIVER:
                    view = await sitting.view(self._core, server_id, match_id)
                case Chore.PING:
                    for ping in await chores.take_pings(self._core, server_id, match_id):
                        await self._ping(ping)
            if view:
                await self.redraw(view)
        except Exception:
            log.exception("Match %d: could not %s", match_id, chore)
            await asyncio.sleep(_PAUSE_AFTER_FAILURE)  # Holds the chore, so it is not retried yet.

    async def _think(self, server_id: int, match_id: int) -> View | None:
        if match_id in self._thinking:
            return None
        self._thinking.add(match_id)
        try:
            return await thinking.agent_move(self._core, server_id, match_id)
        finally:
            self._thinking.remove(match_id)

    async def _open_in_thread(
        self, interaction: Interaction, channel: discord.TextChannel, view: View
    ) -> None:
        match = view.match
        heading = board.Post(f"{board.title(match)}\n{board.versus(match)}")
        if is_on_board(interaction, match):
            sent = await interaction.response.edit_message(**heading.for_editing())
        else:
            sent = await interaction.response.send_message(**heading.for_sending())
        starter = Spot(channel.id, (sent and sent.message_id) or match.message_id or 0)
        name = f"{match.game.title} #{match.id}: {' vs '.join(p.name for p in match.players)}"
        try:
            thread = await channel.create_thread(
                name=name[:_THREAD_NAME_LENGTH], message=discord.Object(starter.message_id)
            )
            spot = await self._send(view, thread.id)
        except DELIVERY_ERRORS as error:
            log.warning("Match %d gets no thread: %s", match.id, error)
            await interaction.edit_original_response(**self.render(view).for_editing())
            spot = starter
        await chores.delivered(self._core, match, spot)
        await self.let_agent_move(view)

    async def _edit(self, view: View, message_id: int) -> bool:
        try:
            message = self._message(Spot(view.match.channel_id, message_id))
            await message.edit(**self.render(view).for_editing())
        except discord.HTTPException as error:
            if error.code in (_UNKNOWN_MESSAGE, _OLD_MESSAGE_EDIT_LIMIT, _THREAD_ARCHIVED):
                return False
            raise
        return True

    async def _send(self, view: View, channel_id: int) -> Spot:
        match = view.match
        # With a nonce, Discord drops the repeat of a send whose answer was lost.
        nonce = f"{match.id:x}.{match.version:x}.{(match.message_id or 0) % 16**8:x}"
        message = await self._client.get_partial_messageable(channel_id).send(
            **self.render(view).for_sending(), allowed_mentions=_guest(match), nonce=nonce
        )
        return Spot(channel_id, message.id)

    async def _posted(self, match: Summary, spot: Spot) -> None:
        if replaced := await chores.delivered(self._core, match, spot):
            await self._delete(replaced)

    async def _failed(self, match: Summary, error: Exception, retry: bool) -> None:
        log.warning("Match %d: its board was not delivered: %s", match.id, error)
        await chores.undelivered(self._core, match, retry=retry)

    async def _ping(self, ping: Ping) -> None:
        match, user_id = ping.match, ping.player.user_id or 0
        if match.status is not Status.LIVE:
            news = board.result(match)
        elif ping.player.due:
            news = f"Your move against {text.escape(match.opponent(user_id).name)}."
        else:
            news = f"{text.escape(match.opponent(user_id).name)} has accepted."
        try:
            message = await self._client.get_partial_messageable(match.channel_id).send(
                f"<@{user_id}> {news} {match.game.title} {text.link(match)}",
                allowed_mentions=_only(user_id),
            )
        except DELIVERY_ERRORS as error:
            log.warning("Match %d: a ping was not delivered: %s", match.id, error)
            return
        await chores.pinged(self._core, ping, message.id)
        if ping.replaces:
            await self._delete(Spot(match.channel_id, ping.replaces))

    async def _delete(self, spot: Spot) -> None:
        with contextlib.suppress(*DELIVERY_ERRORS):
            await self._message(spot).delete()

    def _message(self, spot: Spot) -> discord.PartialMessage:
        channel = self._client.get_partial_messageable(spot.channel_id)
        return channel.get_partial_message(spot.message_id)


def is_on_board(interaction: Interaction, match: Summary) -> bool:
    return interaction.message is not None and interaction.message.id == match.message_id


def _only(user_id: int | None) -> discord.AllowedMentions:
    users = [discord.Object(user_id)] if user_id else []
    return discord.AllowedMentions(everyone=False, roles=False, replied_user=False, users=users)


def _guest(match: Summary) -> discord.AllowedMentions:
    """A challenge's first posting pings whoever it names, and nothing else pings anyone."""
    new = match.status is Status.INVITED and match.message_id is None
    return _only(match.players[1 - match.host_seat].user_id if new else None)
