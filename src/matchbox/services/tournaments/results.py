"""Writing a match's result on its tournament's sheet, in the transaction that ends the match."""

from collections.abc import Collection, Sequence
from dataclasses import astuple

from matchbox.competition.glicko import Rating
from matchbox.db import tournaments
from matchbox.db.models import Seat
from matchbox.db.tournament_models import Pairing, Presence
from matchbox.services.table import Table
from matchbox.services.tournaments.hall import changed


async def record(table: Table, played: bool, ratings: Sequence[Rating] = ()) -> None:
    """`ratings` are those that the match was rated from, if it was."""
    match = table.match
    if match.tournament_id is None:
        return
    pairing = await _pairing(table)
    pairing.first_points, pairing.second_points = (seat.points or 0 for seat in match.seats)
    pairing.played, pairing.ended_at = played, table.now
    if ratings:
        pairing.ratings = [[*astuple(ratings[seat.number]), seat.points] for seat in match.seats]
    tournament = await tournaments.get(table.tx, match.server_id, match.tournament_id)
    assert tournament
    changed(tournament, table.now)


async def mark_absent(table: Table, seats: Collection[Seat]) -> None:
    """They are not paired again until they ask, so that nobody else waits for them."""
    pairing = await _pairing(table)
    entry_ids = [(pairing.first_id, pairing.second_id or 0)[seat.number] for seat in seats]
    for entry in await tournaments.entries_by_id(table.tx, entry_ids):
        if entry.presence is Presence.PRESENT:
            entry.presence = Presence.NO_SHOW


async def _pairing(table: Table) -> Pairing:
    pairing = await tournaments.pairing_of(table.tx, table.match.id)
    assert pairing
    return pairing
