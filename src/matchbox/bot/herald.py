"""The messages and roles that are owed to a server, and belong to no one match."""

import asyncio
import contextlib
import logging
from collections.abc import Iterator
from dataclasses import replace

import discord

from matchbox.bot import charts, notices, training_text
from matchbox.bot.mail import Mail, is_refusal
from matchbox.bot.post import Post
from matchbox.bot.replies import DELIVERY_ERRORS
from matchbox.bot.tournaments import announcements, card
from matchbox.services import bulletins, daily
from matchbox.services.core import Core
from matchbox.services.tournaments import posting, prizes, views
from matchbox.services.tournaments.views import Overview

log = logging.getLogger(__name__)


class Herald:
    def __init__(self, mail: Mail, core: Core) -> None:
        self._mail = mail
        self._core = core

    async def announce_daily(self, server_id: int) -> None:
        if owed := await daily.announcement(self._core, server_id):
            nonce = f"{owed.channel_id:x}.{owed.day.toordinal():x}"
            with _unless_refused(f"Server {server_id}: the daily could not be announced"):
                await self._mail.send(owed.channel_id, notices.announcement(owed), nonce)
        await daily.announced(self._core, server_id)

    async def report(self, bulletin_id: int) -> None:
        """Through the channel, since a run outlasts its interaction's token."""
        report = await bulletins.report(self._core, bulletin_id)
        content, message_id = training_text.bulletin(report), report.message_id
        if content != report.shown:
            post = Post(content, (), await asyncio.to_thread(charts.learning_curves, report))
            message_id = None
            with _unless_refused(f"Job {report.job.id} could not be reported"):
                where = report.channel_id, report.message_id
                message_id = await self._mail.put(*where, post, f"b{report.id:x}")
        await bulletins.delivered(self._core, report, content, message_id)

    async def show_tournament(self, server_id: int, tournament_id: int) -> None:
        """Bring its card up to date, and announce any milestone that it has reached."""
        view = await views.look(self._core, server_id, tournament_id)
        try:
            view = await self._put_card(view)
            if view.milestone != view.announced:
                await self._announce(view)
        except DELIVERY_ERRORS as error:
            log.warning("Tournament %d: its card will be tried again: %s", view.id, error)
            await posting.retry_later(self._core, view)

    async def crown(self, server_id: int) -> None:
        http = self._mail.client.http
        for change in await prizes.role_changes(self._core, server_id):
            request = http.add_role if change.give else http.remove_role
            with _unless_refused(f"Server {server_id}: the champion's role could not be changed"):
                await request(server_id, change.user_id, change.role_id, reason="Matchbox champion")
            await prizes.role_changed(self._core, server_id, change)

    async def _put_card(self, view: Overview) -> Overview:
        post, message_id = await asyncio.to_thread(card.render, view), None
        with _unless_refused(f"Tournament {view.id}: its card was refused"):
            message_id = await self._mail.put(
                view.channel_id, view.message_id, post, f"t{view.id:x}"
            )
        await posting.shown(self._core, view, message_id)
        return replace(view, message_id=message_id)

    async def _announce(self, view: Overview) -> None:
        with _unless_refused(f"Tournament {view.id}: an announcement was refused"):
            for part, post in enumerate(await asyncio.to_thread(announcements.render, view)):
                await self._mail.send(
                    view.channel_id, post, f"t{view.id:x}.{view.milestone}.{part}"
                )
        await posting.announced(self._core, view)


@contextlib.contextmanager
def _unless_refused(complaint: str) -> Iterator[None]:
    """A request that Discord refuses is given up. Any other failure is left to be retried."""
    try:
        yield
    except discord.HTTPException as error:
        if not is_refusal(error):
            raise
        log.warning("%s: %s", complaint, error)
