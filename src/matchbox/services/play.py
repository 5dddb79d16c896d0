"""What a player can do in a live match."""

from matchbox.db import matches, members
from matchbox.db.models import Seat
from matchbox.errors import Refusal
from matchbox.games.base import Move, Outcome, Style
from matchbox.services.core import Core
from matchbox.services.finishing import finish, finish_if_over, forfeit, void
from matchbox.services.sitting import acting, looking
from matchbox.services.table import Stale, Table
from matchbox.services.views import Person, View

_AGENT_DRAW_PLIES = 60
_AGENT_DRAW_SCORE = 15


class Unconfirmed(Exception):
    """The move is legal, but this member has asked to confirm each one."""

    def __init__(self, view: View) -> None:
        self.view = view


async def open_matches(core: Core, person: Person) -> list[View]:
    """Challenges and live matches, oldest first."""
    async with core.db.read() as tx:
        member = await members.find(tx, person.server_id, person.user_id)
        found = await matches.open_for(tx, member.id) if member else ()
        return [(await Table.of(core, tx, match, core.clock())).view() for match in found]


async def as_player(core: Core, person: Person, match_id: int) -> View:
    """The match, if this person is playing on its board."""
    async with looking(core, person.server_id, match_id) as table:
        table.playing_seat(person)
        table.require_board()
        return table.view()


async def consider(core: Core, person: Person, match_id: int, revision: int | None) -> View:
    """The match, if it is this person's move in it. Changes nothing."""
    async with looking(core, person.server_id, match_id) as table:
        table.moving_seat(person, revision)
        return table.view()


async def move(
    core: Core, person: Person, match_id: int, revision: int, code: Move, confirmed: bool = False
) -> View:
    async with acting(core, person, match_id) as table:
        seat = table.moving_seat(person, revision)
        table.require_board()
        # The question goes on the board, which would give a secret choice away.
        asks = table.game.style is Style.TURNS and seat.member and seat.member.confirms_moves
        if asks and not confirmed:
            table.state.play(seat.number, code)  # An illegal move is refused, not asked about.
            raise Unconfirmed(table.view())
        table.play(seat, code)
        await finish_if_over(table)
        return table.view()


async def resign(core: Core, person: Person, match_id: int) -> View:
    async with acting(core, person, match_id) as table:
        table.require_board()
        await forfeit(table, table.playing_seat(person), "resignation")
        return table.view()


async def abort(core: Core, person: Person, match_id: int) -> View:
    async with acting(core, person, match_id) as table:
        seat = table.playing_seat(person)
        if table.match.tournament_id:
            raise Refusal("A tournament game cannot be aborted. You can resign it.")
        if not table.may_abort(seat):
            raise Refusal("The game is under way, so it is too late to abort.")
        await void(table, f"{table.game.seats[seat.number].title()} aborted it")
        return table.view()


async def offer_draw(core: Core, person: Person, match_id: int) -> View:
    """An offer stands until the opponent moves. Two offers make a draw."""
    async with acting(core, person, match_id) as table:
        seat = table.playing_seat(person)
        table.require_board()
        if not table.has_begun(seat):
            raise Refusal("Nobody can offer a draw before both sides have moved.")
        if table.match.draw_offer_seat == seat.number:
            raise Refusal("Your draw offer stands until your opponent moves.")
        if table.opponent(seat).agent:
            await _require_agent_content(table)
        elif table.match.draw_offer_seat is None:
            table.match.draw_offer_seat = seat.number
            table.changed()
            return table.view()
        await finish(table, Outcome(None, "agreement"))
        return table.view()


async def accept_draw(core: Core, person: Person, match_id: int) -> View:
    async with acting(core, person, match_id) as table:
        _offering_seat(table, person, table.match.draw_offer_seat)
        await finish(table, Outcome(None, "agreement"))
        return table.view()


async def ask_takeback(core: Core, person: Person, match_id: int, plies: int) -> View:
    """`plies` is how long the game was when they asked, so a double tap undoes only one move."""
    async with acting(core, person, match_id) as table:
        seat = table.playing_seat(person)
        table.require_board()
        if table.match.has_stakes:
            raise Refusal("Takebacks are only for casual games. Start one with rated: False.")
        if plies != table.match.plies:
            raise Stale
        moves = await matches.moves(table.tx, match_id)
        if not any(made.seat == seat.number for made in moves):
            raise Refusal("You have no move to take back.")
        if table.opponent(seat).agent:
            await table.rewind(seat)
        else:
            table.match.takeback_offer_seat = seat.number
            table.changed()
        return table.view()


async def allow_takeback(core: Core, person: Person, match_id: int) -> View:
    async with acting(core, person, match_id) as table:
        await table.rewind(_offering_seat(table, person, table.match.takeback_offer_seat))
        return table.view()


async def set_confirms_moves(core: Core, person: Person, wanted: bool) -> None:
    async with core.db.write(person.server_id) as tx:
        member = await members.enrol(tx, person.server_id, person.user_id, person.name)
        member.confirms_moves = wanted


def _offering_seat(table: Table, person: Person, offer_seat: int | None) -> Seat:
    seat = table.playing_seat(person)
    if offer_seat is None:
        raise Refusal("That offer has lapsed.")
    if offer_seat == seat.number:
        raise Refusal("That is your own offer. Your opponent has to answer it.")
    return table.opponent(seat)


async def _require_agent_content(table: Table) -> None:
    """An agent takes a draw only in a long game that it did not think it was winning."""
    if table.match.plies < _AGENT_DRAW_PLIES:
        raise Refusal(f"Declined. Agents consider a draw from move {_AGENT_DRAW_PLIES // 2}.")
    scores = [
        m.reasons["score"] for m in await matches.moves(table.tx, table.match.id) if m.reasons
    ]
    if max(scores[-3:], default=0) > _AGENT_DRAW_SCORE:
        raise Refusal("Declined. Your opponent wants to play on.")
