"""One match, loaded into one transaction, and the bookkeeping that every change to it needs."""

from dataclasses import dataclass
from typing import Any

from matchbox.db import matches
from matchbox.db.database import Tx
from matchbox.db.models import Match, Move, Seat, Status
from matchbox.errors import Refusal
from matchbox.games import GAMES
from matchbox.games.base import Game, State
from matchbox.services import clocks
from matchbox.services.clocks import DAY, TimeControl
from matchbox.services.views import Person, Summary, View

RECENT_MOVES = 8
ABORTABLE_PLIES = 2
STALL_SECONDS = 14 * DAY
"""A match with no clock running, as when its board cannot be delivered, is void after this."""
HANDLER_SECONDS = 5
"""Whoever makes a change has this long to follow it up before the loop does."""


class Stale(Refusal):
    """A tap or an engine's reply answers a position that has gone."""

    def __init__(self, text: str = "The board had already changed, so that did nothing.") -> None:
        super().__init__(text)


@dataclass
class Table:
    tx: Tx
    match: Match
    state: State
    recent: list[str]
    now: float

    @classmethod
    async def load(cls, tx: Tx, server_id: int, match_id: int, now: float) -> "Table":
        match = await matches.get(tx, server_id, match_id)
        if match is None:
            raise Refusal("There is no such game in this server.")
        return await cls.of(tx, match, now)

    @classmethod
    async def of(cls, tx: Tx, match: Match, now: float) -> "Table":
        game = GAMES[match.game]
        if match.snapshot:
            state = game.restore(match.snapshot)
        else:
            moves = await matches.moves(tx, match.id)
            state = game.replay(match.start, ((move.seat, move.code) for move in moves))
        return cls(tx, match, state, await matches.last_notations(tx, match, RECENT_MOVES), now)

    @property
    def game(self) -> Game:
        return GAMES[self.match.game]

    @property
    def can_abort(self) -> bool:
        return self.match.plies < ABORTABLE_PLIES

    def view(self) -> View:
        recent = tuple(self.recent[-RECENT_MOVES:])
        return View(Summary.of(self.match), self.state, recent, self.can_abort, self.now)

    def find_seat(self, person: Person) -> Seat | None:
        seats = self.match.seats
        return next((s for s in seats if s.member and s.member.user_id == person.user_id), None)

    def seat_of(self, person: Person) -> Seat:
        seat = self.find_seat(person)
        if seat is None:
            raise Refusal("You are not playing in this game. Start your own with /play.")
        return seat

    def playing_seat(self, person: Person) -> Seat:
        seat = self.seat_of(person)
        if self.match.status is Status.INVITED:
            raise Refusal("This game has not begun.")
        if self.match.status is not Status.LIVE:
            raise Refusal("This game is over.")
        return seat

    def moving_seat(self, person: Person, revision: int | None) -> Seat:
        """`revision` is the one that a button carried. A typed move answers the present one."""
        seat = self.playing_seat(person)
        if not seat.due:
            raise Stale("It is not your move.")
        if revision not in (None, seat.revision):
            raise Stale
        return seat

    def opponent(self, seat: Seat) -> Seat:
        return self.match.seats[1 - seat.number]

    def changed(self) -> None:
        """The match's message is now out of date."""
        self.match.version += 1
        self.match.deliver_at = self.now + HANDLER_SECONDS
        self.match.delivery_failures = 0

    def play(self, seat: Seat, move: str, reasons: dict[str, Any] | None = None) -> None:
        match, after = self.match, self.state.play(seat.number, move)
        notation = self.state.notation(move)
        self.tx.add(
            Move(
                match_id=match.id,
                ply=match.plies,
                seat=seat.number,
                code=move,
                notation=notation,
                at=self.now,
                reasons=reasons,
            )
        )
        self.recent.append(notation)
        match.plies += 1
        match.takeback_offer_seat = None
        if match.draw_offer_seat != seat.number:
            match.draw_offer_seat = None
        clocks.press(seat, TimeControl.of(match), self.now)
        seat.seen_at = self.now
        # A seat that was due and still is, as in a simultaneous game, faces the same position.
        self.enter(after, [s for s in match.seats if s is seat or s.due != (s.number in after.due)])

    async def rewind(self, seat: Seat) -> None:
        """Go back to just before `seat`'s last move."""
        moves = await matches.moves(self.tx, self.match.id)
        kept = moves[: max(move.ply for move in moves if move.seat == seat.number)]
        await matches.drop_moves(self.tx, self.match.id, len(kept))
        self.match.plies = len(kept)
        self.match.draw_offer_seat = self.match.takeback_offer_seat = None
        self.recent = [move.notation for move in kept]
        state = self.game.replay(self.match.start, ((move.seat, move.code) for move in kept))
        self.enter(state, self.match.seats)

    def enter(self, state: State, affected: list[Seat]) -> None:
        """Move to `state`. The clocks of people who become due wait for the board's delivery."""
        self.state = state
        self.match.snapshot = state.snapshot()
        self.match.position_key = state.key
        self.match.expires_at = self.now + STALL_SECONDS
        for seat in affected:
            self.release(seat)
            seat.due = seat.number in state.due
            if seat.due and seat.agent:
                seat.think_at = self.now + HANDLER_SECONDS
        self.changed()

    def release(self, seat: Seat) -> None:
        """End whatever `seat` was asked or owed for the position that it faced."""
        clocks.stop(seat, self.now)
        seat.revision += 1
        seat.due = seat.withheld = False
        seat.think_at = seat.ping_at = None
