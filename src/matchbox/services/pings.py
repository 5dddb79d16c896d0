"""When a player is pinged. An edit notifies nobody, so a slow game needs a message."""

from matchbox.db.models import Seat
from matchbox.services.clocks import HOUR, LAG_ALLOWANCE
from matchbox.services.table import Table

PRESENCE_SECONDS = 120
"""Someone who acted this recently is still at the board, and a ping would only push it away."""
_REMINDER_SHARE = 0.75


def announce_turn(table: Table, seat: Seat) -> None:
    """Where nobody is waiting on an opponent, the ping is a reminder when time gets short."""
    if not _is_slow(table) or seat.ping_at is not None:
        return
    just_paired = seat.awaited and not table.match.plies  # The board itself has pinged them.
    running = table.game.is_contest and table.has_begun(seat)
    if table.opponent(seat).agent or running or just_paired:
        seat.ping_at = _reminder_time(seat)
    else:
        seat.ping_at = max(table.now, (seat.seen_at or 0) + PRESENCE_SECONDS)


def remind_later(table: Table, seat: Seat) -> None:
    """After a ping. In a tournament, a whole field is waiting."""
    if table.match.tournament_id and seat.deadline and _reminder_time(seat) > table.now + HOUR:
        seat.ping_at = _reminder_time(seat)


def announce_start(table: Table) -> None:
    host = table.match.seats[table.match.host_seat]
    host.ping_at = table.now


def announce_end(table: Table) -> None:
    for seat in table.match.seats:
        absent = table.now - (seat.seen_at or 0) > PRESENCE_SECONDS
        if seat.member and absent and _is_slow(table):
            seat.ping_at = table.now


def _is_slow(table: Table) -> bool:
    return table.clock.is_slow and not table.match.daily_id


def _reminder_time(seat: Seat) -> float:
    flag = (seat.deadline or 0) - LAG_ALLOWANCE
    began = flag - seat.remaining
    return began + _REMINDER_SHARE * (min(seat.show_by or flag, flag) - began)
