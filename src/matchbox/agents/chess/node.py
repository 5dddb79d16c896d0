"""A chess position inside the search, and how moves change it.

A move is origin (6 bits), target (6), then a kind (4). Castling is the king taking its own rook,
which also covers Chess960.
"""

from functools import lru_cache
from typing import Any

import numpy as np

from matchbox.agents.chess import attacks
from matchbox.agents.search.bits import (
    compiled,
    copy_record,
    inlined,
    lowest,
    random_keys,
    signed,
    without_lowest,
)
from matchbox.agents.search.hooks import NODE_FIELDS, Node, Tree
from matchbox.agents.search.lanes import CELLS
from matchbox.agents.search.network import SECOND_SIDE
from matchbox.games.base import Move
from matchbox.games.chess.state import Bitboards, ChessState

WHITE, BLACK = 0, 1
EMPTY, PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING = range(7)
CASTLING, EN_PASSANT = 8, 9
"""A move's kind. An ordinary move's is 0, and a promotion's is its new piece."""
NO_SQUARE = 64
_PROMOTION_LETTERS = {KNIGHT: "n", BISHOP: "b", ROOK: "r", QUEEN: "q"}

NODE = np.dtype(
    [
        *NODE_FIELDS,
        ("pieces", "i8", 7),
        ("colours", "i8", 2),
        ("castling_rooks", "i8"),
        ("en_passant", "i8"),
        ("checkers", "i8"),
        ("cells", "i1", CELLS),
    ],
    align=True,
)

_KEYS_KEPT = 256
_PIECE_KEYS = random_keys(1, 2, 7, 64)
_CASTLING_KEYS = random_keys(2, 64)
_EN_PASSANT_KEYS = np.append(random_keys(3, 64), 0)
_TURN_KEY = int(random_keys(4, 1)[0])


def load(tree: Tree, state: ChessState, seat: int) -> list[int]:
    *past, now = state.history()
    root = tree.nodes[0]
    root["pieces"] = [0, *map(signed, now.pieces)]
    root["colours"] = [*map(signed, now.colours)]
    root["cells"] = EMPTY
    for piece, squares in enumerate(now.pieces, PAWN):
        root["cells"][_squares(squares)] = piece
    root["cells"][_squares(now.colours[BLACK])] += SECOND_SIDE
    root["key"] = _key(now)
    root["turn"] = now.turn
    root["quiet_plies"] = now.halfmove_clock
    root["castling_rooks"] = signed(now.castling_rooks)
    root["en_passant"] = now.en_passant or NO_SQUARE
    root["checkers"] = signed(now.checkers)
    root["forced"] = bool(now.checkers)
    return [_key(position) for position in past]


def move_code(state: ChessState, move: int) -> Move:
    origin, target, kind = move & 63, move >> 6 & 63, move >> 12
    if kind == CASTLING and not state.board.chess960:
        target = origin + (2 if target > origin else -2)
    squares = "".join("abcdefgh"[at % 8] + str(at // 8 + 1) for at in (origin, target))
    return squares + _PROMOTION_LETTERS.get(kind, "")


def _squares(mask: int) -> list[int]:
    squares = []
    while mask:
        squares.append(mask.bit_length() - 1)
        mask ^= 1 << squares[-1]
    return squares


@lru_cache(_KEYS_KEPT)
def _key(position: Bitboards) -> int:
    """From scratch, the hash that `make` keeps up to date. Each move asks again about the past."""
    key = _TURN_KEY * position.turn ^ _EN_PASSANT_KEYS.item(position.en_passant or NO_SQUARE)
    for square in _squares(position.castling_rooks):
        key ^= _CASTLING_KEYS.item(square)
    for piece, squares in enumerate(position.pieces, PAWN):
        for square in _squares(squares):
            key ^= _PIECE_KEYS.item(position.colours[BLACK] >> square & 1, piece, square)
    return int(key)


@compiled
def encode(origin: int, target: int, kind: int) -> int:
    return origin | target << 6 | kind << 12


@compiled
def decode(move: int) -> tuple[int, int, int]:
    return move & 63, move >> 6 & 63, move >> 12


@compiled
def occupied(node: Node) -> Any:
    return node.colours[WHITE] | node.colours[BLACK]


@compiled
def piece_on(node: Node, square: int) -> Any:
    return node.cells[square] & (SECOND_SIDE - 1)


@compiled
def king_square(node: Node, colour: int) -> Any:
    return lowest(node.pieces[KING] & node.colours[colour])


@inlined
def attackers(node: Node, square: int, blockers: int) -> Any:
    """The pieces of both colours that attack `square`, if only `blockers` stand in the way."""
    pieces = node.pieces
    return (
        attacks.PAWN_ATTACKS[WHITE, square] & pieces[PAWN] & node.colours[BLACK]
        | attacks.PAWN_ATTACKS[BLACK, square] & pieces[PAWN] & node.colours[WHITE]
        | attacks.KNIGHT_ATTACKS[square] & pieces[KNIGHT]
        | attacks.KING_ATTACKS[square] & pieces[KING]
        | attacks.bishop_attacks(square, blockers) & (pieces[BISHOP] | pieces[QUEEN])
        | attacks.rook_attacks(square, blockers) & (pieces[ROOK] | pieces[QUEEN])
    )


@compiled
def castled_squares(king: int, rook: int) -> tuple[int, int]:
    """Where the king and the rook end up."""
    rank_start = king & 56
    return (rank_start + 6, rank_start + 5) if rook > king else (rank_start + 2, rank_start + 3)


@compiled
def _toggle(node: Node, colour: int, piece: int, square: int) -> None:
    """Put a piece on an empty square, or take it off again."""
    node.pieces[piece] ^= 1 << square
    node.colours[colour] ^= 1 << square
    node.cells[square] ^= piece + SECOND_SIDE * colour
    node.key ^= _PIECE_KEYS[colour, piece, square]


@inlined
def _hand_over(tree: Tree, ply: int) -> Node:
    copy_record(tree.nodes[ply + 1], tree.nodes[ply])
    node = tree.nodes[ply + 1]
    node.key ^= _TURN_KEY ^ _EN_PASSANT_KEYS[node.en_passant]
    node.turn ^= 1
    node.en_passant = NO_SQUARE
    return node


def make(tree: Tree, ply: int, move: int) -> None:
    node = _hand_over(tree, ply)
    us, them = node.turn ^ 1, node.turn
    origin, target, kind = decode(move)
    piece, victim = piece_on(node, origin), piece_on(node, target)
    node.quiet_plies += 1
    _toggle(node, us, piece, origin)
    if kind == CASTLING:
        king_to, rook_to = castled_squares(origin, target)
        _toggle(node, us, victim, target)
        _toggle(node, us, piece, king_to)
        _toggle(node, us, victim, rook_to)
    else:
        if victim:
            _toggle(node, them, victim, target)
        elif kind == EN_PASSANT:
            _toggle(node, them, piece, target ^ 8)
        _toggle(node, us, kind if KNIGHT <= kind <= QUEEN else piece, target)
        if victim or piece == PAWN:
            node.quiet_plies = 0

    passed = target ^ 8
    takers = attacks.PAWN_ATTACKS[us, passed] & node.pieces[PAWN] & node.colours[them]
    if piece == PAWN and abs(target - origin) == 16 and takers:
        node.en_passant = passed
        node.key ^= _EN_PASSANT_KEYS[passed]

    home_rank = 0xFF << 56 * us if piece == KING else 0
    lost = node.castling_rooks & (home_rank | 1 << origin | 1 << target)
    node.castling_rooks ^= lost
    while lost:
        node.key ^= _CASTLING_KEYS[lowest(lost)]
        lost = without_lowest(lost)

    node.checkers = attackers(node, king_square(node, them), occupied(node)) & node.colours[us]
    node.forced = node.checkers != 0


def gesture(tree: Tree, ply: int, move: int) -> Any:
    node = tree.nodes[ply]
    origin, target, _ = decode(move)
    return (KING * node.turn + piece_on(node, origin) - PAWN) * CELLS + target


def make_pass(tree: Tree, ply: int) -> bool:
    """With only king and pawns, having to move often loses, so a pass would prove nothing."""
    node = tree.nodes[ply]
    if not node.colours[node.turn] & ~(node.pieces[PAWN] | node.pieces[KING]):
        return False
    _hand_over(tree, ply).quiet_plies = 0
    return True
