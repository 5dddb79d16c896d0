"""The agents that search: minimax at a level or at full strength, and the material yardstick."""

import threading
import time
from collections import deque
from collections.abc import Iterator
from random import Random

from matchbox.agents.base import Decision
from matchbox.agents.roster import Level
from matchbox.agents.search.driver import MAX_DEPTH, UNLIMITED, Searcher
from matchbox.agents.search.hooks import Engine
from matchbox.games.base import State
from matchbox.games.board import BoardState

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
        whim = max(level.whim, _opening_whim(state))
        searcher.set_up(state, seat, rng, whim=whim, oversight=level.oversight)
        decision = _last(searcher.deepen(level.depth, level.nodes))
        if searcher.quiet_plies < _DAWDLING_PLIES or decision.score < _WINNING_LEAD:
            return decision
        # Errors drown the small steps that win an ending, so when it is stuck it concentrates.
        searcher.forget()
        searcher.set_up(state, seat, rng)
        return _last(searcher.deepen(level.depth + _EXTRA_DEPTH, level.nodes))


class FullStrength:
    """Searches for a fixed time, and keeps its table from one move to the next."""

    def __init__(self, engine: Engine, move_time: float) -> None:
        self._move_time = move_time
        self.searcher = Searcher(engine, 1 << 20)

    def choose(self, state: State, seat: int, rng: Random) -> Decision:
        return _last(self.analyse(state, seat, rng, self._move_time))

    def analyse(
        self,
        state: State,
        seat: int,
        rng: Random,
        seconds: float | None,
        depth: int = MAX_DEPTH,
        nodes: int = UNLIMITED,
    ) -> Iterator[Decision]:
        """A decision for each depth. From when this returns, `searcher.stop()` ends them."""
        deadline = None if seconds is None else time.perf_counter() + seconds
        self.searcher.set_up(state, seat, rng, whim=_opening_whim(state))
        return self._until(deadline, self.searcher.deepen(depth, nodes))

    def _until(self, deadline: float | None, decisions: Iterator[Decision]) -> Iterator[Decision]:
        # The first iteration always finishes, so that the move is never a blind one.
        yield next(decisions)
        if deadline is None:
            yield from decisions
            return
        # Compiled code has no portable clock, but it releases the GIL, so a timer can stop it.
        timer = threading.Timer(deadline - time.perf_counter(), self.searcher.stop)
        timer.start()
        try:
            yield from decisions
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


def _opening_whim(state: State) -> int:
    return _OPENING_WHIM if isinstance(state, BoardState) and state.ply < _OPENING_PLIES else 0


def _last(decisions: Iterator[Decision]) -> Decision:
    return deque(decisions, maxlen=1)[0]
