"""The worth of a checkers position, in hundredths of a man, and the ends of games."""

from typing import Any

import numpy as np

from matchbox.agents.checkers import endings
from matchbox.agents.checkers.node import SQUARE_OF
from matchbox.agents.search import network
from matchbox.agents.search.bits import compiled, count, lowest, without_lowest
from matchbox.agents.search.hooks import UNKNOWN, WIN, Node, Tree
from matchbox.games.checkers import rules

_MAN, _KING = 100, 150
_FLIPS = (0, 31)
_FADE = 256
_DRAWN_SHARE = 16
"""In a drawn ending material still counts a little, as the other side may yet go wrong."""

_ENDING_PIECES, _A_STEP = 10, 3
_NEAR_ENOUGH, _FURTHEST = 2, 7
_ROW = SQUARE_OF // 4
_COLUMN = SQUARE_OF % 4 * 2 + 1 - _ROW % 2
_DISTANCE = np.maximum(abs(_ROW[:, None] - _ROW), abs(_COLUMN[:, None] - _COLUMN))


def evaluate(tree: Tree, ply: int) -> Any:
    node = tree.nodes[ply]
    baseline = _lead(node) + _pursuit(node)
    score = network.judge(tree.network, node, _FLIPS, count(node.own | node.other), baseline)
    # A lead fades as the forty-move rule nears, which makes progress worth something.
    return score * (_FADE - node.quiet_plies) // _FADE


def material(tree: Tree, ply: int) -> Any:
    return _lead(tree.nodes[ply])


def verdict(tree: Tree, ply: int, tables: bool) -> Any:
    node = tree.nodes[ply]
    if node.quiet_plies >= rules.QUIET_PLY_LIMIT:
        return 0
    if count(node.own | node.other) > endings.MOST_PIECES or not tables:
        return UNKNOWN
    entry = endings.look_up(tree.endings, node.own, node.other, node.kings, node.turn)
    if entry == endings.DRAWN:
        return int(_lead(node) / _DRAWN_SHARE)
    win = WIN - ply - (entry - 1)
    return -win if entry & 1 else win


def stuck_result(tree: Tree, ply: int) -> int:
    return -1


@compiled
def _lead(node: Node) -> Any:
    extra_kings = count(node.own & node.kings) - count(node.other & node.kings)
    return _MAN * (count(node.own) - count(node.other)) + (_KING - _MAN) * extra_kings


@compiled
def _pursuit(node: Node) -> Any:
    """In an ending the stronger side's kings must close in, which takes too long to be foreseen."""
    sign = np.sign(count(node.own) - count(node.other))
    if not sign or count(node.own | node.other) > _ENDING_PIECES:
        return 0
    hunters, prey = (node.own, node.other) if sign > 0 else (node.other, node.own)
    hunters, steps = hunters & node.kings, 0
    while hunters:
        nearest, remaining = _FURTHEST, prey
        while remaining:
            nearest = min(nearest, _DISTANCE[lowest(hunters), lowest(remaining)])
            remaining = without_lowest(remaining)
        steps += _FURTHEST - max(nearest, _NEAR_ENOUGH)
        hunters = without_lowest(hunters)
    return sign * _A_STEP * steps
