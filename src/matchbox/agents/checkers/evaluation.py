"""The worth of a checkers position, in hundredths of a man."""

from typing import Any

import numpy as np

from matchbox.agents.search.bits import compiled, count, lowest, without_lowest
from matchbox.agents.search.hooks import Tree
from matchbox.games.checkers import rules
from matchbox.games.checkers.position import bit

_MAN, _KING, _PLAIN_KING = 100, 135, 150
_PIECES = 24
_SAFE_STEP, _RUNAWAY, _DOUBLE_CORNER, _TRADE, _PURSUIT = 3, 18, 12, 250, 4


def _masks(*squares: int) -> tuple[int, int]:
    """Black's squares, and the same squares as White sees them."""
    return sum(bit(at) for at in squares), sum(bit(33 - at) for at in squares)


_BRIDGE = _masks(1, 3)
_BACK_ROW = _masks(1, 2, 3)
_CENTRE = _masks(10, 11, 14, 15, 18, 19)
_RIM = _masks(1, 2, 3, 4, 5, 12, 13, 20, 21, 28, 29, 30, 31, 32)[0]
_DOUBLE_CORNERS = _masks(1, 5, 28, 32)[0]

_SQUARES = [at - at // 9 for at in range(35)]
_ROW = np.array([square // 4 for square in _SQUARES])
_COLUMN = np.array([square % 4 * 2 + 1 - square // 4 % 2 for square in _SQUARES])
_DISTANCE = np.maximum(abs(_ROW[:, None] - _ROW), abs(_COLUMN[:, None] - _COLUMN))
_ROWS_GONE = np.array([_ROW, 7 - _ROW])


def _cone(colour: int, start: int) -> int:
    """The squares from which a piece could get in a man's way before it crowns."""
    ahead = _ROWS_GONE[colour] - _ROWS_GONE[colour, start]
    within = (ahead > 0) & (abs(_COLUMN - _COLUMN[start]) <= ahead + 2)
    return sum(1 << int(at) for at in np.flatnonzero(within)) & rules.BOARD


_CONES = np.array([[_cone(colour, at) for at in range(35)] for colour in (0, 1)])


def evaluate(tree: Tree, ply: int) -> Any:
    node = tree.nodes[ply]
    own, other, kings = node.own, node.other, node.kings
    score = _side(own, other, kings, node.turn) - _side(other, own, kings, node.turn ^ 1)
    # The side with more pieces gains by every even trade.
    score += int(_TRADE * (count(own) - count(other)) / count(own | other))
    fade = 3 * rules.QUIET_PLY_LIMIT
    return int(score * (fade - node.quiet_plies) / fade)


def material(tree: Tree, ply: int) -> Any:
    node = tree.nodes[ply]
    extra_kings = count(node.own & node.kings) - count(node.other & node.kings)
    return _MAN * (count(node.own) - count(node.other)) + (_PLAIN_KING - _MAN) * extra_kings


@compiled
def _side(own: int, other: int, kings: int, colour: int) -> Any:
    men, crowned, lateness = own & ~kings, own & kings, _PIECES - count(own | other)
    score = _MAN * count(men) + _KING * count(crowned) + 8 * count(crowned & ~_RIM)
    score += 4 * count(men & _CENTRE[colour]) + _SAFE_STEP * _safe_steps(own, other, kings, colour)
    if other & ~kings:
        # The back row matters only while there are men to keep from crowning.
        score += 7 * count(men & _BACK_ROW[colour]) + 8 * (men & _BRIDGE[colour] == _BRIDGE[colour])
    while men:
        at = lowest(men)
        men = without_lowest(men)
        score += _ROWS_GONE[colour, at] * max(lateness - 8, 0) // 4
        if not _CONES[colour, at] & other:
            score += _RUNAWAY
    if count(own) < count(other):
        score += _DOUBLE_CORNER * (crowned & _DOUBLE_CORNERS != 0)
    elif count(own) > count(other):
        score += _PURSUIT * _closeness(crowned, other)
    return score


@compiled
def _safe_steps(own: int, other: int, kings: int, colour: int) -> int:
    """Steps that do not land straight in front of an enemy piece."""
    empty = rules.BOARD & ~(own | other)
    steps = 0
    for direction in range(4):
        step = rules.STEPS[direction]
        facing = rules.heading(other, kings, colour ^ 1, direction ^ 2)
        safe = empty & ~rules.behind(facing, step)
        steps += count(rules.heading(own, kings, colour, direction) & rules.behind(safe, step))
    return steps


@compiled
def _closeness(hunters: int, prey: int) -> int:
    total = 0
    while hunters:
        nearest, remaining = 7, prey
        while remaining:
            nearest = min(nearest, _DISTANCE[lowest(hunters), lowest(remaining)])
            remaining = without_lowest(remaining)
        total += 7 - max(nearest, 2)
        hunters = without_lowest(hunters)
    return total
