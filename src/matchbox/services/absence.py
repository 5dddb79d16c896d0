"""When the bot is removed from a server, and when it is invited back. Nobody loses by it."""

from matchbox.db import matches, tournaments
from matchbox.db.database import Tx
from matchbox.db.servers import server_settings, set_announce_at, set_server_settings
from matchbox.services import clocks, servers
from matchbox.services.core import Core


async def suspend(core: Core, server_id: int) -> None:
    """Clocks stop and tournaments pause, since nobody there can move."""
    await core.uptime.vouch_for(server_id)
    async with core.db.write(server_id) as tx:
        now = core.clock()
        for match in await matches.live_in(tx, server_id):
            match.expires_at = match.deliver_at = None
            match.version += 1  # A delivery that is under way must start no clock.
            for seat in match.seats:
                clocks.stop(seat, now)
                seat.think_at = seat.ping_at = None
                seat.revision += bool(seat.agent)  # Nor may a search that is under way move.
        for tournament in await tournaments.latest(tx, server_id, tournaments.ACTIVE):
            tournament.paused_at = tournament.paused_at or now
        await _mark(tx, server_id, suspended=True)
        await set_announce_at(tx, server_id, None)


async def resume(core: Core, server_id: int) -> None:
    """Each clock starts again when its board is delivered. Tournaments wait for an organiser."""
    if not (await servers.settings(core, server_id)).suspended:
        return
    async with core.db.write(server_id) as tx:
        await _mark(tx, server_id, suspended=False)
        now = core.clock()
        for match in await matches.live_in(tx, server_id):
            match.deliver_at = now
            for seat in match.seats:
                seat.think_at = now if seat.due and seat.agent else None
        for tournament in await tournaments.latest(tx, server_id, tournaments.ACTIVE):
            tournament.deliver_at = now
        await set_announce_at(tx, server_id, now)


async def _mark(tx: Tx, server_id: int, suspended: bool) -> None:
    stored = await server_settings(tx, server_id)
    await set_server_settings(tx, server_id, stored | {"suspended": suspended})
