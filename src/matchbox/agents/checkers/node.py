"""A checkers position inside the search. The moves are the referee's own functions, compiled."""

import inspect
from typing import Any

import numpy as np
from numba.extending import overload, register_jitable

from matchbox.agents.search.bits import JIT_OPTIONS, lowest, random_keys
from matchbox.agents.search.hooks import NODE_FIELDS, Array, Tree
from matchbox.games.base import Move
from matchbox.games.checkers import position, rules
from matchbox.games.checkers.state import CheckersState

NODE = np.dtype([*NODE_FIELDS, ("own", "i8"), ("other", "i8"), ("kings", "i8")], align=True)

_BYTE_KEYS = random_keys(5, 3, 4, 256)
_TURN_KEY = int(random_keys(6, 1)[0])


@overload(rules.lowest_bit, jit_options=JIT_OPTIONS, strict=False)
def _lowest_bit(mask: Any) -> Any:
    return lambda mask: lowest(mask)


for _, _function in inspect.getmembers(rules, inspect.isfunction):
    if _function is not rules.lowest_bit:
        register_jitable(**JIT_OPTIONS)(_function)


@register_jitable(**JIT_OPTIONS)
def _key(own: int, other: int, kings: int, turn: int) -> Any:
    key = _TURN_KEY * turn
    for group in range(4):
        start = 9 * group
        key ^= _BYTE_KEYS[0, group, own >> start & 255] ^ _BYTE_KEYS[1, group, other >> start & 255]
        key ^= _BYTE_KEYS[2, group, kings >> start & 255]
    return key


def load(tree: Tree, state: CheckersState, seat: int) -> list[int]:
    *past, now = state.history
    forced = bool(rules.jumpers(*now))
    tree.nodes[0] = (_key(*now), now.turn, len(past), forced, now.own, now.other, now.kings)
    return [_key(*earlier) for earlier in past]


def move_code(state: CheckersState, move: int) -> Move:
    return position.move_code(move)


def generate(tree: Tree, ply: int, moves: Array, quiet_too: bool) -> int:
    node = tree.nodes[ply]
    if not (quiet_too or node.forced):
        return 0
    return rules.generate(node.own, node.other, node.kings, node.turn, moves)


def make(tree: Tree, ply: int, move: int) -> None:
    node, child = tree.nodes[ply], tree.nodes[ply + 1]
    own, other, kings = rules.play(node.own, node.other, node.kings, node.turn, move)
    turn = node.turn ^ 1
    child.own, child.other, child.kings, child.turn = own, other, kings, turn
    child.key = _key(own, other, kings, turn)
    child.quiet_plies = node.quiet_plies + 1 if rules.is_quiet(node.kings, move) else 0
    # A side with nothing left counts as forced, so that quiescence sees that it has lost.
    child.forced = own == 0 or rules.jumpers(own, other, kings, turn) != 0


def make_pass(tree: Tree, ply: int) -> bool:
    """Running out of safe moves is how checkers is lost, so passing proves nothing."""
    return False


def gain(tree: Tree, ply: int, move: int) -> Any:
    return rules.jump_count(move)


def is_drawn(tree: Tree, ply: int) -> Any:
    return tree.nodes[ply].quiet_plies >= rules.QUIET_PLY_LIMIT


def stuck_result(tree: Tree, ply: int) -> int:
    return -1
