"""A checkers position inside the search. The moves are the referee's own functions, compiled."""

import inspect
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np
from numba.extending import overload, register_jitable

from matchbox.agents.search.bits import (
    JIT_OPTIONS,
    compiled,
    copy_record,
    lowest,
    random_keys,
    without_lowest,
)
from matchbox.agents.search.hooks import NODE_FIELDS, Array, Node, Tree
from matchbox.agents.search.lanes import CELLS
from matchbox.agents.search.network import SECOND_SIDE
from matchbox.games.base import Move
from matchbox.games.checkers import position, rules
from matchbox.games.checkers.state import CheckersState

NODE = np.dtype(
    [*NODE_FIELDS, ("own", "i8"), ("other", "i8"), ("kings", "i8"), ("cells", "i1", CELLS)],
    align=True,
)
SQUARE_OF = np.array([bit - bit // 9 for bit in range(35)])
"""By bit, counted from 0. A square's cell has the same number."""

_MAN, _KING = 1, 2
_PIECE_KEYS = random_keys(5, 2 * SECOND_SIDE, CELLS)
_PIECE_KEYS[0] = 0
_TURN_KEY = int(random_keys(6, 1)[0])


@overload(rules.lowest_bit, jit_options=JIT_OPTIONS, strict=False)
def _lowest_bit(mask: Any) -> Any:
    return lambda mask: lowest(mask)


for _, _function in inspect.getmembers(rules, inspect.isfunction):
    if _function is not rules.lowest_bit:
        register_jitable(**JIT_OPTIONS)(_function)


def load(tree: Tree, state: CheckersState, seat: int) -> list[int]:
    *past, now = state.history
    forced, cells = bool(rules.jumpers(*now)), [0] * CELLS
    for square, cell in _pieces(now):
        cells[square] = cell
    tree.nodes[0] = (_key(now), now.turn, len(past), forced, now.own, now.other, now.kings, cells)
    return [_key(earlier) for earlier in past]


def _pieces(now: position.Position) -> Iterator[tuple[int, int]]:
    """Each one's square and cell."""
    for side, pieces in ((now.turn, now.own), (1 - now.turn, now.other)):
        while pieces:
            bit = rules.lowest_bit(pieces)
            yield (
                SQUARE_OF.item(bit),
                SECOND_SIDE * side + (_KING if now.kings >> bit & 1 else _MAN),
            )
            pieces ^= 1 << bit


@lru_cache(4 * rules.QUIET_PLY_LIMIT)
def _key(now: position.Position) -> int:
    """From scratch, the hash that `make` keeps up to date. Each move asks again about the past."""
    key = _TURN_KEY * now.turn
    for square, cell in _pieces(now):
        key ^= _PIECE_KEYS.item(cell, square)
    return key


def move_code(state: CheckersState, move: int) -> Move:
    return position.move_code(move)


def generate(tree: Tree, ply: int, moves: Array, quiet_too: bool) -> int:
    node = tree.nodes[ply]
    if not (quiet_too or node.forced):
        return 0
    return rules.generate(node.own, node.other, node.kings, node.turn, moves)


@compiled
def _put(node: Node, bit: int, cell: Any) -> None:
    square = SQUARE_OF[bit]
    node.key ^= _PIECE_KEYS[node.cells[square], square] ^ _PIECE_KEYS[cell, square]
    node.cells[square] = cell


def make(tree: Tree, ply: int, move: int) -> None:
    copy_record(tree.nodes[ply + 1], tree.nodes[ply])
    node, child = tree.nodes[ply], tree.nodes[ply + 1]
    own, other, kings = rules.play(node.own, node.other, node.kings, node.turn, move)
    turn = node.turn ^ 1
    child.own, child.other, child.kings, child.turn = own, other, kings, turn
    child.key ^= _TURN_KEY
    child.quiet_plies = node.quiet_plies + 1 if rules.is_quiet(node.kings, move) else 0
    # A side with nothing left counts as forced, so that quiescence sees that it has lost.
    child.forced = own == 0 or rules.jumpers(own, other, kings, turn) != 0

    vacated, end = node.other ^ own | 1 << rules.origin(move), rules.destination(move)
    while vacated:
        _put(child, lowest(vacated), np.int64(0))
        vacated = without_lowest(vacated)
    _put(child, end, SECOND_SIDE * node.turn + _MAN + (kings >> end & 1))


def gain(tree: Tree, ply: int, move: int) -> Any:
    return rules.jump_count(move)


def gesture(tree: Tree, ply: int, move: int) -> Any:
    """The side, the square reached, and whether from the left or right and forwards or back."""
    start, end = rules.origin(move), rules.destination(move)
    return ((tree.nodes[ply].turn * 2 + (end > start)) * 2 + ((end ^ start) & 1)) * CELLS + end
