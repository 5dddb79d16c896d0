"""A chess position, with as much of its past as the draw rules need."""

import json
from functools import cached_property
from typing import NamedTuple, Self

import chess

from matchbox.games.base import Choice, Menu, Move, Outcome, Picture
from matchbox.games.board import BoardState
from matchbox.games.chess import drawing, typed
from matchbox.games.chess.fen import read_fen

SEATS = ("white", "black")
_COLORS = (chess.WHITE, chess.BLACK)


class Bitboards(NamedTuple):
    """A position as plain integers, for the search. Bit 0 is a1 and bit 63 is h8."""

    pieces: tuple[int, ...]
    """Pawns, knights, bishops, rooks, queens and kings."""
    colours: tuple[int, int]
    turn: int
    castling_rooks: int
    en_passant: int | None
    halfmove_clock: int
    checkers: int


class ChessState(BoardState):
    """`board` is never changed, and its move stack starts at the last irreversible move."""

    def __init__(self, board: chess.Board, last_move: Move | None = None) -> None:
        self.board = board
        self.last_move = last_move

    @classmethod
    def start(cls, position: str | None = None) -> Self:
        return cls(chess.Board() if position is None else read_fen(position))

    @classmethod
    def restore(cls, snapshot: bytes) -> Self:
        fen, chess960, moves, last_move = json.loads(snapshot)
        board = chess.Board(fen, chess960=chess960)
        for move in moves.split():
            board.push(chess.Move.from_uci(move))
        return cls(board, last_move)

    def snapshot(self) -> bytes:
        fen, moves = self.board.root().fen(), " ".join(map(str, self.board.move_stack))
        return json.dumps([fen, self.board.chess960, moves, self.last_move]).encode()

    def history(self) -> list[Bitboards]:
        """Every position that could come up again, ending with the present one."""
        board = self.board.root()
        positions = [_bitboards(board)]
        for move in self.board.move_stack:
            board.push(move)
            positions.append(_bitboards(board))
        return positions

    @property
    def ply(self) -> int:
        return self.board.ply()

    @property
    def position(self) -> str:
        return self.board.fen()

    @property
    def key(self) -> str:
        # Castling and en passant are left out, or retyping a FEN without them would disguise it.
        return f"{self.board.board_fen()} {self.turn}"

    @cached_property
    def moves(self) -> tuple[Move, ...]:
        return tuple(sorted(move.uci() for move in self.board.legal_moves))

    @cached_property
    def outcome(self) -> Outcome | None:
        if not self.moves:
            if self.board.is_check():
                return Outcome(1 - self.turn, "checkmate")
            return Outcome(None, "stalemate")
        if self.board.is_insufficient_material():
            return Outcome(None, "insufficient material")
        if self.board.is_repetition(3):
            return Outcome(None, "threefold repetition")
        if self.board.is_fifty_moves():
            return Outcome(None, "the fifty-move rule")
        return None

    def can_win(self, seat: int) -> bool:
        return not self.board.has_insufficient_material(_COLORS[seat])

    def notation(self, move: Move) -> str:
        return self.board.san(chess.Move.from_uci(move))

    def picture(self, seat: int, picked: str = "") -> Picture:
        targets = [move[2:4] for move in self.moves if picked and move.startswith(picked)]
        return drawing.picture(self.board, _COLORS[seat], self.last_move, picked[:2], targets)

    def diagram(self, seat: int) -> str:
        return drawing.diagram(self.board, _COLORS[seat])

    def _after(self, move: Move) -> Self:
        parsed = chess.Move.from_uci(move)
        irreversible = self.board.is_irreversible(parsed)
        board = self.board.copy(stack=not irreversible)
        board.push(parsed)
        if irreversible:
            board.clear_stack()
        return type(self)(board, move)

    def _read(self, text: str) -> Move:
        return typed.read_move(self.board, text).uci()

    def _route(self, move: Move, seat: int) -> list[int]:
        order = drawing.reading_order(_COLORS[seat])
        return [order.index(chess.parse_square(name)) for name in (move[:2], move[2:4])]

    def _pieces_menu(self) -> Menu:
        origins = {chess.parse_square(move[:2]) for move in self.moves}
        pieces = [(self.board.piece_type_at(square) or 0, square) for square in origins]
        pieces.sort(key=lambda piece: (piece[0], chess.square_file(piece[1]), piece[1]))
        choices = []
        for kind, square in pieces:
            name = chess.square_name(square)
            figure = "" if kind == chess.PAWN else chess.Piece(kind, chess.BLACK).unicode_symbol()
            choices.append(Choice(figure + name, name, is_move=False))
        return Menu("Pick a piece", tuple(choices))

    def _targets_menu(self, picked: str) -> Menu:
        moves = [move for move in self.moves if move.startswith(picked)]
        if len(picked) > 2:
            return Menu("Promote to", typed.promotion_choices(moves))
        promotions = dict.fromkeys(move[:4] for move in moves if len(move) > 4)
        choices = tuple(Choice(f"{path[2:]}=…", path, is_move=False) for path in promotions)
        return Menu(f"Move from {picked} to", choices or self.choices_for(moves))


def _bitboards(board: chess.Board) -> Bitboards:
    return Bitboards(
        pieces=(board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings),
        colours=(board.occupied_co[chess.WHITE], board.occupied_co[chess.BLACK]),
        turn=_COLORS.index(board.turn),
        castling_rooks=board.castling_rights,
        en_passant=board.ep_square if board.has_legal_en_passant() else None,
        halfmove_clock=board.halfmove_clock,
        checkers=board.checkers_mask(),
    )
