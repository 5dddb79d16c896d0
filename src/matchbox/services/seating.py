"""Storing new matches and starting them, one or a whole round at a time."""

from dataclasses import dataclass

from matchbox.db import matches
from matchbox.db.database import Tx
from matchbox.db.models import Match, Member, Seat, Status
from matchbox.games.base import Game, Style
from matchbox.services import rating
from matchbox.services.clocks import TimeControl
from matchbox.services.table import Table


@dataclass(frozen=True)
class Terms:
    """A new match, with everything settled."""

    game: Game
    start: str | None
    clock: TimeControl
    channel_id: int
    seats: int = 2
    host_seat: int = 0
    rated: bool = False


def empty_table(tx: Tx, server_id: int, terms: Terms, now: float) -> Table:
    """It has no id until the transaction is flushed."""
    state, clock = terms.game.start(terms.start), terms.clock
    match = Match(
        server_id=server_id,
        game=terms.game.name,
        rules_version=terms.game.rules_version,
        start=terms.start,
        snapshot=state.snapshot(),
        status=Status.INVITED,
        rated=terms.rated,
        clock_seconds=clock.seconds,
        clock_increment=clock.increment,
        host_seat=terms.host_seat,
        side_was_chosen=False,
        created_at=now,
        channel_id=terms.channel_id,
        seats=[Seat(number=n, remaining=clock.seconds, member=None) for n in range(terms.seats)],
    )
    tx.add(match)
    return Table(tx, match, state, [], now)


async def set_table(tx: Tx, host: Member, terms: Terms, now: float) -> Table:
    table = empty_table(tx, host.server_id, terms, now)
    seat = table.match.seats[terms.host_seat]
    seat.member, seat.seen_at = host, now
    await tx.flush()
    return table


async def begin(*tables: Table) -> None:
    """They are all of one game, and have been flushed."""
    tx, game = tables[0].tx, tables[0].game
    if game.style is not Style.TURNS:
        people = [(s, s.member.id) for table in tables for s in table.match.seats if s.member]
        veterans = await matches.veterans(tx, [member_id for _, member_id in people], game.name)
        for seat, member_id in people:
            seat.newcomer = member_id not in veterans
    await rating.note_ratings(*tables)
    for table in tables:
        table.match.status = Status.LIVE
        table.enter(table.state)
