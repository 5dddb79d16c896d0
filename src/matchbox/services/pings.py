"""When a player is pinged. An edit notifies nobody, so a slow game needs a message."""

from matchbox.db.models import Seat
from matchbox.services.clocks import TimeControl
from matchbox.services.table import Table

PRESENCE_SECONDS = 120
"""Someone who acted this recently is still at the board, and a ping would only push it away."""
_REMINDER_SHARE = 0.75


def announce_turn(table: Table, seat: Seat) -> None:
    """Where nobody is waiting on an opponent, the ping is a reminder when time gets short."""
    control = TimeControl.of(table.match)
    if not control.is_slow or seat.ping_at is not None:
        return
    if table.opponent(seat).agent or (table.game.is_contest and table.has_begun(seat)):
        seat.ping_at = table.now + control.seconds * _REMINDER_SHARE
    else:
        seat.ping_at = max(table.now, (seat.seen_at or 0) + PRESENCE_SECONDS)


def announce_start(table: Table) -> None:
    host = table.match.seats[table.match.host_seat]
    host.ping_at = table.now


def announce_end(table: Table) -> None:
    for seat in table.match.seats:
        absent = table.now - (seat.seen_at or 0) > PRESENCE_SECONDS
        if seat.member and absent and TimeControl.of(table.match).is_slow:
            seat.ping_at = table.now
