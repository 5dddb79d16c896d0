"""Surround inside the search. A joint turn is two plies.

The searching side chooses first and the other answers knowing that choice, which is minimax's
assumption of the worst reply. Both then move together.
"""

import inspect
from typing import Any

import numpy as np
from numba.extending import register_jitable

from matchbox.agents.search.bits import JIT_OPTIONS, random_keys
from matchbox.agents.search.hooks import NODE_FIELDS, Array, Tree
from matchbox.games.base import Move
from matchbox.games.surround import rules
from matchbox.games.surround.state import WAYS, SurroundState

NODE = np.dtype(
    [
        *NODE_FIELDS,
        ("verdict", "i8"),
        ("heads", "i8", 2),
        ("chosen", "i8"),  # The cell that side 0 has chosen, while side 1 is to choose.
        ("rows", "i8", rules.ROWS),
        ("reach", "i8", (3, rules.ROWS)),  # The evaluation's scratch space.
    ],
    align=True,
)

_CELLS = rules.ROWS * rules.STRIDE
_SOLID_KEYS, _CHOSEN_KEYS = random_keys(7, 2, _CELLS)
_HEAD_KEYS = random_keys(8, 2, _CELLS)

for _, _function in inspect.getmembers(rules, inspect.isfunction):
    register_jitable(**JIT_OPTIONS)(_function)


def load(tree: Tree, state: SurroundState, seat: int) -> list[int]:
    heads = state.heads[seat], state.heads[1 - seat]
    key = np.bitwise_xor.reduce(_SOLID_KEYS[list(state.blocks.union(*state.trails))])
    key ^= _HEAD_KEYS[0, heads[0]] ^ _HEAD_KEYS[1, heads[1]]
    tree.nodes[0] = (key, 0, 0, False, rules.PLAYING, heads, 0, state.rows, 0)
    return []


def move_code(state: SurroundState, move: int) -> Move:
    return WAYS[move % len(WAYS)]


def generate(tree: Tree, ply: int, moves: Array, quiet_too: bool) -> int:
    node, count = tree.nodes[ply], 0
    if quiet_too and node.verdict == rules.PLAYING:
        head = node.heads[node.turn]
        exits = rules.exits(node.rows, head)
        for way in range(4):
            if exits >> way & 1:
                moves[count] = head * 4 + way
                count += 1
    return count


def make(tree: Tree, ply: int, move: int) -> None:
    node, child = tree.nodes[ply], tree.nodes[ply + 1]
    cell = move // 4 + rules.STEPS[move % 4]
    for row in range(rules.ROWS):
        child.rows[row] = node.rows[row]
    child.turn = 1 - node.turn
    if node.turn == 0:
        child.heads[0], child.heads[1], child.chosen = node.heads[0], node.heads[1], cell
        child.key, child.verdict = node.key ^ _CHOSEN_KEYS[cell], rules.PLAYING
    else:
        child.heads[0], child.heads[1] = node.chosen, cell
        child.key = node.key ^ _CHOSEN_KEYS[node.chosen]
        for side in range(2):
            before, after = node.heads[side], child.heads[side]
            rules.fill(child.rows, after)
            child.key ^= _SOLID_KEYS[after] ^ _HEAD_KEYS[side, before] ^ _HEAD_KEYS[side, after]
        child.verdict = rules.verdict(child.rows, node.chosen, cell)
    # No score is taken in mid-turn, or from a finished game.
    child.forced = child.turn == 1 or child.verdict != rules.PLAYING


def stuck_result(tree: Tree, ply: int) -> int:
    """A game ends only after a whole turn, so side 0 is the one to move."""
    verdict = tree.nodes[ply].verdict
    return 0 if verdict == rules.DRAWN else 1 if verdict == rules.FIRST_WINS else -1


def gesture(tree: Tree, ply: int, move: int) -> Any:
    return tree.nodes[ply].turn * len(rules.STEPS) + move % len(rules.STEPS)
