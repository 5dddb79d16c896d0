"""The arena round the cell that a side has chosen, turned so that it is heading up."""

from matchbox.agents.search.hooks import Array, Tree
from matchbox.games.surround import rules

REACH = 6
"""Cells seen in each direction."""
_SOLID, _RIVAL, _OPEN = 1, 2, 4


def sketch(tree: Tree, ply: int, replies: Array, view: Array) -> None:
    node = tree.nodes[ply]
    y, x = divmod(node.chosen, rules.STRIDE)
    down, across = y - node.heads[0] // rules.STRIDE, x - node.heads[0] % rules.STRIDE
    place = 0
    for ahead in range(REACH, -REACH - 1, -1):
        for right in range(-REACH, REACH + 1):
            row, column = y + ahead * down + right * across, x + ahead * across - right * down
            cell = row * rules.STRIDE + column
            if not (0 <= row < rules.ROWS and 0 <= column < rules.ROWS):
                view[place] = _SOLID
            elif cell == node.heads[1]:
                view[place] = _SOLID | _RIVAL
            else:
                view[place] = _SOLID if rules.is_solid(node.rows, cell) else _OPEN
            place += 1
