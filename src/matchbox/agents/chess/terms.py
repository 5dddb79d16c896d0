"""Counts of what a small network is slow to learn from squares alone: reach, threats and pawns.

Each is the mover's less the other side's. Their weights are fitted along with the network.
"""

from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from matchbox.agents.chess import attacks
from matchbox.agents.chess.attacks import LIGHT_SQUARES, forward, sideways
from matchbox.agents.chess.moves import piece_attacks
from matchbox.agents.chess.node import (
    BISHOP,
    KING,
    KNIGHT,
    PAWN,
    QUEEN,
    ROOK,
    king_square,
    occupied,
)
from matchbox.agents.search.bits import count, inlined, lowest, signed, without_lowest
from matchbox.agents.search.hooks import Array, Node

_DANGERS = 16
# Terms with a place for each kind of piece, number of squares, rank or degree of danger.
_MEN, _REACH, _PASSED, _FREE_PASSED, _SIEGE, _SAFE_CHECK, _DANGER, _SINGLES = accumulate(
    (5, 52, 6, 6, 4, 4, _DANGERS), initial=0
)
(
    _SUPPORTED,
    _ABREAST,
    _LINKED_ACROSS,  # Supported or abreast, in the other half.
    _ISOLATED,
    _DOUBLED,
    _WEAK_AND_OPEN,  # No pawn can come to guard it, and none stands in front of it.
    _ESCORT,  # With the next, a king's distance from a passed pawn's path.
    _PURSUER,
    _UNSTOPPABLE,
    _BISHOP_PAIR,
    _OWN_SHADE,  # Pawns on the squares of their own bishop.
    _OPPOSITE_BISHOPS,  # The lead in pawns, where there are such.
    _HALF_OPEN,
    _OPEN,
    _OUTPOST,
    _SCREENED,  # A minor piece just behind a pawn.
    _PAWN_THREAT,
    _PUSH_THREAT,
    _MINOR_ON_MINOR,
    _MINOR_ON_MAJOR,
    _ROOK_ON_QUEEN,
    _HANGING,
    _HANGING_PAWN,
    _SHELTER,
    _FAR_SHELTER,
    _BARE_FILES,  # Beside a king, with no pawn of its own.
    _HOLES,  # Attacked squares beside a king that only it or its queen defends.
    _MOVERS_THREATS,
    _SPACE,
) = range(_SINGLES, _SINGLES + 29)

_FIRST_REACH = _REACH + np.array([0, 0, 0, 9, 23, 38])
"""By piece. A queen's squares are counted in twos."""
_FAR_HALVES = (signed(0xFFFFFFFF << 32), 0xFFFFFFFF)
_MIDDLE_RANKS, _CENTRE_FILES = 0x0000FFFFFFFF0000, 0x3C3C3C3C3C3C3C3C


class _Cover(NamedTuple):
    """The squares that one side attacks, by kind of piece."""

    pawns: int
    knights: int
    bishops: int
    rooks: int
    queens: int
    every: int
    siege: int
    """How many attacks its pieces make round the other king."""


@inlined
def survey(node: Node, counts: Array) -> None:
    """Add to `counts`, which are zero."""
    us, them = node.turn & 1, ~node.turn & 1
    ours, theirs = _pieces(node, us, counts), _pieces(node, them, counts)
    for colour, own, other in ((us, ours, theirs), (them, theirs, ours)):
        _pawns(node, colour, own, other, counts)
        _threats(node, colour, own, other, counts)
        _attack_on_king(node, colour, own, other, counts)
    if has_opposite_bishops(node):
        pawns = node.pieces[PAWN]
        counts[_OPPOSITE_BISHOPS] = 2 * count(pawns & node.colours[us]) - count(pawns)


@inlined
def has_opposite_bishops(node: Node) -> Any:
    bishops = node.pieces[BISHOP]
    one_each = count(bishops & LIGHT_SQUARES) == count(bishops & node.colours[0]) == 1
    return one_each and count(bishops) == 2


@inlined
def _sign(node: Node, colour: int) -> Any:
    return 1 - 2 * (colour ^ node.turn)


@inlined
def covered_by_pawns(node: Node, colour: int) -> Any:
    return attacks.pawn_cover(node.pieces[PAWN] & node.colours[colour], colour)


@inlined
def _king_zone(node: Node, colour: int) -> Any:
    ring = attacks.KING_ATTACKS[king_square(node, colour)]
    return ring | forward(ring, colour)


@inlined
def _pieces(node: Node, colour: int, counts: Array) -> _Cover:
    own, sign, pawns = node.colours[colour], _sign(node, colour), node.pieces[PAWN]
    roam = ~(own & (pawns | node.pieces[KING]) | covered_by_pawns(node, colour ^ 1))
    zone = _king_zone(node, colour ^ 1)
    knights, first = _officers(node, colour, KNIGHT, roam, zone, counts)
    bishops, second = _officers(node, colour, BISHOP, roam, zone, counts)
    rooks, third = _officers(node, colour, ROOK, roam, zone, counts)
    queens, fourth = _officers(node, colour, QUEEN, roam, zone, counts)

    own_bishops, own_rooks = own & node.pieces[BISHOP], own & node.pieces[ROOK]
    light, dark = own_bishops & LIGHT_SQUARES != 0, own_bishops & ~LIGHT_SQUARES != 0
    counts[_BISHOP_PAIR] += sign * (light & dark)
    counts[_OWN_SHADE] += sign * count(
        own & pawns & (LIGHT_SQUARES * light | ~LIGHT_SQUARES * dark)
    )
    counts[_HALF_OPEN] += sign * count(own_rooks & ~attacks.files(own & pawns))
    counts[_OPEN] += sign * count(own_rooks & ~attacks.files(pawns))
    counts[_SCREENED] += sign * count(forward(own & _minors(node), colour) & pawns)

    by_pawns = covered_by_pawns(node, colour)
    every = by_pawns | knights | bishops | rooks | queens
    every |= attacks.KING_ATTACKS[king_square(node, colour)]
    return _Cover(by_pawns, knights, bishops, rooks, queens, every, first + second + third + fourth)


@inlined
def _officers(node: Node, colour: int, piece: int, roam: int, zone: int, counts: Array) -> Any:
    """What the pieces of one kind attack, and how many of those attacks are in `zone`."""
    remaining, sign = node.colours[colour] & node.pieces[piece], _sign(node, colour)
    counts[_MEN + piece - PAWN] += sign * count(remaining)
    cover = siege = 0
    while remaining:
        reach = piece_attacks(piece, lowest(remaining), occupied(node))
        remaining = without_lowest(remaining)
        counts[_FIRST_REACH[piece] + (count(reach & roam) >> (piece == QUEEN))] += sign
        cover |= reach
        siege += count(reach & zone)
    counts[_SIEGE + piece - KNIGHT] += sign * siege
    return cover, siege


@inlined
def _minors(node: Node) -> Any:
    return node.pieces[KNIGHT] | node.pieces[BISHOP]


@inlined
def _pawns(node: Node, colour: int, own: _Cover, other: _Cover, counts: Array) -> None:
    ours, sign = node.pieces[PAWN] & node.colours[colour], _sign(node, colour)
    theirs = node.pieces[PAWN] ^ ours
    opposed = attacks.ahead(theirs, colour ^ 1)
    doubled = ours & attacks.ahead(ours, colour ^ 1)
    unguardable = ours & ~sideways(ours | attacks.ahead(ours, colour))
    counts[_MEN] += sign * count(ours)
    counts[_SUPPORTED] += sign * count(ours & own.pawns)
    counts[_ABREAST] += sign * count(ours & sideways(ours))
    counts[_LINKED_ACROSS] += sign * count(
        ours & (own.pawns | sideways(ours)) & _FAR_HALVES[colour]
    )
    counts[_ISOLATED] += sign * count(ours & ~sideways(attacks.files(ours)))
    counts[_DOUBLED] += sign * count(doubled)
    counts[_WEAK_AND_OPEN] += sign * count(unguardable & ~opposed)
    outposts = own.pawns & ~sideways(opposed) & _MIDDLE_RANKS
    counts[_OUTPOST] += sign * count(outposts & node.colours[colour] & _minors(node))
    counts[_SPACE] += sign * count(own.every & ~other.every & _MIDDLE_RANKS & _CENTRE_FILES)

    passers = ours & ~(doubled | opposed | sideways(opposed))
    while passers:
        _passer(node, colour, lowest(passers), occupied(node) | other.every & ~own.every, counts)
        passers = without_lowest(passers)


@inlined
def _passer(node: Node, colour: int, square: int, barred: int, counts: Array) -> None:
    sign, steps = _sign(node, colour), ((square ^ 56 * colour) >> 3) - 1
    stop, goal = square + 8 - 16 * colour, square & 7 | 56 * (colour ^ 1)
    pursuer, urgency = king_square(node, colour ^ 1), max(steps - 1, 0)
    counts[_PASSED + steps] += sign
    counts[_FREE_PASSED + steps] += sign * (~barred >> stop & 1)
    counts[_ESCORT] += sign * urgency * (attacks.distance(stop, king_square(node, colour)) - 3)
    counts[_PURSUER] += sign * urgency * (attacks.distance(stop, pursuer) - 3)
    if not node.colours[colour ^ 1] & ~(node.pieces[PAWN] | node.pieces[KING]):
        chase = attacks.distance(goal, pursuer) - (node.turn != colour)
        counts[_UNSTOPPABLE] += sign * (chase > min(6 - steps, 5))


@inlined
def _threats(node: Node, colour: int, own: _Cover, other: _Cover, counts: Array) -> None:
    sign, pieces, targets = _sign(node, colour), node.pieces, node.colours[colour ^ 1]
    officers = targets & ~(pieces[PAWN] | pieces[KING])
    by_minors, loose = (own.knights | own.bishops) & officers, own.every & ~other.every
    pushes = forward(pieces[PAWN] & node.colours[colour], colour) & ~(occupied(node) | other.pawns)
    on_majors, on_queens = by_minors & ~_minors(node), own.rooks & targets & pieces[QUEEN]
    counts[_PAWN_THREAT] += sign * count(own.pawns & officers)
    counts[_PUSH_THREAT] += sign * count(attacks.pawn_cover(pushes, colour) & officers)
    counts[_MINOR_ON_MINOR] += sign * count(by_minors & _minors(node))
    counts[_MINOR_ON_MAJOR] += sign * count(on_majors)
    counts[_ROOK_ON_QUEEN] += sign * count(on_queens)
    counts[_HANGING] += sign * count(loose & officers)
    counts[_HANGING_PAWN] += sign * count(loose & targets & pieces[PAWN])
    # A threat is worth more to the side that can carry it out at once.
    threatened = (own.pawns | loose) & officers | on_majors | on_queens
    counts[_MOVERS_THREATS] += (sign > 0) * count(threatened)


@inlined
def _attack_on_king(node: Node, colour: int, own: _Cover, other: _Cover, counts: Array) -> None:
    sign, king = _sign(node, colour), king_square(node, colour ^ 1)
    safe = ~(other.every | node.colours[colour])
    straight = attacks.rook_attacks(king, occupied(node)) & safe
    slanting = attacks.bishop_attacks(king, occupied(node)) & safe
    checks = (
        attacks.KNIGHT_ATTACKS[king] & safe & own.knights,
        slanting & own.bishops,
        straight & own.rooks,
        (straight | slanting) & own.queens,
    )
    danger = own.siege
    for kind in range(len(checks)):
        counts[_SAFE_CHECK + kind] += sign * (checks[kind] != 0)
        danger += 2 * (checks[kind] != 0)
    if not own.queens:
        return

    guards = node.pieces[PAWN] & node.colours[colour ^ 1]
    beside = sideways(1 << king) | 1 << king
    front = forward(beside, colour ^ 1)
    defended = other.pawns | other.knights | other.bishops | other.rooks
    holes = count(attacks.KING_ATTACKS[king] & own.every & ~defended)
    counts[_SHELTER] -= sign * count((beside | front) & guards)
    counts[_FAR_SHELTER] -= sign * count(forward(front, colour ^ 1) & guards)
    counts[_BARE_FILES] += sign * count(beside & ~attacks.files(guards))
    counts[_HOLES] += sign * holes
    counts[_DANGER + min((danger + 2 * holes) * 2 // 3, _DANGERS - 1)] += sign
