"""What a glance at the board says about a quiet chess move, before any has been tried."""

from typing import Any

import numpy as np

from matchbox.agents.chess import attacks, terms
from matchbox.agents.chess.moves import piece_attacks
from matchbox.agents.chess.node import (
    BISHOP,
    KNIGHT,
    PAWN,
    QUEEN,
    ROOK,
    decode,
    king_square,
    occupied,
    piece_on,
)
from matchbox.agents.search.bits import inlined, lowest, without_lowest
from matchbox.agents.search.hooks import Node, Tree

SIGHT = np.dtype([("checks", "i8", 8), ("perils", "i8", 8)])


def glance(tree: Tree, ply: int) -> None:
    """For each kind of piece, the squares where it would check, and where a lesser one takes it."""
    node, sight = tree.nodes[ply], tree.sight
    them = node.turn ^ 1
    king, checks, perils = king_square(node, them), sight.checks, sight.perils
    checks[PAWN] = attacks.PAWN_ATTACKS[them, king]
    for piece in (KNIGHT, BISHOP, ROOK):
        checks[piece] = piece_attacks(piece, king, occupied(node))
    checks[QUEEN] = checks[BISHOP] | checks[ROOK]
    perils[KNIGHT] = perils[BISHOP] = terms.covered_by_pawns(node, them)
    perils[ROOK] = perils[BISHOP] | _cover(node, them, KNIGHT) | _cover(node, them, BISHOP)
    perils[QUEEN] = perils[ROOK] | _cover(node, them, ROOK)


def promise(tree: Tree, ply: int, move: int) -> Any:
    """A check counts, and so does an escape. Walking into a capture counts against."""
    node = tree.nodes[ply]
    origin, target, _ = decode(move)
    piece = piece_on(node, origin)
    checks, perils = tree.sight.checks[piece], tree.sight.perils[piece]
    return (checks >> target & 1) + (perils >> origin & 1) - ((perils & ~checks) >> target & 1)


@inlined
def _cover(node: Node, colour: int, piece: int) -> Any:
    remaining, cover = node.colours[colour] & node.pieces[piece], 0
    while remaining:
        cover |= piece_attacks(piece, lowest(remaining), occupied(node))
        remaining = without_lowest(remaining)
    return cover
