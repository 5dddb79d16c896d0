"""Getting a match's message to Discord, and the bot's other messages too.

The database is told what was delivered only once Discord has taken it. Until then the board is
still owed, so a failure here, or a crash, is repaired by the loop.
"""

import asyncio
import contextlib
import logging
from typing import Any

import discord

from matchbox.bot import board, charts, contest, notices, replies, text, training_text
from matchbox.bot.post import Post
from matchbox.bot.replies import DELIVERY_ERRORS
from matchbox.errors import Refusal
from matchbox.services import bulletins, chores, daily, runs, servers, thinking
from matchbox.services.chores import Ping, Spot
from matchbox.services.core import Core
from matchbox.services.views import Status, Summary, View

log = logging.getLogger(__name__)
type Interaction = discord.Interaction[Any]

_UNKNOWN_MESSAGE, _OLD_MESSAGE_EDIT_LIMIT, _THREAD_ARCHIVED = 10008, 30046, 50083
_THREAD_NAME_LENGTH = 100


class Courier:
    def __init__(self, client: discord.Client, core: Core) -> None:
        self._client = client
        self._core = core
        self._thinking: set[int] = set()
        self.deliveries = 0
        """Messages sent or edited through a channel, and not as an interaction's answer."""

    def render(self, view: View, picked: str = "", confirming: bool = False) -> Post:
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
            await replies.replace(interaction, Post(f"{note} {text.link(view.match)}"))
            await self.follow_up(view)

    async def follow_up(self, view: View) -> None:
        """After a change that was answered in private."""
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
        settings = await servers.settings(self._core, match.server_id)
        threads, channel = settings.threads and not match.game.is_contest, interaction.channel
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
        # While a member's run goes on, nobody is waiting for the agent's. The loop plays it.
        racing = match.game.is_contest and all(player.due for player in match.players)
        if match.agent_is_due and self._core.pool.ready and not racing:
            await self.play_agent(match.server_id, match.id, interaction)

    async def play_agent(
        self, server_id: int, match_id: int, interaction: Interaction | None = None
    ) -> None:
        """Make every move that a match's agent owes, which in a contest is its whole run."""
        while reply := await self._think(server_id, match_id):
            if reply.visible and not (interaction and await self._amend(interaction, reply.view)):
                await self.redraw(reply.view)
            if not reply.view.match.agent_is_due:
                return

    async def redraw(self, view: View) -> None:
        """Edit the board through its channel, or post it again if it cannot be edited."""
        match = view.match
        if match.is_daily:
            await chores.delivered(self._core, match)
            return
        try:
            post = await self._render_in_full(view)
            if match.message_id and await self._edit(
                Spot(match.channel_id, match.message_id), post
            ):
                await chores.delivered(self._core, match)
            elif match.status is Status.VOID:
                await chores.undelivered(self._core, match, retry=False)
            else:
                await self._posted(match, await self._send_board(match, post, match.channel_id))
        except DELIVERY_ERRORS as error:
            await self._failed(match, error, retry=not _is_refusal(error))

    async def ping(self, ping: Ping) -> None:
        match = ping.match
        try:
            spot = await self._send(
                match.channel_id, notices.ping(ping), _only(ping.player.user_id)
            )
        except DELIVERY_ERRORS as error:
            log.warning("Match %d: a ping was not delivered: %s", match.id, error)
            return
        await chores.pinged(self._core, ping, spot.message_id)
        if ping.replaces:
            await self._delete(Spot(match.channel_id, ping.replaces))

    async def announce(self, server_id: int) -> None:
        if owed := await daily.announcement(self._core, server_id):
            post, nonce = (
                notices.announcement(owed),
                f"{owed.channel_id:x}.{owed.day.toordinal():x}",
            )
            try:
                await self._send(owed.channel_id, post, _only(None), nonce)
            except discord.HTTPException as error:
                if not _is_refusal(error):
                    raise
                log.warning("Server %d: the daily could not be announced: %s", server_id, error)
        await daily.announced(self._core, server_id)

    async def report(self, bulletin_id: int) -> None:
        """Through the channel, since a run outlasts its interaction's token."""
        report = await bulletins.report(self._core, bulletin_id)
        content, message_id = training_text.bulletin(report), report.message_id
        try:
            if content != report.shown:
                post = Post(content, (), await asyncio.to_thread(charts.learning_curves, report))
                if not (message_id and await self._edit(Spot(report.channel_id, message_id), post)):
                    nonce = f"b{report.id:x}.{(message_id or 0) % 16**8:x}"
                    spot = await self._send(report.channel_id, post, _only(None), nonce)
                    if message_id:
                        await self._delete(Spot(report.channel_id, message_id))
                    message_id = spot.message_id
        except discord.HTTPException as error:
            if not _is_refusal(error):
                raise
            log.warning("Job %d could not be reported: %s", report.job.id, error)
            message_id = None
        await bulletins.delivered(self._core, report, content, message_id)

    async def _think(self, server_id: int, match_id: int) -> thinking.Reply | None:
        if match_id in self._thinking:
            return None
        self._thinking.add(match_id)
        try:
            return await thinking.agent_move(self._core, server_id, match_id)
        finally:
            self._thinking.remove(match_id)

    async def _amend(self, interaction: Interaction, view: View) -> bool:
        """Edit an interaction's answer, if that is still the board."""
        try:
            message = await interaction.edit_original_response(**self.render(view).for_editing())
        except DELIVERY_ERRORS:
            return False
        if message.id == view.match.message_id:
            await chores.delivered(self._core, view.match)
        return message.id == view.match.message_id

    async def _render_in_full(self, view: View) -> Post:
        """With a finished contest's replay, which is too slow for an interaction's answer."""
        match = view.match
        if match.game.is_contest and match.outcome:
            with contextlib.suppress(Refusal):  # The result must not wait for its picture.
                replay = await runs.replay(self._core, match.server_id, match.id, None)
                return contest.card(match, replay)
        return self.render(view)

    async def _open_in_thread(
        self, interaction: Interaction, channel: discord.TextChannel, view: View
    ) -> None:
        match = view.match
        heading = Post(f"{text.title(match)}\n{text.versus(match)}")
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
            spot = await self._send_board(match, self.render(view), thread.id)
        except DELIVERY_ERRORS as error:
            log.warning("Match %d gets no thread: %s", match.id, error)
            await interaction.edit_original_response(**self.render(view).for_editing())
            spot = starter
        replaced = await chores.delivered(self._core, match, spot)
        if replaced and replaced != starter:  # The loop posted a board while the thread was slow.
            await self._delete(replaced)
        await self.let_agent_move(view)

    async def _edit(self, spot: Spot, post: Post) -> bool:
        try:
            await self._message(spot).edit(**post.for_editing())
        except discord.HTTPException as error:
            if error.code in (_UNKNOWN_MESSAGE, _OLD_MESSAGE_EDIT_LIMIT, _THREAD_ARCHIVED):
                return False
            raise
        self.deliveries += 1
        return True

    async def _send_board(self, match: Summary, post: Post, channel_id: int) -> Spot:
        nonce = f"{match.id:x}.{match.version:x}.{(match.message_id or 0) % 16**8:x}"
        return await self._send(channel_id, post, _guest(match), nonce)

    async def _send(
        self, channel_id: int, post: Post, mentions: discord.AllowedMentions, nonce: Any = None
    ) -> Spot:
        """With a nonce, Discord drops the repeat of a send whose answer was lost."""
        message = await self._client.get_partial_messageable(channel_id).send(
            **post.for_sending(), allowed_mentions=mentions, nonce=nonce
        )
        self.deliveries += 1
        return Spot(channel_id, message.id)

    async def _posted(self, match: Summary, spot: Spot) -> None:
        if replaced := await chores.delivered(self._core, match, spot):
            await self._delete(replaced)

    async def _failed(self, match: Summary, error: Exception, retry: bool) -> None:
        log.warning("Match %d: its board was not delivered: %s", match.id, error)
        await chores.undelivered(self._core, match, retry=retry)

    async def _delete(self, spot: Spot) -> None:
        with contextlib.suppress(*DELIVERY_ERRORS):
            await self._message(spot).delete()

    def _message(self, spot: Spot) -> discord.PartialMessage:
        channel = self._client.get_partial_messageable(spot.channel_id)
        return channel.get_partial_message(spot.message_id)


def is_on_board(interaction: Interaction, match: Summary) -> bool:
    return interaction.message is not None and interaction.message.id == match.message_id


def _is_refusal(error: Exception) -> bool:
    """Repeating a refused request gets the whole bot banned."""
    return isinstance(error, discord.HTTPException) and error.status in (400, 403, 404)


def _only(user_id: int | None) -> discord.AllowedMentions:
    users = [discord.Object(user_id)] if user_id else []
    return discord.AllowedMentions(everyone=False, roles=False, replied_user=False, users=users)


def _guest(match: Summary) -> discord.AllowedMentions:
    """A challenge's first posting pings whoever it names, and nothing else pings anyone."""
    new = match.status is Status.INVITED and match.message_id is None
    return _only(match.players[1 - match.host_seat].user_id if new else None)
