"""The agents that search: minimax at a level or at full strength, and the material yardstick."""

import threading
import time
from collections import deque
from collections.abc import Collection, Iterator
from itertools import chain
from pathlib import Path
from random import Random

from matchbox.agents.base import Decision
from matchbox.agents.knowledge import Book, book_move
from matchbox.agents.roster import Level
from matchbox.agents.search.driver import MAX_DEPTH, UNLIMITED, Searcher
from matchbox.agents.search.hooks import Engine
from matchbox.agents.timing import Allowance
from matchbox.games.base import Move, State
from matchbox.games.board import BoardState

TABLE_ENTRIES = 1 << 20
_NODES_WITH_NO_CHOICE = 20_000
_OPENING_PLIES = 10
_OPENING_WHIM = 8
"""Even the best levels choose among sound openings, so that no one line beats them every time."""
_DAWDLING_PLIES = 10
_WINNING_LEAD = 80
_EXTRA_DEPTH = 6


class Minimax:
    """Starts afresh at every move, so the same position and seed give the same decision."""

    def __init__(self, engine: Engine, level: Level) -> None:
        self._level = level
        self._searcher = Searcher(engine, level.nodes)

    def choose(self, state: State, seat: int, rng: Random) -> Decision:
        level, searcher = self._level, self._searcher
        searcher.forget()
        opening = isinstance(state, BoardState) and state.ply < _OPENING_PLIES
        whim = max(level.whim, _OPENING_WHIM if opening else 0)
        searcher.set_up(state, seat, rng, whim=whim, oversight=level.oversight, tables=False)
        decision = _last(searcher.deepen(level.depth, level.nodes))
        if searcher.quiet_plies < _DAWDLING_PLIES or decision.score < _WINNING_LEAD:
            return decision
        # Errors drown the small steps that win an ending, so when it is stuck it concentrates.
        searcher.forget()
        searcher.set_up(state, seat, rng)
        return _last(searcher.deepen(level.depth + _EXTRA_DEPTH, level.nodes))


class FullStrength:
    """Keeps its table from one move to the next.

    It searches for `move_time` seconds, or else for a number of `nodes`. Given nodes, its decisions
    depend on neither the machine nor the book, so they can be repeated and they judge a position.
    """

    def __init__(
        self,
        engine: Engine,
        move_time: float,
        nodes: int | None = None,
        network: Path | None = None,
        book: Book | None = None,
        table_entries: int = TABLE_ENTRIES,
    ) -> None:
        self._allowance = None if nodes else Allowance(move_time)
        self._nodes = nodes or UNLIMITED
        self._book = {} if nodes or not book else book
        self.searcher = Searcher(engine, table_entries, network)

    def choose(self, state: State, seat: int, rng: Random) -> Decision:
        # A book move is searched like any other, so that it has a score and a line to show.
        move = book_move(self._book, state, rng)
        return self.best_among(state, seat, rng, [move] if move else ())

    def best_among(self, state: State, seat: int, rng: Random, moves: Collection[Move]) -> Decision:
        """With no `moves`, among all."""
        return _last(self.analyse(state, seat, rng, self._allowance, MAX_DEPTH, self._nodes, moves))

    def analyse(
        self,
        state: State,
        seat: int,
        rng: Random,
        allowance: Allowance | None,
        depth: int = MAX_DEPTH,
        nodes: int = UNLIMITED,
        among: Collection[Move] = (),
    ) -> Iterator[Decision]:
        """A decision for each depth. From when this returns, `searcher.stop()` ends them."""
        began = time.perf_counter()
        self.searcher.set_up(state, seat, rng, among=among)
        if allowance and self.searcher.move_count == 1:
            nodes = min(nodes, _NODES_WITH_NO_CHOICE)
        decisions = self.searcher.deepen(depth, nodes)
        # The first iteration is finished here, so that the move is never a blind one.
        first = next(decisions)
        return chain(
            [first], self._within(allowance, began, first, decisions) if allowance else decisions
        )

    def _within(
        self, allowance: Allowance, began: float, last: Decision, decisions: Iterator[Decision]
    ) -> Iterator[Decision]:
        if (left := began + allowance.limit - time.perf_counter()) <= 0:
            return
        # Compiled code has no portable clock, but it releases the GIL, so a timer can stop it.
        timer = threading.Timer(left, self.searcher.stop)
        timer.start()
        try:
            for decision in decisions:
                yield decision
                focus = self.searcher.best_effort / max(decision.nodes - last.nodes, 1)
                spent, fall = time.perf_counter() - began, last.score - decision.score
                if allowance.is_enough(spent, min(focus, 1), fall):
                    return
                last = decision
        finally:
            timer.cancel()
            timer.join()


class Material:
    """Exact minimax to a fixed depth, counting only material and the ends of games."""

    def __init__(self, engine: Engine, plies: int) -> None:
        self._plies = plies
        self._searcher = Searcher(engine, 1 << 14)

    def choose(self, state: State, seat: int, rng: Random) -> Decision:
        self._searcher.forget()
        self._searcher.set_up(state, seat, rng, plain=True)
        # Shallower iterations would reorder the moves, and so bias the ties.
        return _last(self._searcher.deepen(self._plies, first=self._plies))


def _last(decisions: Iterator[Decision]) -> Decision:
    return deque(decisions, maxlen=1)[0]
