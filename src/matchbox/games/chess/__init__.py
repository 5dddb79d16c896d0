"""Chess, refereed by python-chess."""

from matchbox.games.base import Game, Record
from matchbox.games.chess.state import SEATS, ChessState
from matchbox.games.records import write_record


def _pgn(record: Record) -> str:
    start = ChessState.start(record.start)
    tags = {"Variant": "Chess960"} if start.board.chess960 else {}
    return write_record(record, SEATS, start.ply, tags)


CHESS = Game(
    name="chess",
    title="Chess",
    seats=SEATS,
    marks=("⚪", "⚫"),
    rules_version=1,
    start=ChessState.start,
    restore=ChessState.restore,
    export=_pgn,
    export_suffix="pgn",
    move_examples="Nf3",
    guide="The usual rules. A third repetition, or fifty moves with no capture and no pawn moved, "
    "is a draw without anyone claiming it.",
)
