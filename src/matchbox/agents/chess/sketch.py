"""A chess position as planes, from the side that has just moved.

A square has three bytes: that side's pieces, the other side's, and who attacks it.
"""

from typing import Any

from matchbox.agents.chess.node import (
    BISHOP,
    CASTLING,
    KING,
    KNIGHT,
    PAWN,
    ROOK,
    attackers,
    decode,
    occupied,
    piece_on,
)
from matchbox.agents.search.bits import compiled, without_lowest
from matchbox.agents.search.hooks import Array, Node, Tree

_BY_ROOK = 64
_BESIDE_KING = _KING_MAY_GO = 128
"""In the first byte, the squares round the other king. In the second, those that it can reach."""
_BY_PAWN, _BY_MINOR, _BY_ANY, _BY_TWO = 1, 2, 4, 8


def sketch(tree: Tree, ply: int, replies: Array, view: Array) -> None:
    node = tree.nodes[ply]
    mover, blockers = node.turn ^ 1, occupied(node)
    flip = 56 * mover
    for square in range(64):
        cell, aimed = 3 * (square ^ flip), attackers(node, square, blockers)
        for side in range(2):
            pieces = node.colours[mover ^ side]
            if pieces >> square & 1:
                view[cell + side] |= 1 << piece_on(node, square) - 1
            if aimed & pieces & node.pieces[ROOK]:
                view[cell + side] |= _BY_ROOK
            view[cell + 2] |= _pressure(node, aimed & pieces) << 4 * side
        if aimed & node.pieces[KING] & node.colours[node.turn]:
            view[cell] |= _BESIDE_KING
    for reply in replies:
        origin, target, kind = decode(reply)
        if piece_on(node, origin) == KING and kind != CASTLING:
            view[3 * (target ^ flip) + 1] |= _KING_MAY_GO


@compiled
def _pressure(node: Node, aimed: int) -> Any:
    return (
        _BY_PAWN * (aimed & node.pieces[PAWN] != 0)
        + _BY_MINOR * (aimed & (node.pieces[KNIGHT] | node.pieces[BISHOP]) != 0)
        + _BY_ANY * (aimed != 0)
        + _BY_TWO * (without_lowest(aimed) != 0)
    )
