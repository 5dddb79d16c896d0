"""Planes of the position that each legal move leads to, which is all that a learner sees of it."""

from typing import Any, NamedTuple

import numpy as np
from numba import njit

from matchbox.agents.search import hooks
from matchbox.agents.search.bits import JIT_OPTIONS, bar
from matchbox.agents.search.hooks import MAX_MOVES, Array, Engine, Tree
from matchbox.games.base import Move, State

DIALS = 4
REPLIES, FORCED, REPEATS, CLOCK = range(DIALS)
"""The last bytes of a view. Each is a bar, and the clock's is never empty."""
_PLIES_A_NOTCH = 12


class Sketches(NamedTuple):
    engine: Engine
    state: State
    moves: Array
    views: Array
    material: int
    """The mover's lead, before any move."""

    def move(self, option: int) -> Move:
        return self.engine.move_code(self.state, int(self.moves[option]))


class Sketcher:
    def __init__(self, engine: Engine, view_size: int) -> None:
        self._engine = engine
        self._tree = engine.plant(2, None)
        self._moves = np.zeros((2, MAX_MOVES), np.int64)
        self._views = np.zeros((MAX_MOVES, view_size), np.uint8)

    def sketch(self, state: State, seat: int) -> Sketches:
        past = np.array(self._engine.load(self._tree, state, seat), np.int64)
        count, material = sketch_moves(self._tree, past, self._moves, self._views)
        moves, views = self._moves[0, :count].copy(), self._views[:count].copy()
        return Sketches(self._engine, state, moves, views, material)


@njit(nogil=True, **JIT_OPTIONS)
def sketch_moves(tree: Tree, past: Array, moves: Array, views: Array) -> Any:
    root, after = np.int64(0), np.int64(1)
    count = hooks.generate(tree, root, moves[0], np.bool_(True))
    for option in range(count):
        view, node = views[option], tree.nodes[after]
        for place in range(len(view)):
            view[place] = 0
        hooks.make(tree, root, moves[0, option])
        replies = hooks.generate(tree, after, moves[1], np.bool_(True))
        hooks.sketch(tree, after, moves[1, :replies], view)
        repeats = 0
        for key in past:
            repeats += key == node.key
        dials = view[len(view) - DIALS :]
        dials[REPLIES] = bar(min(replies, 3 + replies // 6))
        dials[FORCED] = bar(8 * node.forced)
        dials[REPEATS] = bar(4 * repeats)
        dials[CLOCK] = bar(1 + node.quiet_plies // _PLIES_A_NOTCH)
    return count, hooks.material(tree, root)
