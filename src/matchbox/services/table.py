"""One match, loaded into one transaction, and the bookkeeping that every change to it needs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from matchbox.agents import emulation
from matchbox.db import matches
from matchbox.db.database import Tx
from matchbox.db.models import Match, Move, Seat, Status
from matchbox.errors import Refusal
from matchbox.games import GAMES
from matchbox.games.arcade.contest import Contest
from matchbox.games.base import Game, State, Style
from matchbox.services import clocks
from matchbox.services.clocks import DAY, MINUTE, TimeControl
from matchbox.services.core import Core
from matchbox.services.views import Person, Summary, View

RECENT_MOVES = 8
ABORTABLE_PLIES = 2
STALL_SECONDS = 14 * DAY
"""A match with no clock running, as when its board cannot be delivered, is ended after this."""
TOURNAMENT_STALL_SECONDS = {False: 30 * MINUTE, True: DAY}
"""By whether it is slow. Others are waiting, so a tournament game is settled sooner."""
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
    async def load(
        cls, core: Core, tx: Tx, server_id: int, match_id: int, now: float, shown: bool = True
    ) -> Table:
        """Unless it is to be `shown`, its latest moves are left out, which saves a query."""
        match = await matches.get(tx, server_id, match_id)
        if match is None:
            raise Refusal("There is no such game in this server.")
        return await cls.of(core, tx, match, now, shown)

    @classmethod
    async def of(cls, core: Core, tx: Tx, match: Match, now: float, shown: bool = True) -> Table:
        snapshot = match.snapshot
        if snapshot is None:
            moves = [(move.seat, move.code) for move in await matches.moves(tx, match.id)]
            job = (emulation.rebuild, match.game, match.start, moves)
            snapshot = await core.emulate(match.server_id, *job)
        game = GAMES[match.game]
        # A contest's moves are private, and never listed.
        is_listed = shown and match.plies and not game.is_contest
        recent = await matches.last_notations(tx, match, RECENT_MOVES) if is_listed else []
        return cls(tx, match, game.restore(snapshot), recent, now)

    @property
    def game(self) -> Game:
        return GAMES[self.match.game]

    @property
    def clock(self) -> TimeControl:
        return TimeControl.of(self.match)

    @property
    def contest(self) -> Contest:
        if not isinstance(self.state, Contest):
            raise Refusal("That game is played on its board. /games brings it back.")
        return self.state

    @property
    def is_sealed(self) -> bool:
        return is_sealed(self.match, self.now)

    def has_begun(self, seat: Seat) -> bool:
        """Whether it is too late for this seat to leave without a result."""
        if not self.game.is_contest:
            return self.match.plies >= ABORTABLE_PLIES
        # A member's finished run must count. Only a fast clock may have passed unnoticed.
        answered = any(s.member and s.steps for s in self.match.seats if s is not seat)
        return self.contest.runs[seat.number].taps > 0 or (answered and self.clock.is_slow)

    def may_abort(self, seat: Seat) -> bool:
        return not (self.has_begun(seat) or self.match.daily_id or self.match.tournament_id)

    def view(self) -> View:
        aborters = tuple(seat.number for seat in self.match.seats if self.may_abort(seat))
        recent = tuple(self.recent[-RECENT_MOVES:])
        return View(Summary.of(self.match), self.state, recent, aborters, self.now)

    def require_board(self) -> None:
        if self.game.is_contest:
            raise Refusal("A solo run has only its controller. /games opens it.")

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

    def hurry(self) -> None:
        """No handler will follow this change up, so the loop need not wait for one."""
        self.match.deliver_at = self.now
        for seat in self.match.seats:
            seat.think_at = seat.think_at and self.now

    def play(self, seat: Seat, move: str) -> None:
        self.record(seat, [move], self.state.play(seat.number, move))

    def record(
        self, seat: Seat, moves: Sequence[str], after: State, reasons: dict[str, Any] | None = None
    ) -> None:
        """Store the moves that led to `after`. Only a solo run makes several at once."""
        match = self.match
        for move in moves:
            self.recent.append(self.state.notation(move))
            self.tx.add(
                Move(
                    match_id=match.id,
                    ply=match.plies,
                    seat=seat.number,
                    code=move,
                    notation=self.recent[-1],
                    at=self.now,
                    reasons=reasons,
                )
            )
            match.plies += 1
        if not seat.agent:
            match.takeback_offer_seat = None
        if match.draw_offer_seat != seat.number:
            match.draw_offer_seat = None
        clocks.press(seat, self.clock, self.now)
        seat.seen_at, seat.awaited = self.now, False
        # Another seat that was due and still is faces the same position, and is left alone.
        waiting = [s for s in match.seats if s is not seat and s.due and s.number in after.due]
        self._place(after, [s for s in match.seats if s not in waiting])
        mid_run = self.game.is_contest and seat.due
        if mid_run and seat.member:
            clocks.start(seat, self.clock, self.now)  # The answer to the tap is its delivery.
            match.expires_at = None
        elif mid_run and match.expires_at:
            self._await_progress()
        # Nor does the message show an agent's choice or run while a member is still to act.
        is_private = mid_run or (seat.agent and waiting)
        if not is_private:
            self._publish()

    async def rewind(self, seat: Seat) -> None:
        """Go back to just before `seat`'s last move."""
        moves = await matches.moves(self.tx, self.match.id)
        kept = moves[: max(move.ply for move in moves if move.seat == seat.number)]
        await matches.drop_moves(self.tx, self.match.id, len(kept))
        self.match.plies = len(kept)
        self.match.draw_offer_seat = self.match.takeback_offer_seat = None
        self.recent = [move.notation for move in kept]
        state = self.game.replay(self.match.start, ((move.seat, move.code) for move in kept))
        self.enter(state)

    def enter(self, state: State) -> None:
        """Put every seat in front of `state`."""
        self._place(state, self.match.seats)
        # Seats that share a board's buttons must share their revision.
        latest = max(seat.revision for seat in self.match.seats) + 1
        for seat in self.match.seats:
            seat.revision = latest
        self._publish()

    def release(self, seat: Seat) -> None:
        """End whatever `seat` was asked or owed for the position that it faced."""
        clocks.stop(seat, self.now)
        seat.due = seat.withheld = False
        seat.think_at = seat.ping_at = None

    def _place(self, state: State, affected: Sequence[Seat]) -> None:
        self.state = state
        self.match.snapshot = state.snapshot()
        self.match.position_key = state.key
        for seat in affected:
            self.release(seat)
            seat.due = seat.number in state.due
            seat.revision += seat.due
            if seat.due and seat.agent:
                # A run is the loop's to play. On a board, the handler asks for the reply.
                seat.think_at = self.now + (0 if self.game.is_contest else HANDLER_SECONDS)
            if isinstance(state, Contest) and (run := state.runs[seat.number]).over:
                seat.score, seat.steps = run.score, run.steps

    def _publish(self) -> None:
        """The clocks of people who have become due wait for the message's delivery."""
        self._await_progress()
        self.changed()

    def _await_progress(self) -> None:
        match = self.match
        hurried = match.tournament_id and TOURNAMENT_STALL_SECONDS[self.clock.is_slow]
        match.expires_at = self.now + (hurried or STALL_SECONDS)


def is_sealed(match: Match, now: float) -> bool:
    """Whether the start and moves would give away a seed or a choice that is still in play."""
    has_secrets = GAMES[match.game].style is not Style.TURNS
    return (has_secrets and match.ended_at is None) or now < (match.sealed_until or 0)
