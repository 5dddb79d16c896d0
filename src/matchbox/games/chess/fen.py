"""Reading a chess position that a person supplied."""

import chess

from matchbox.games.base import BadPosition
from matchbox.games.typed_text import position_text

MAX_MOVE_NUMBER = 9999

_FAULTS = {
    chess.STATUS_EMPTY_BOARD: "the board is empty",
    chess.STATUS_MISSING_KING: "each side needs a king",
    chess.STATUS_TOO_MANY_KINGS: "a side has more than one king",
    chess.STATUS_PAWNS_ON_BACKRANK: "a pawn is on the first or last rank",
    chess.STATUS_TOO_MUCH_MATERIAL: "a side has more pieces than a game can give it",
    chess.STATUS_OPPOSITE_CHECK: "the side that is not to move is in check",
    chess.STATUS_INVALID_EP_SQUARE: "no pawn has just passed the en passant square",
}


def read_fen(text: str) -> chess.Board:
    """Castling rights that fit only Chess960 select it. Ones that fit neither are dropped."""
    # Analysis boards put a FEN in their address with underscores for the spaces.
    fen = position_text(text).replace("_", " ")
    try:
        board = chess.Board(fen)
    except ValueError:
        raise BadPosition(f"That is not a chess FEN. One looks like {chess.STARTING_FEN}") from None
    if board.status() & chess.STATUS_INVALID_CASTLING_RIGHTS:
        shuffled = chess.Board(fen, chess960=True)
        if not shuffled.status() & chess.STATUS_INVALID_CASTLING_RIGHTS:
            board = shuffled
    board.castling_rights = board.clean_castling_rights()
    status = board.status()
    for flag, fault in _FAULTS.items():
        if status & flag:
            raise BadPosition(f"That position cannot be played: {fault}.")
    if max(board.fullmove_number, board.halfmove_clock) > MAX_MOVE_NUMBER:
        raise BadPosition(f"A FEN's move counters go up to {MAX_MOVE_NUMBER}.")
    return board
