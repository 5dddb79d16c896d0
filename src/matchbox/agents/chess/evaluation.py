"""The worth of a chess position, in hundredths of a pawn.

Each term has a middlegame and an endgame value, and the pieces left decide the blend.
"""

from typing import Any

import numpy as np

from matchbox.agents.chess import attacks
from matchbox.agents.chess.exchange import WORTH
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
from matchbox.agents.search.bits import compiled, count, lowest, without_lowest
from matchbox.agents.search.hooks import Node, Tree

_LIGHT_SQUARES = 0x55AA55AA55AA55AA
_FIFTY_MOVES = 100
_FULL_PHASE = 24
_TEMPO = 12

# By piece: middlegame, endgame.
_VALUES = [(0, 0), (85, 115), (330, 320), (340, 335), (460, 570), (1000, 1050), (0, 0)]
_PER_SQUARE_REACHED = np.array([(0, 0), (0, 0), (5, 4), (5, 4), (3, 4), (1, 3)])
_USUAL_REACH = np.array([0, 0, 4, 6, 6, 12])
_KING_DANGER = np.array([0, 0, 3, 2, 3, 4])

# By the pawn's rank, counted from its own side.
_PASSED = np.array([(0, 0), (0, 8), (3, 12), (10, 28), (25, 52), (50, 95), (85, 150), (0, 0)])
_CONNECTED = np.array([0, 3, 7, 9, 15, 30, 50, 0])

_ISOLATED, _DOUBLED, _BISHOP_PAIR = (-10, -12), (-8, -20), (25, 50)
_ROOK_WITHOUT_OWN_PAWN, _ROOK_ON_OPEN_FILE, _SHELTER_PAWN, _ATTACKED_BY_PAWN = 14, 18, 14, 35

_FROM_CENTRE = np.array([abs(at % 8 - 3.5) + abs(at // 8 - 3.5) - 1 for at in range(64)], np.int64)


def _placement(piece: int, square: int) -> tuple[int, int]:
    """A white piece's value on a square."""
    file, rank, central = square % 8, square // 8, 3 - int(_FROM_CENTRE[square])
    inward = min(file, 7 - file)
    middle, end = {
        PAWN: ((0, 0, 3, 9)[inward] * min(rank - 2, 2) + 2 * rank, 3 * rank),
        KNIGHT: (8 * central + 4 * min(rank, 5) - 12, 7 * central),
        BISHOP: (3 * central - 14 * (rank == 0), 4 * central),
        ROOK: (4 * inward + 18 * (rank == 6), 10 * (rank == 6)),
        QUEEN: (central - 5 * (rank > 1), 6 * central),
        KING: ((20, 35, 5, -15)[inward] - 25 * min(rank, 4), 12 * central),
    }.get(piece, (0, 0))
    return _VALUES[piece][0] + middle, _VALUES[piece][1] + end


_PLACEMENT = np.array([[_placement(piece, at) for at in range(64)] for piece in range(KING + 1)])


def evaluate(tree: Tree, ply: int) -> Any:
    node = tree.nodes[ply]
    us, them = node.turn, node.turn ^ 1
    our_middle, our_end = _side(node, us)
    their_middle, their_end = _side(node, them)
    pieces = node.pieces
    phase = count(pieces[KNIGHT] | pieces[BISHOP]) + 2 * count(pieces[ROOK])
    phase = min(phase + 4 * count(pieces[QUEEN]), _FULL_PHASE)
    blend = (our_middle - their_middle) * phase + (our_end - their_end) * (_FULL_PHASE - phase)
    leader = us if blend > 0 else them
    lead = _convertible(node, leader, abs(blend) // _FULL_PHASE)
    # A lead fades as the fifty-move rule nears, which makes progress worth something.
    lead = lead * (3 * _FIFTY_MOVES - node.quiet_plies) // (3 * _FIFTY_MOVES)
    return (lead if leader == us else -lead) + _TEMPO


def material(tree: Tree, ply: int) -> Any:
    node = tree.nodes[ply]
    return _army(node, node.colours[node.turn]) - _army(node, node.colours[node.turn ^ 1])


def is_drawn(tree: Tree, ply: int) -> Any:
    node = tree.nodes[ply]
    pieces = node.pieces
    if node.quiet_plies >= _FIFTY_MOVES + node.forced:
        return True  # A check on the last ply may be mate, so that is looked at one ply later.
    if pieces[PAWN] | pieces[ROOK] | pieces[QUEEN]:
        return False
    if pieces[KNIGHT]:
        return count(pieces[KNIGHT] | pieces[BISHOP]) == 1
    return not (pieces[BISHOP] & _LIGHT_SQUARES and pieces[BISHOP] & ~_LIGHT_SQUARES)


def stuck_result(tree: Tree, ply: int) -> Any:
    return -tree.nodes[ply].forced


@compiled
def _army(node: Node, squares: int) -> int:
    total = 0
    for piece in range(PAWN, KING):
        total += WORTH[piece] * count(node.pieces[piece] & squares)
    return total


@compiled
def _distance(a: int, b: int) -> int:
    return max(abs((a & 7) - (b & 7)), abs((a >> 3) - (b >> 3)))


@compiled
def _convertible(node: Node, leader: int, lead: int) -> Any:
    """Shrink a lead that cannot mate, and against a bare king reward driving it to the edge."""
    ours, theirs = node.colours[leader], node.colours[leader ^ 1]
    if not ours & node.pieces[PAWN]:
        edge = _army(node, ours) - _army(node, theirs & ~node.pieces[PAWN])
        if edge <= WORTH[BISHOP] or not ours & ~(node.pieces[KNIGHT] | node.pieces[KING]):
            return lead // 8
    if theirs & ~node.pieces[KING]:
        return lead
    hunter, prey = king_square(node, leader), king_square(node, leader ^ 1)
    return lead + 20 * _FROM_CENTRE[prey] + 20 * (7 - _distance(hunter, prey))


@compiled
def _side(node: Node, colour: int) -> tuple[int, int]:
    own, other, flip = node.colours[colour], node.colours[colour ^ 1], 56 * colour
    pawns, king = node.pieces[PAWN], king_square(node, colour)
    guarded = attacks.sideways(attacks.forward(pawns & other, colour ^ 1))
    zone = attacks.KING_ATTACKS[king_square(node, colour ^ 1)]
    zone |= attacks.forward(zone, colour ^ 1)

    middle, end = _pawns(node, colour)
    front = attacks.forward(attacks.sideways(1 << king) | 1 << king, colour)
    shelter = 2 * count(front & pawns & own) + count(attacks.forward(front, colour) & pawns & own)
    middle += _PLACEMENT[KING, king ^ flip, 0] + _SHELTER_PAWN * min(shelter, 6) // 2
    end += _PLACEMENT[KING, king ^ flip, 1]

    officers = own & ~pawns & ~(1 << king)
    threatened = _ATTACKED_BY_PAWN * count(officers & guarded)
    danger = besiegers = 0
    while officers:
        square = lowest(officers)
        officers = without_lowest(officers)
        piece = node.board[square]
        reach = piece_attacks(piece, square, occupied(node))
        freedom = count(reach & ~own & ~guarded) - _USUAL_REACH[piece]
        middle += _PLACEMENT[piece, square ^ flip, 0] + freedom * _PER_SQUARE_REACHED[piece, 0]
        end += _PLACEMENT[piece, square ^ flip, 1] + freedom * _PER_SQUARE_REACHED[piece, 1]
        if reach & zone:
            besiegers += 1
            danger += _KING_DANGER[piece] * count(reach & zone)
        file = attacks.FILE_A << (square & 7)
        if piece == ROOK and not file & pawns & own:
            middle += _ROOK_WITHOUT_OWN_PAWN + (0 if file & pawns else _ROOK_ON_OPEN_FILE)
    if besiegers > 1 and own & node.pieces[QUEEN]:
        middle += min(danger * danger // 5, 400)
    if count(own & node.pieces[BISHOP]) > 1:
        middle, end = middle + _BISHOP_PAIR[0], end + _BISHOP_PAIR[1]
    return middle - threatened, end - threatened


@compiled
def _pawns(node: Node, colour: int) -> tuple[int, int]:
    own = node.pieces[PAWN] & node.colours[colour]
    other = node.pieces[PAWN] ^ own
    connected = attacks.sideways(own | attacks.forward(own, colour))
    middle = end = 0
    remaining = own
    while remaining:
        square = lowest(remaining)
        remaining = without_lowest(remaining)
        relative = square ^ 56 * colour
        rank, ahead = relative >> 3, attacks.AHEAD[colour, square]
        bonus = _CONNECTED[rank] * (connected >> square & 1)
        middle += _PLACEMENT[PAWN, relative, 0] + bonus
        end += _PLACEMENT[PAWN, relative, 1] + bonus
        if not attacks.sideways(attacks.FILE_A << (square & 7)) & own:
            middle, end = middle + _ISOLATED[0], end + _ISOLATED[1]
        if ahead & own:
            middle, end = middle + _DOUBLED[0], end + _DOUBLED[1]
        elif not (ahead | attacks.sideways(ahead)) & other:
            stop = square + 8 - 16 * colour
            escort = 2 * _distance(stop, king_square(node, colour ^ 1))
            escort -= _distance(stop, king_square(node, colour))
            middle += _PASSED[rank, 0]
            end += (
                _PASSED[rank, 1] // (2 if node.board[stop] else 1) + escort * max(rank - 2, 0) * 2
            )
    return middle, end
