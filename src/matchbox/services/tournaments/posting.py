"""Recording what Discord has been sent about a tournament, and where its boards go."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import NamedTuple

from matchbox.db import matches, tournaments
from matchbox.db.tournament_models import Tournament
from matchbox.services.core import Core
from matchbox.services.servers import read_settings
from matchbox.services.tournaments.hall import REDRAW_SECONDS
from matchbox.services.tournaments.views import Overview
from matchbox.services.views import Summary

_RETRY_SECONDS = 15


class Venue(NamedTuple):
    channel_id: int
    threads: bool


async def shown(core: Core, view: Overview, message_id: int | None) -> None:
    """The card shows `view`. With no message, Discord has refused it."""
    async with _row(core, view) as tournament:
        tournament.message_id = message_id
        if tournament.announced == view.milestone:
            _settle(core, tournament, view)


async def announced(core: Core, view: Overview) -> None:
    async with _row(core, view) as tournament:
        tournament.announced = view.milestone
        _settle(core, tournament, view)


async def retry_later(core: Core, view: Overview) -> None:
    async with _row(core, view) as tournament:
        tournament.deliver_at = core.clock() + _RETRY_SECONDS


async def venue(core: Core, match: Summary) -> Venue:
    async with core.db.read() as tx:
        tournament = await tournaments.get(tx, match.server_id, match.tournament_id or 0)
        assert tournament
        settings = await read_settings(tx, match.server_id)
        return Venue(tournament.channel_id, settings.tournament_threads)


async def move_board(core: Core, shown: Summary, channel_id: int) -> None:
    """Before the board is posted there, so that a crash in between makes no second thread."""
    async with core.db.write(shown.server_id) as tx:
        if match := await matches.get(tx, shown.server_id, shown.id):
            match.channel_id, match.message_id = channel_id, None


async def thread_lost(core: Core, server_id: int, thread_id: int) -> None:
    """Owe its board again now, while the clock of whoever is to move has time left."""
    async with core.db.read() as tx:
        if not await tournaments.live_in_channel(tx, server_id, thread_id):
            return
    async with core.db.write(server_id) as tx:
        for match in await tournaments.live_in_channel(tx, server_id, thread_id):
            match.deliver_at = core.clock()


@asynccontextmanager
async def _row(core: Core, view: Overview) -> AsyncIterator[Tournament]:
    async with core.db.write(view.server_id) as tx:
        tournament = await tournaments.get(tx, view.server_id, view.id)
        assert tournament
        yield tournament


def _settle(core: Core, tournament: Tournament, view: Overview) -> None:
    is_current = tournament.version == view.version
    tournament.deliver_at = None if is_current else core.clock() + REDRAW_SECONDS
