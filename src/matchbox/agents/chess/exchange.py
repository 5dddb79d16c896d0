"""What a chess capture wins once both sides have finished trading on its square."""

from typing import Any

import numpy as np

from matchbox.agents.chess.node import (
    CASTLING,
    EN_PASSANT,
    KING,
    PAWN,
    QUEEN,
    attackers,
    decode,
    occupied,
    piece_on,
)
from matchbox.agents.search.bits import compiled, lowest
from matchbox.agents.search.hooks import Node, Tree

WORTH = np.array([0, 100, 300, 300, 500, 900, 10_000])


def gain(tree: Tree, ply: int, move: int) -> Any:
    """The biggest victim first, taken by the smallest piece, unless the trade loses."""
    node = tree.nodes[ply]
    origin, target, kind = decode(move)
    if kind == CASTLING:
        return 0
    won = WORTH[PAWN] if kind == EN_PASSANT else WORTH[piece_on(node, target)]
    if kind == QUEEN:
        won += WORTH[QUEEN] - WORTH[PAWN]
    if won == 0:
        return 0
    risked = WORTH[piece_on(node, origin)]
    if risked > won:
        net = won - _recapture(node, target, occupied(node) ^ 1 << origin, node.turn ^ 1, risked)
        if net < 0:
            return net
    return won - piece_on(node, origin)


def hazard(tree: Tree, ply: int, move: int) -> Any:
    node = tree.nodes[ply]
    origin, target, _ = decode(move)
    piece = piece_on(node, origin)
    if piece == KING:
        return 0
    return _recapture(node, target, occupied(node) ^ 1 << origin, node.turn ^ 1, WORTH[piece])


@compiled
def _recapture(node: Node, square: int, remaining: int, colour: int, prize: int) -> Any:
    """What `colour` gets by taking `prize` with its cheapest piece, or 0 by declining."""
    takers = attackers(node, square, remaining) & remaining & node.colours[colour]
    if not takers:
        return 0
    piece = PAWN
    while not takers & node.pieces[piece]:
        piece += 1
    remaining ^= 1 << lowest(takers & node.pieces[piece])
    return max(0, prize - _recapture(node, square, remaining, colour ^ 1, WORTH[piece]))
