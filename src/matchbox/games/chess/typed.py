"""Chess moves as people type them.

python-chess's own parser wants exact case, and reads `--` as a pass.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import chess

from matchbox.games.base import AmbiguousMove, Choice, IllegalMove, Move, UnreadableMove

_NAMES = {"king": "k", "queen": "q", "rook": "r", "bishop": "b", "knight": "n", "pawn": "p"}
_LETTERS = _NAMES | dict(zip("♔♕♖♗♘♙♚♛♜♝♞♟", "kqrbnp" * 2, strict=True))
_NAMED_PIECE = re.compile("|".join(_LETTERS))
_DECORATION = re.compile(r"e\.p\.?|ep$|checkmate|check|mate|takes|to|[-\sx×:=/()+#!?.,>→]")
_TARGET = r"(?P<file>[a-h])?(?P<rank>[1-8])?(?P<to>[a-h][1-8])(?P<promotion>[qrbn])?"
_WITH_PIECE = re.compile("(?P<piece>[kqrbnp])" + _TARGET)
_WITHOUT_PIECE = re.compile("(?P<piece>)" + _TARGET)
_KINGSIDE = re.compile("[o0]{2}|(castles?)?(kside|short)(castles?)?")
_QUEENSIDE = re.compile("[o0]{3}|(castles?)?(qside|long)(castles?)?")


@dataclass(frozen=True)
class _Reading:
    """One way to take the text. `piece` is None for bare coordinates."""

    piece: chess.PieceType | None
    origin: str
    to: chess.Square
    promotion: chess.PieceType | None

    def fits(self, board: chess.Board, move: chess.Move) -> bool:
        origin = chess.square_name(move.from_square)
        return (
            self.to in _landings(board, move)
            and self.piece in (None, board.piece_type_at(move.from_square))
            and all(part in origin for part in self.origin)
            and self.promotion in (None, move.promotion)
        )


def read_move(board: chess.Board, text: str) -> chess.Move:
    bare = _DECORATION.sub("", _NAMED_PIECE.sub(lambda name: _LETTERS[name[0]], text.lower()))
    moves = _castling(board, bare) or _ordinary(board, text, bare)
    if len(moves) == 1:
        return moves[0]
    if len({(move.from_square, move.to_square) for move in moves}) == 1:
        codes = [move.uci() for move in moves]
        raise AmbiguousMove("Which piece do you promote to?", promotion_choices(codes))
    raise AmbiguousMove("Which move do you mean?", (_described(board, move) for move in moves))


def promotion_choices(moves: Iterable[Move]) -> tuple[Choice, ...]:
    by_letter = {move[4:]: move for move in moves}
    return tuple(
        Choice(name.title(), by_letter[letter])
        for name, letter in _NAMES.items()
        if letter in by_letter
    )


def _castling(board: chess.Board, bare: str) -> list[chess.Move]:
    if _KINGSIDE.fullmatch(bare):
        wanted = board.is_kingside_castling
    elif _QUEENSIDE.fullmatch(bare):
        wanted = board.is_queenside_castling
    elif bare in ("castle", "castles"):
        wanted = board.is_castling
    else:
        return []
    moves = [move for move in board.legal_moves if wanted(move)]
    if not moves:
        raise IllegalMove("You cannot castle that way now.")
    return moves


def _ordinary(board: chess.Board, text: str, bare: str) -> list[chess.Move]:
    readings = list(_readings(bare, names_piece=bool(_NAMED_PIECE.match(text.lower()))))
    if not readings:
        raise UnreadableMove("That is not a chess move. Type one like e4, Nf3, O-O or e2e4.")
    legal = list(board.legal_moves)
    moves: list[chess.Move] = []
    for reading in readings:
        moves += [move for move in legal if reading.fits(board, move) and move not in moves]
        # A small b is the file if that is legal. A capital may be the phone's doing, so it is both.
        if moves and not text.startswith("B"):
            break
    if not moves:
        raise IllegalMove(_why_illegal(board, readings))
    return moves


def _readings(bare: str, names_piece: bool) -> Iterator[_Reading]:
    for pattern in (_WITH_PIECE,) if names_piece else (_WITHOUT_PIECE, _WITH_PIECE):
        if not (found := pattern.fullmatch(bare)):
            continue
        letter, file, rank, to, promotion = found.groups("")
        if not letter and not rank and file == to[0]:
            continue  # Nobody writes bb4 for the pawn's move b4.
        if not letter and not (file and rank):
            letter, file = "p", file or to[0]
        yield _Reading(
            _piece_type(letter), file + rank, chess.parse_square(to), _piece_type(promotion)
        )


def _piece_type(letter: str) -> chess.PieceType | None:
    return chess.Piece.from_symbol(letter).piece_type if letter else None


def _landings(board: chess.Board, move: chess.Move) -> tuple[chess.Square, ...]:
    """Castling is also entered as the king taking its own rook."""
    if not board.is_castling(move):
        return (move.to_square,)
    return move.to_square, chess.parse_square(board.uci(move, chess960=True)[2:4])


def _described(board: chess.Board, move: chess.Move) -> Choice:
    piece = chess.piece_name(board.piece_type_at(move.from_square) or chess.PAWN)
    return Choice(
        f"{board.san(move)} ({piece} on {chess.square_name(move.from_square)})", move.uci()
    )


def _why_illegal(board: chess.Board, readings: list[_Reading]) -> str:
    if any(reading.fits(board, move) for reading in readings for move in board.pseudo_legal_moves):
        if board.is_check():
            return "You are in check, and that move does not get you out of it."
        return "That move would put your king in check."
    reading = readings[-1]
    target = chess.square_name(reading.to)
    if reading.promotion:
        return f"No pawn of yours can promote on {target}."
    if reading.piece:
        return f"No {chess.piece_name(reading.piece)} of yours can move to {target} that way."
    if board.color_at(chess.parse_square(reading.origin)) != board.turn:
        return f"You have no piece on {reading.origin}."
    return f"Your piece on {reading.origin} cannot move to {target}."
