"""What an organiser can do to a tournament. Each action is logged, and returns what it did."""

from matchbox.db import tournaments
from matchbox.db.tournament_models import Presence, Stage
from matchbox.errors import Refusal
from matchbox.services import clocks
from matchbox.services.clocks import DAY, spell
from matchbox.services.core import Core
from matchbox.services.finishing import call_draw, end_if_overdue, expel, void
from matchbox.services.table import Table
from matchbox.services.tournaments import advancing, boards, creating
from matchbox.services.tournaments.hall import Hall, holding
from matchbox.services.tournaments.times import read_length
from matchbox.services.views import Person

_LONGEST_EXTENSION = 14 * DAY


async def start(core: Core, organiser: Person, tournament_id: int) -> str:
    async with holding(core, organiser.server_id, tournament_id) as hall:
        hall.require_active()
        if not hall.is_signing_up:
            raise Refusal("That tournament has already started.")
        checking_in = hall.tournament.stage is Stage.CHECK_IN
        ready = {Presence.PRESENT} | (set() if checking_in else {Presence.EXPECTED})
        field = [entry for entry in hall.entries if entry.presence in ready]
        if not advancing.is_enough(field):
            raise Refusal("It takes two players who are ready, and one must be a member.")
        await advancing.start(hall)
        hall.log(organiser, "started {it}")
        return f"It has started, with {len(field)} players."


async def pause(core: Core, organiser: Person, tournament_id: int) -> str:
    async with holding(core, organiser.server_id, tournament_id) as hall:
        hall.require_active()
        if hall.tournament.paused_at:
            raise Refusal("It is already paused. /tournament resume lets it go on.")
        hall.tournament.paused_at = hall.now
        hall.changed()
        hall.log(organiser, "paused {it}")
        return "Paused. Games under way go on, and nothing new starts until /tournament resume."


async def resume(core: Core, organiser: Person, tournament_id: int) -> str:
    async with holding(core, organiser.server_id, tournament_id) as hall:
        hall.require_active()
        tournament = hall.tournament
        if not tournament.paused_at:
            raise Refusal("That tournament is not paused.")
        if tournament.closes_at and not hall.is_closing:
            tournament.closes_at += hall.now - tournament.paused_at
        tournament.paused_at = None
        hall.changed()
        hall.log(organiser, "resumed {it}")
        return "Resumed."


async def extend(core: Core, organiser: Person, tournament_id: int, length: str) -> str:
    """Puts off the start, lengthens an arena, or adds time to every clock of the round."""
    seconds = read_length(length)
    if seconds > _LONGEST_EXTENSION:
        raise Refusal(f"You can add up to {spell(_LONGEST_EXTENSION)} at a time.")
    async with holding(core, organiser.server_id, tournament_id) as hall:
        hall.require_active()
        tournament = hall.tournament
        if hall.is_signing_up:
            tournament.starts_at += seconds
            what = "the sign-up"
        elif tournament.closes_at:
            tournament.closes_at = max(tournament.closes_at, tournament.paused_at or hall.now)
            tournament.closes_at += seconds
            what = "the arena"
        else:
            await _extend_clocks(core, hall, seconds)
            what = "every clock in the round"
        hall.changed()
        hall.log(organiser, f"added {spell(seconds)} to {what} of {{it}}")
        return f"Added {spell(seconds)} to {what}."


async def remove(core: Core, organiser: Person, tournament_id: int, user_id: int) -> str:
    async with holding(core, organiser.server_id, tournament_id) as hall:
        hall.require_active()
        entry = hall.entry_of(user_id)
        if entry is None or entry.presence is Presence.REMOVED:
            raise Refusal("That member is not in this tournament.")
        entry.presence = Presence.REMOVED
        for match in await tournaments.live_matches(hall.tx, tournament_id):
            if any(seat.member is entry.member for seat in match.seats):
                table = await Table.of(core, hall.tx, match, hall.now)
                await expel(table, entry.member_id or 0, "removal from the tournament")
        hall.changed()
        hall.log(organiser, "removed {member} from {it}", user_id)
        if hall.is_signing_up:
            return "Removed."
        return "Removed. They forfeit any game under way and win no prize. Past results stand."


async def end(core: Core, organiser: Person, tournament_id: int) -> str:
    async with holding(core, organiser.server_id, tournament_id) as hall:
        hall.require_running()
        for table in await _live_tables(core, hall):
            await call_draw(table, "the tournament's early end")
        hall.tournament.note = "An organiser ended it early."
        hall.changed()
        hall.log(organiser, "ended {it} early")
        return "Ended. The result is on its way."


async def cancel(core: Core, organiser: Person, tournament_id: int) -> str:
    async with holding(core, organiser.server_id, tournament_id) as hall:
        hall.require_active()
        ends_series = hall.is_signing_up and hall.rules.repeat
        for table in await _live_tables(core, hall):
            await void(table, "the tournament was cancelled")
        await boards.unseal(hall)
        hall.close(Stage.CANCELLED, "An organiser cancelled it.")
        await creating.release_next_card(hall)
        hall.changed()
        hall.log(organiser, "cancelled {it}")
        return "Cancelled, and it will not recur." if ends_series else "Cancelled."


async def _extend_clocks(core: Core, hall: Hall, seconds: int) -> None:
    if not (tables := await _live_tables(core, hall)):
        raise Refusal("No game is being played, so there is no clock to add to.")
    for table in tables:
        for seat in table.match.seats:
            clocks.extend(seat, seconds)
        table.changed()


async def _live_tables(core: Core, hall: Hall) -> list[Table]:
    """A flag that has already fallen stands."""
    found = await tournaments.live_matches(hall.tx, hall.tournament.id)
    tables = [await Table.of(core, hall.tx, match, hall.now) for match in found]
    for table in tables:
        await end_if_overdue(table)
    return [table for table in tables if table.match.ended_at is None]
