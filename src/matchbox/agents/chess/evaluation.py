"""The worth of a chess position, in hundredths of a pawn, and the ends of games."""

from typing import Any

import numpy as np

from matchbox.agents.chess import attacks, terms
from matchbox.agents.chess.attacks import LIGHT_SQUARES
from matchbox.agents.chess.exchange import WORTH
from matchbox.agents.chess.node import (
    BISHOP,
    BLACK,
    KING,
    KNIGHT,
    PAWN,
    QUEEN,
    ROOK,
    WHITE,
    king_square,
    occupied,
)
from matchbox.agents.search import network
from matchbox.agents.search.bits import compiled, count, inlined, without_lowest
from matchbox.agents.search.hooks import UNKNOWN, Node, Tree

_FIFTY_MOVES = 100
_FADE = 256
_FRUITLESS_SHARE, _OPPOSITE_SHARE = 8, 3
_OTHER_SEAT, _MIRROR, _KINGSIDE = 56, 7, 4
_MIXER = 0x2545F4914F6CDD1D

_MATING_BONUS = 1500
"""A forced mate must outscore what the network makes of the position one capture earlier."""
_A_STEP = 20
_FROM_CENTRE = np.array([abs(at % 8 - 3.5) + abs(at // 8 - 3.5) - 1 for at in range(64)], np.int64)
_FROM_LIGHT_DIAGONAL = np.array([abs(at % 8 + at // 8 - 7) for at in range(64)])


def evaluate(tree: Tree, ply: int) -> Any:
    node = tree.nodes[ply]
    for hunter in range(2):
        if not without_lowest(node.colours[hunter ^ 1]) and _can_force_mate(node, hunter):
            return _hunt(node, hunter) * (1 if hunter == node.turn else -1)

    pieces = node.pieces
    phase = count(pieces[KNIGHT] | pieces[BISHOP]) + 2 * count(pieces[ROOK])
    network.clear_counts(tree.network, phase + 4 * count(pieces[QUEEN]))
    terms.survey(node, tree.network.counts)
    flips = _flip(node, WHITE), _flip(node, BLACK) ^ _OTHER_SEAT
    score = network.judge(tree.network, node, flips, count(occupied(node)), _lead(node))
    score += network.weigh_counts(tree.network)
    if _is_fruitless(node, node.turn ^ (score < 0)):
        tree.network.decisive = False
        return score // _FRUITLESS_SHARE
    # With only bishops, on opposite shades, even two pawns more seldom win.
    if phase == 2 and not pieces[QUEEN] and terms.has_opposite_bishops(node):
        tree.network.decisive = False
        score = int(score / _OPPOSITE_SHARE)
    # A lead fades as the fifty-move rule nears, which makes progress worth something.
    return score * (_FADE - min(node.quiet_plies, _FIFTY_MOVES)) // _FADE


def material(tree: Tree, ply: int) -> Any:
    return _lead(tree.nodes[ply])


def patterns(tree: Tree, ply: int) -> Any:
    """The pawns, and each side's other pieces."""
    node = tree.nodes[ply]
    pawns, white, black = node.pieces[PAWN], node.colours[WHITE], node.colours[BLACK]
    return (pawns & white) * _MIXER ^ pawns, white & ~pawns, black & ~pawns


def verdict(tree: Tree, ply: int, tables: bool) -> Any:
    node = tree.nodes[ply]
    # A check on the last ply may be mate, so that is looked at one ply later.
    drawn = node.quiet_plies >= _FIFTY_MOVES + node.forced or _is_dead(node)
    return 0 if drawn else UNKNOWN


def stuck_result(tree: Tree, ply: int) -> Any:
    return -tree.nodes[ply].forced


@inlined
def _army(node: Node, squares: int) -> int:
    total = 0
    for piece in range(PAWN, KING):
        total += WORTH[piece] * count(node.pieces[piece] & squares)
    return total


@inlined
def _lead(node: Node) -> int:
    return _army(node, node.colours[node.turn]) - _army(node, node.colours[node.turn ^ 1])


@inlined
def _flip(node: Node, colour: int) -> int:
    """Each side sees its own king on the queenside, which halves what there is to learn."""
    return _MIRROR if king_square(node, colour) & _KINGSIDE else 0


@inlined
def _on_both_shades(squares: int) -> bool:
    return squares & LIGHT_SQUARES != 0 and squares & ~LIGHT_SQUARES != 0


@compiled
def _can_force_mate(node: Node, colour: int) -> Any:
    own, pieces = node.colours[colour], node.pieces
    bishops = own & pieces[BISHOP]
    with_knight = bishops != 0 and own & pieces[KNIGHT] != 0
    return own & (pieces[ROOK] | pieces[QUEEN]) != 0 or with_knight or _on_both_shades(bishops)


@compiled
def _hunt(node: Node, hunter: int) -> Any:
    """Self-play stops short of a bare king, so the network is no guide to cornering one."""
    own, prey, pieces = node.colours[hunter], king_square(node, hunter ^ 1), node.pieces
    steps = _FROM_CENTRE[prey] + 7 - attacks.distance(king_square(node, hunter), prey)
    if not (pieces[ROOK] | pieces[QUEEN] or _on_both_shades(pieces[BISHOP])):
        # Bishop and knight mate only in a corner of the bishop's shade.
        steps += 3 * _FROM_LIGHT_DIAGONAL[prey ^ _MIRROR * (pieces[BISHOP] & LIGHT_SQUARES != 0)]
    return _MATING_BONUS + _army(node, own) + _A_STEP * steps


@inlined
def _is_fruitless(node: Node, leader: int) -> Any:
    """With no pawn, a minor piece more or two knights cannot win."""
    ours, theirs = node.colours[leader], node.colours[leader ^ 1]
    if ours & node.pieces[PAWN]:
        return False
    edge = _army(node, ours) - _army(node, theirs & ~node.pieces[PAWN])
    only_knights = not ours & ~(node.pieces[KNIGHT] | node.pieces[KING])
    return edge <= WORTH[BISHOP] or (only_knights and edge <= 2 * WORTH[KNIGHT])


@inlined
def _is_dead(node: Node) -> Any:
    pieces = node.pieces
    if pieces[PAWN] | pieces[ROOK] | pieces[QUEEN]:
        return False
    if pieces[KNIGHT]:
        return count(pieces[KNIGHT] | pieces[BISHOP]) == 1
    return not _on_both_shades(pieces[BISHOP])
