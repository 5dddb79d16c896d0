"""Quick games of minimax against itself, played without leaving compiled code."""

from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numba import njit

from matchbox.agents.engines import load_engine
from matchbox.agents.search import hooks, memory, root
from matchbox.agents.search.bits import JIT_OPTIONS, compiled, scramble, shift_down
from matchbox.agents.search.driver import MAX_DEPTH, Searcher
from matchbox.agents.search.hooks import UNKNOWN, Array, Tree
from matchbox.agents.search.lanes import CELLS, WIDTH
from matchbox.games import GAMES

SAMPLE = np.dtype(
    [
        ("cells", "i1", CELLS),
        ("counts", "i1", WIDTH),
        ("phase", "i1"),
        ("flips", "i1", 2),
        ("turn", "i1"),
        ("result", "i1"),  # 1, 0 or -1. This and the scores are for the side to move.
        ("baseline", "i2"),
        ("score", "i2"),
        ("last", "?"),  # Of its game. A game's samples are in order.
    ],
    align=True,
)

_LONGEST_GAME = 400
_DAWDLING_PLIES = 50
_FEWEST_RANDOM_PLIES, _MOST_RANDOM_PLIES = 2, 11
_OVERRUN = 20
"""An iteration is finished once begun, unless it takes this many times the nodes."""
_TABLE_ENTRIES = 1 << 15


class Pace(NamedTuple):
    nodes: int
    """No iteration is begun after so many."""
    resign_at: int


def self_play(game: str, network: Path, pace: Pace, positions: int, rng: Random) -> Array:
    """At least so many calm positions, from whole games."""
    searcher = Searcher(load_engine(game), _TABLE_ENTRIES, network)
    samples, start, filled = np.zeros(positions + _LONGEST_GAME, SAMPLE), GAMES[game].start(None), 0
    while filled < positions:
        searcher.set_up(start, 0, rng)
        arrays = searcher.tree, searcher.searches, searcher.table
        kept, result = _play(*arrays, pace, rng.getrandbits(62), samples[filled:])
        played = samples[filled : filled + kept]
        played["result"], played["last"][-1:] = result * (1 - 2 * played["turn"]), True
        filled += kept
    return samples[:filled]


@njit(nogil=True, **JIT_OPTIONS)
def _play(tree: Tree, searches: Array, table: Array, pace: Pace, luck: int, samples: Array) -> Any:
    """How many samples one game gave, and its result for side 0."""
    search, node = searches[0], tree.nodes[0]
    top: Any = np.int64(0)
    random_plies = _FEWEST_RANDOM_PLIES + luck % (_MOST_RANDOM_PLIES - _FEWEST_RANDOM_PLIES + 1)
    kept = 0
    for ply in range(_LONGEST_GAME):
        sign = 1 - 2 * node.turn
        count = root.list_root_moves(tree, searches)
        if count == 0:
            return kept, sign * hooks.stuck_result(tree, top)
        verdict = hooks.verdict(tree, top, np.bool_(True))
        if verdict != UNKNOWN:
            return kept, sign * np.sign(verdict) * (abs(verdict) >= pace.resign_at)
        if node.quiet_plies >= _DAWDLING_PLIES or memory.repeats(search, top, node.quiet_plies):
            break
        choice = shift_down(scramble(luck + ply), 1) % count if ply < random_plies else 0
        if ply >= random_plies and count > 1:
            score = _think(tree, searches, table, count, pace.nodes)
            # The network is never asked about a position in mid-exchange, so it learns from none.
            if not node.forced and hooks.gain(tree, top, search.moves[0, 0]) <= 0:
                kept += _record(tree, samples[kept], score)
            if abs(score) >= pace.resign_at:
                return kept, sign * np.sign(score)
        hooks.make(tree, top, search.moves[0, choice])
        tree.nodes[0] = tree.nodes[1]
        search.past = search.past + 1 if node.quiet_plies else 0
        search.keys[search.past] = node.key
    return kept, 0


@njit(inline="always", **JIT_OPTIONS)
def _think(tree: Tree, searches: Array, table: Array, count: int, nodes: int) -> Any:
    search, score = searches[0], np.int64(0)
    search.nodes, search.stopped, search.node_limit = 0, False, _OVERRUN * nodes
    search.age = (search.age + 1) % memory.AGES
    for depth in range(1, MAX_DEPTH):
        score = root.iterate(tree, searches, table, count, depth, score)
        if search.nodes >= nodes:
            break
    return score


@compiled
def _record(tree: Tree, sample: Any, score: int) -> Any:
    """Returns whether it is worth keeping, which it is not if the network had no say."""
    node, network = tree.nodes[0], tree.network
    network.decisive = False
    hooks.evaluate(tree, np.int64(0))
    for square in range(CELLS):
        sample.cells[square] = node.cells[square]
    for term in range(WIDTH):
        sample.counts[term] = network.counts[term]
    sample.flips[0], sample.flips[1] = network.flips[0], network.flips[1]
    sample.turn, sample.score = node.turn, score
    sample.phase, sample.baseline = network.phase, network.baseline
    return network.decisive
