"""Legal chess moves for the search. Perft holds this equal to python-chess."""

from typing import Any

from matchbox.agents.chess import attacks
from matchbox.agents.chess.node import (
    BISHOP,
    CASTLING,
    EN_PASSANT,
    KNIGHT,
    NO_SQUARE,
    PAWN,
    QUEEN,
    ROOK,
    attackers,
    castled_squares,
    encode,
    king_square,
    occupied,
    piece_on,
)
from matchbox.agents.search.bits import compiled, inlined, lowest, signed, without_lowest
from matchbox.agents.search.hooks import Array, Node, Tree

_EVERYWHERE = -1
_END_RANKS = signed(0xFF << 56 | 0xFF)
_THIRD_RANKS = (0xFF << 16, 0xFF << 40)


def generate(tree: Tree, ply: int, moves: Array, quiet_too: bool) -> int:
    node = tree.nodes[ply]
    own, other, everyone = node.colours[node.turn], node.colours[node.turn ^ 1], occupied(node)
    king = king_square(node, node.turn)
    wanted = ~own if quiet_too else other
    count = _king_moves(node, king, wanted, moves)
    if without_lowest(node.checkers):
        return count

    answers = _EVERYWHERE
    if node.checkers:
        answers = node.checkers | attacks.BETWEEN[king, lowest(node.checkers)]
    elif quiet_too:
        count = _castling(node, king, moves, count)
    pinned = _pinned(node, king)
    movers = own & ~(1 << king)
    while movers:
        origin = lowest(movers)
        movers = without_lowest(movers)
        allowed = answers & attacks.RAY_THROUGH[king, origin] if pinned >> origin & 1 else answers
        if piece_on(node, origin) == PAWN:
            targets = _pawn_targets(node, origin) & allowed & (wanted | _END_RANKS)
            if targets & _END_RANKS:
                count = _promotions(origin, targets, quiet_too, moves, count)
                continue
        else:
            targets = piece_attacks(piece_on(node, origin), origin, everyone) & allowed & wanted
        while targets:
            moves[count] = origin | lowest(targets) << 6
            count += 1
            targets = without_lowest(targets)
    return count if node.en_passant == NO_SQUARE else _en_passant(node, king, moves, count)


@inlined
def piece_attacks(piece: int, square: int, blockers: int) -> Any:
    """For a knight, bishop, rook or queen."""
    if piece == KNIGHT:
        return attacks.KNIGHT_ATTACKS[square]
    diagonal = attacks.bishop_attacks(square, blockers) if piece != ROOK else 0
    return diagonal | (attacks.rook_attacks(square, blockers) if piece != BISHOP else 0)


@compiled
def _is_safe(node: Node, square: int, blockers: int) -> bool:
    return not attackers(node, square, blockers) & node.colours[node.turn ^ 1] & blockers


@inlined
def _pinned(node: Node, king: int) -> int:
    other, pieces = node.colours[node.turn ^ 1], node.pieces
    snipers = other & (
        attacks.bishop_attacks(king, other) & (pieces[BISHOP] | pieces[QUEEN])
        | attacks.rook_attacks(king, other) & (pieces[ROOK] | pieces[QUEEN])
    )
    pinned = 0
    while snipers:
        shield = attacks.BETWEEN[king, lowest(snipers)] & node.colours[node.turn]
        if not without_lowest(shield):
            pinned |= shield
        snipers = without_lowest(snipers)
    return pinned


@inlined
def _king_moves(node: Node, king: int, wanted: int, moves: Array) -> int:
    targets, count = attacks.KING_ATTACKS[king] & wanted, 0
    while targets:
        if _is_safe(node, lowest(targets), occupied(node) ^ 1 << king):
            moves[count] = king | lowest(targets) << 6
            count += 1
        targets = without_lowest(targets)
    return count


@compiled
def _castling(node: Node, king: int, moves: Array, count: int) -> int:
    rooks = node.castling_rooks & node.colours[node.turn]
    while rooks:
        rook = lowest(rooks)
        rooks = without_lowest(rooks)
        king_to, rook_to = castled_squares(king, rook)
        others = occupied(node) ^ 1 << king ^ 1 << rook
        walk = attacks.BETWEEN[king, king_to] | 1 << king_to
        if others & (walk | attacks.BETWEEN[rook, rook_to] | 1 << rook_to):
            continue
        while walk and _is_safe(node, lowest(walk), others):
            walk = without_lowest(walk)
        if not walk:
            moves[count] = encode(king, rook, CASTLING)
            count += 1
    return count


@compiled
def _pawn_targets(node: Node, origin: int) -> Any:
    empty = ~occupied(node)
    step = attacks.forward(1 << origin, node.turn) & empty
    leap = attacks.forward(step & _THIRD_RANKS[node.turn], node.turn) & empty
    return step | leap | attacks.PAWN_ATTACKS[node.turn, origin] & node.colours[node.turn ^ 1]


@compiled
def _promotions(origin: int, targets: int, lesser_too: bool, moves: Array, count: int) -> int:
    while targets:
        for piece in range(KNIGHT if lesser_too else QUEEN, QUEEN + 1):
            moves[count] = encode(origin, lowest(targets), piece)
            count += 1
        targets = without_lowest(targets)
    return count


@compiled
def _en_passant(node: Node, king: int, moves: Array, count: int) -> int:
    """Two pawns leave one rank here, which no pin test covers, so the result is checked whole."""
    target = node.en_passant
    pawns = node.pieces[PAWN] & node.colours[node.turn]
    takers = attacks.PAWN_ATTACKS[node.turn ^ 1, target] & pawns
    while takers:
        origin = lowest(takers)
        if _is_safe(node, king, occupied(node) ^ 1 << origin ^ 1 << target ^ 1 << (target ^ 8)):
            moves[count] = encode(origin, target, EN_PASSANT)
            count += 1
        takers = without_lowest(takers)
    return count
