"""Getting a match's message to Discord.

The database is told what was delivered only once Discord has taken it. Until then the board is
still owed, so a failure here, or a crash, is repaired by the loop.
"""

import contextlib
import logging
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import discord

from matchbox.bot import board, contest, notices, replies, text
from matchbox.bot.door import Door
from matchbox.bot.lulls import Lulls
from matchbox.bot.mail import Mail, is_refusal
from matchbox.bot.post import Post
from matchbox.bot.replies import DELIVERY_ERRORS
from matchbox.bot.threads import open_thread
from matchbox.errors import Refusal
from matchbox.services import chores, runs, servers, sitting, thinking
from matchbox.services.chores import Ping, Spot
from matchbox.services.core import Core
from matchbox.services.tournaments import posting
from matchbox.services.views import Player, Status, Summary, View

log = logging.getLogger(__name__)
type Interaction = discord.Interaction[Any]


class Courier:
    def __init__(self, mail: Mail, door: Door, core: Core) -> None:
        self._mail, self._door = mail, door
        self._core = core
        self._lulls = Lulls()
        """Discord gives an interaction 3 s for its answer, so agents' moves go after those."""
        self._thinking: set[int] = set()
        self._opening: set[int] = set()

    def render(self, view: View, picked: str = "", confirming: bool = False) -> Post:
        ready = self._core.pool.ready
        return board.render(view, engine_ready=ready, picked=picked, confirming=confirming)

    async def show(self, interaction: Interaction, view: View, note: str) -> None:
        """Answer a change: on the board if that was tapped, else with a private `note`."""
        if is_on_board(interaction, view.match):
            due = [player for player in view.match.players if player.due]
            # A board that starts no clock and is about to be replaced is not worth a write, nor
            # worth drawing when others are waiting.
            is_fleeting = due and all(each.is_agent for each in due) and self._core.pool.ready
            try:
                if is_fleeting and self._door.is_pressed:
                    await interaction.response.defer()
                else:
                    await interaction.response.edit_message(**self.render(view).for_editing())
            except DELIVERY_ERRORS as error:
                await self._failed(view.match, error, retry=True)
                await replies.whisper(interaction, f"{note} The board will catch up shortly.")
                return
            if not is_fleeting:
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
        post = _summoning(view.match, self.render(view))
        sent = await interaction.response.send_message(**post.for_sending())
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
            if reply.visible:
                await self._lulls.next()
                if not (interaction and await self._amend(interaction, reply.view)):
                    await self.redraw(reply.view)
            if not reply.view.match.agent_is_due:
                return

    async def redraw(self, view: View) -> None:
        """Edit the board through its channel, or post it again if it cannot be edited."""
        match = view.match
        try:
            if not match.has_message:
                await chores.delivered(self._core, match)
            elif match.tournament_id and match.status is Status.LIVE:
                await self._put_tournament_board(view)
            else:
                await self._put_board(view)
        except DELIVERY_ERRORS as error:
            await self._failed(match, error, retry=not is_refusal(error))

    async def ping(self, ping: Ping) -> None:
        match = ping.match
        try:
            spot = await self._mail.send(match.channel_id, notices.ping(ping))
        except DELIVERY_ERRORS as error:
            log.warning("Match %d: a ping was not delivered: %s", match.id, error)
            return
        await chores.pinged(self._core, ping, spot.message_id)
        if ping.replaces:
            await self._mail.delete(Spot(match.channel_id, ping.replaces))

    async def _put_board(self, view: View) -> None:
        match, post = view.match, await self._render_in_full(view)
        if match.message_id and await self._mail.edit(
            Spot(match.channel_id, match.message_id), post
        ):
            await chores.delivered(self._core, match)
        elif match.status is Status.VOID:
            await chores.undelivered(self._core, match, retry=False)
        else:
            await self._posted(match, await self._send_board(match, post, match.channel_id))

    async def _put_tournament_board(self, view: View) -> None:
        """In a thread of its own, or in the tournament's channel if that is gone or refused."""
        match = view.match
        if match.id in self._opening:
            return  # Whoever is posting it will find that it is owed again.
        try:
            if match.message_id is None:
                self._opening.add(match.id)
                view = await self._with_thread(match)
            await self._put_board(view)
        except discord.HTTPException as error:
            venue = await posting.venue(self._core, match)
            if not is_refusal(error) or view.match.channel_id == venue.channel_id:
                raise
            unposted = replace(view.match, message_id=None)
            spot = await self._send_board(unposted, self.render(view), venue.channel_id)
            await chores.delivered(self._core, view.match, spot)
        finally:
            if match.message_id is None:
                self._opening.discard(match.id)

    async def _with_thread(self, match: Summary) -> View:
        """The match as it is now, in a new thread if it should have one and has none."""
        view = await sitting.view(self._core, match.server_id, match.id)
        venue = await posting.venue(self._core, match)
        channel = self._mail.client.get_channel(venue.channel_id)
        unplaced = view.match.message_id is None and view.match.channel_id == venue.channel_id
        if not (venue.threads and unplaced and isinstance(channel, discord.TextChannel)):
            return view
        if (thread_id := await open_thread(channel, match)) is None:
            return view
        await posting.move_board(self._core, match, thread_id)
        return await sitting.view(self._core, match.server_id, match.id)

    async def _think(self, server_id: int, match_id: int) -> thinking.Reply | None:
        if match_id in self._thinking:
            return None
        self._thinking.add(match_id)
        try:
            await self._lulls.next()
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
            await self._lulls.next()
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
        spot = starter
        if thread_id := await open_thread(channel, match, starter.message_id):
            try:
                spot = await self._send_board(match, self.render(view), thread_id)
            except DELIVERY_ERRORS as error:
                log.warning("Match %d: its thread took no board: %s", match.id, error)
        if spot == starter:
            await interaction.edit_original_response(**self.render(view).for_editing())
        replaced = await chores.delivered(self._core, match, spot)
        if replaced and replaced != starter:  # The loop posted a board while the thread was slow.
            await self._mail.delete(replaced)
        await self.let_agent_move(view)

    async def _send_board(self, match: Summary, post: Post, channel_id: int) -> Spot:
        nonce = f"{match.id:x}.{match.version:x}.{(match.message_id or channel_id) % 16**8:x}"
        return await self._mail.send(channel_id, _summoning(match, post), nonce)

    async def _posted(self, match: Summary, spot: Spot) -> None:
        if replaced := await chores.delivered(self._core, match, spot):
            await self._mail.delete(replaced)

    async def _failed(self, match: Summary, error: Exception, retry: bool) -> None:
        log.warning("Match %d: its board was not delivered: %s", match.id, error)
        await chores.undelivered(self._core, match, retry=retry)


def is_on_board(interaction: Interaction, match: Summary) -> bool:
    return interaction.message is not None and interaction.message.id == match.message_id


def _summoning(match: Summary, post: Post) -> Post:
    """Only a first posting pings: a challenge's guest, or the players of a tournament game."""
    called: Sequence[Player] = ()
    if match.status is Status.INVITED:
        called = [match.players[1 - match.host_seat]]
    elif match.status is Status.LIVE and match.tournament_id:
        called = match.players
    return replace(post, pings=[p.user_id for p in called if p.user_id and not match.message_id])
