"""Territory: the cells that each side can reach before the other."""

from typing import Any

from matchbox.agents.search.bits import count
from matchbox.agents.search.hooks import Tree
from matchbox.games.surround import rules

_CELL_VALUE = 6
_CONTEMPT = 15
"""Cells that the searching side will give up to avoid a draw, since an early head-on is dull."""


def evaluate(tree: Tree, ply: int) -> Any:
    """Both fronts spread a cell at a time. Cells that they reach together are nobody's."""
    node = tree.nodes[ply]
    first, second, taken = node.reach[0], node.reach[1], node.reach[2]
    for row in range(rules.ROWS):
        first[row], second[row], taken[row] = 0, 0, node.rows[row]
    rules.fill(first, node.heads[0])
    rules.fill(second, node.heads[1])
    lead, spreading = _CONTEMPT, 1
    while spreading:
        spreading = first_above = second_above = 0
        for row in range(1, rules.SIZE + 1):
            a, b, free = first[row], second[row], ~taken[row]
            new_a = (a << 1 | a >> 1 | first_above | first[row + 1]) & free
            new_b = (b << 1 | b >> 1 | second_above | second[row + 1]) & free
            first_above, second_above = a, b
            first[row], second[row] = new_a & ~new_b, new_b & ~new_a
            taken[row] |= new_a | new_b
            spreading |= new_a | new_b
            lead += count(new_a) - count(new_b)
    return _CELL_VALUE * (-lead if node.turn else lead)
