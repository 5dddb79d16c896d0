"""The Python side of the search: its arrays, iterative deepening and perft."""

from collections.abc import Collection, Iterator
from pathlib import Path
from random import Random

import numpy as np

from matchbox.agents.base import Decision
from matchbox.agents.search import root
from matchbox.agents.search.bits import aligned_zeros
from matchbox.agents.search.hooks import DECIDED, WIN, Engine
from matchbox.agents.search.memory import AGES, MAX_PAST, MAX_PLY, NO_MOVE, ODDS, SEARCH
from matchbox.agents.search.transpositions import ENTRY
from matchbox.games.base import Move, State

MAX_DEPTH = 60
UNLIMITED = 2**62
_SAMPLED_ENTRIES = 1000


class Searcher:
    """Searches one position at a time. Only `stop` may be called from another thread."""

    def __init__(self, engine: Engine, table_entries: int, network: Path | None = None) -> None:
        self._engine = engine
        self.tree = engine.plant(MAX_PLY + 2, network or engine.network)
        self.searches = np.zeros(1, SEARCH)
        self.table = aligned_zeros(1 << (table_entries - 1).bit_length(), ENTRY)
        self._search = self.searches[0]
        self._search["barred"] = NO_MOVE
        for name, setting in engine.style._asdict().items():
            self._search[name] = setting

    @property
    def quiet_plies(self) -> int:
        return int(self.tree.nodes[0]["quiet_plies"])

    @property
    def best_effort(self) -> int:
        """The nodes that the last iteration spent on its best move."""
        return int(self._search["best_effort"])

    @property
    def fullness(self) -> float:
        """About what share of the table this decision has written."""
        sample = self.table[:_SAMPLED_ENTRIES]
        return np.count_nonzero(sample["bound"][sample["age"] == self._search["age"]]) / len(sample)

    def forget(self) -> None:
        self.table.view(np.uint8).fill(0)
        for learned in ("history", "sequels", "corrections", "killers", "age"):
            self._search[learned] = 0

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
        tables: bool = True,
        among: Collection[Move] = (),
    ) -> None:
        """Load a position. Its moves, or those `among` some, are shuffled to break ties."""
        search = self._search
        self._state = state
        past = self._engine.load(self.tree, state, seat)[-MAX_PAST:]
        search["keys"][: len(past) + 1] = [*past, self.tree.nodes[0]["key"]]
        search["past"] = len(past)
        search["stopped"] = search["nodes"] = search["line_lengths"][0] = 0
        search["age"] = (search["age"] + 1) % AGES
        search["plain"], search["tables"] = plain, tables and not plain
        search["oversight"] = round(oversight * ODDS)
        search["salt"] = rng.getrandbits(63)
        moves = search["moves"][0]
        self.move_count = root.list_root_moves(self.tree, self.searches)
        if among:
            kept = [move for move in moves[: self.move_count].tolist() if self._code(move) in among]
            moves[: len(kept)], self.move_count = kept, len(kept)
        chance = np.random.default_rng(rng.getrandbits(63))
        chance.shuffle(moves[: self.move_count])
        search["whimsical"] = whim > 0
        # Gumbel noise makes the choice a softmax: each `whim` of loss divides the odds by e.
        search["whims"][: self.move_count] = chance.gumbel(0, whim, self.move_count)

    def deepen(self, depth: int, nodes: int = UNLIMITED, first: int = 1) -> Iterator[Decision]:
        """A better decision after each iteration, and at least one however soon it is stopped."""
        self._search["node_limit"] = UNLIMITED
        score = 0
        for reached in range(first, min(depth, MAX_DEPTH) + 1):
            score = root.iterate(
                self.tree, self.searches, self.table, self.move_count, reached, score
            )
            stopped = bool(self._search["stopped"])
            yield self._decision(score, reached - stopped)
            if stopped or WIN - abs(score) <= reached:
                return
            self._search["node_limit"] = nodes

    def perft(self, depth: int) -> Iterator[int]:
        """For each root move in turn, the lines of `depth` plies that begin with it."""
        for move in self._search["moves"][0, : self.move_count].tolist():
            yield root.count_leaves(self.tree, self.searches, 0, move, depth)

    def _code(self, move: int) -> Move:
        return self._engine.move_code(self._state, move)

    def _decision(self, score: int, depth: int) -> Decision:
        search = self._search
        best = search["moves"][0, 0]
        line = search["lines"][0, : search["line_lengths"][0]]
        moves = line.tolist() if len(line) and line[0] == best else [int(best)]
        codes = tuple(map(self._code, moves))
        end_in = None
        if abs(score) >= DECIDED:
            end_in = (WIN - abs(score) + 1) // 2 * (1 if score > 0 else -1)
        return Decision(codes[0], score, codes, depth, int(search["nodes"]), end_in)
