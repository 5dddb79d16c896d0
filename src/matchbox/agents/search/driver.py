"""The Python side of the search: its arrays, iterative deepening and perft."""

from collections.abc import Iterator
from random import Random

import numpy as np

from matchbox.agents.base import Decision
from matchbox.agents.search import alphabeta
from matchbox.agents.search.hooks import Engine
from matchbox.agents.search.memory import (
    DECIDED,
    ENTRY,
    INFINITY,
    MAX_PAST,
    MAX_PLY,
    ODDS,
    SEARCH,
    WIN,
)
from matchbox.games.base import State

MAX_DEPTH = 60
UNLIMITED = 2**62


class Searcher:
    """Searches one position at a time. Only `stop` may be called from another thread."""

    def __init__(self, engine: Engine, table_entries: int) -> None:
        self._engine = engine
        self._tree = engine.tree_class(np.zeros(MAX_PLY + 2, engine.node_type))
        self._searches = np.zeros(1, SEARCH)
        self._search = self._searches[0]
        self._table = np.zeros(1 << (table_entries - 1).bit_length(), ENTRY)

    @property
    def quiet_plies(self) -> int:
        return int(self._tree.nodes[0]["quiet_plies"])

    def forget(self) -> None:
        self._table.view(np.uint8).fill(0)
        self._search["history"] = self._search["killers"] = 0

    def stop(self) -> None:
        self._search["stopped"] = True

    def set_up(
        self,
        state: State,
        seat: int,
        rng: Random,
        *,
        whim: float = 0,
        oversight: float = 0,
        plain: bool = False,
    ) -> None:
        """Load a position. Its moves are shuffled, so that ties fall at random."""
        search = self._search
        self._state = state
        past = self._engine.load(self._tree, state, seat)[-MAX_PAST:]
        search["keys"][: len(past) + 1] = [*past, self._tree.nodes[0]["key"]]
        search["past"] = len(past)
        search["stopped"] = search["nodes"] = search["line_lengths"][0] = 0
        search["plain"] = plain
        search["oversight"] = round(oversight * ODDS)
        search["salt"] = rng.getrandbits(63)
        self.move_count = alphabeta.list_root_moves(self._tree, self._searches)
        chance = np.random.default_rng(rng.getrandbits(63))
        chance.shuffle(search["moves"][0, : self.move_count])
        # Gumbel noise makes the choice a softmax: each `whim` of loss divides the odds by e.
        search["whims"][: self.move_count] = chance.gumbel(0, whim, self.move_count)

    def deepen(self, depth: int, nodes: int = UNLIMITED, first: int = 1) -> Iterator[Decision]:
        """A better decision after each iteration, and at least one however soon it is stopped."""
        self._search["node_limit"] = UNLIMITED
        score = 0
        for reached in range(first, min(depth, MAX_DEPTH) + 1):
            found = alphabeta.search_root(
                self._tree, self._searches, self._table, self.move_count, reached
            )
            stopped = bool(self._search["stopped"])
            score = score if found == -INFINITY else found
            yield self._decision(score, reached - stopped)
            if stopped or WIN - abs(score) <= reached:
                return
            self._search["node_limit"] = nodes

    def perft(self, depth: int) -> Iterator[int]:
        """For each root move in turn, the lines of `depth` plies that begin with it."""
        for move in self._search["moves"][0, : self.move_count].tolist():
            alphabeta.descend(self._tree, 0, move)
            yield (
                alphabeta.count_leaves(self._tree, self._searches, 1, depth - 1) if depth > 1 else 1
            )

    def _decision(self, score: int, depth: int) -> Decision:
        search = self._search
        best = search["moves"][0, 0]
        line = search["lines"][0, : search["line_lengths"][0]]
        moves = line.tolist() if len(line) and line[0] == best else [int(best)]
        codes = tuple(self._engine.move_code(self._state, move) for move in moves)
        end_in = None
        if abs(score) >= DECIDED:
            end_in = (WIN - abs(score) + 1) // 2 * (1 if score > 0 else -1)
        return Decision(codes[0], score, codes, depth, int(search["nodes"]), end_in)
