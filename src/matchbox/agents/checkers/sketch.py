"""A checkers position as planes, from the side that has just moved."""

from typing import Any

from matchbox.agents.checkers.node import SQUARE_OF
from matchbox.agents.search.bits import compiled, lowest, without_lowest
from matchbox.agents.search.hooks import Array, Tree
from matchbox.games.checkers import rules

_CELLS = 2 * SQUARE_OF + 1 - SQUARE_OF // 4 % 2
"""Where each bit is on the eight by eight board, with Black's side first."""


def sketch(tree: Tree, ply: int, replies: Array, view: Array) -> None:
    """Men and kings; what can be taken, by what and landing where; and the mover's own threats."""
    node = tree.nodes[ply]
    own, other, kings, mover = node.other, node.own, node.kings, node.turn ^ 1
    victims = takers = landings = 0
    for reply in replies:
        victims |= rules.captured(reply)
        takers |= (rules.jump_count(reply) > 0) << rules.origin(reply)
        landings |= (rules.jump_count(reply) > 0) << rules.destination(reply)
    threats = rules.jumpers(own, other, kings, mover)
    pieces = own & ~kings, own & kings, other & ~kings, other & kings
    for plane, mask in enumerate((*pieces, victims, takers, landings, threats)):
        _paint(view, mover, mask, 1 << plane)


@compiled
def _paint(view: Array, mover: int, mask: Any, plane: int) -> None:
    while mask:
        view[_CELLS[lowest(mask)] ^ 63 * mover] |= plane
        mask = without_lowest(mask)
