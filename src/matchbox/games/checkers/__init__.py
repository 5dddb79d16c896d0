"""English checkers."""

from matchbox.games.base import Game, Record
from matchbox.games.checkers.position import SEATS
from matchbox.games.checkers.state import CheckersState
from matchbox.games.records import write_record

_ENGLISH_GAME_TYPE = "21"


def _pdn(record: Record) -> str:
    first_ply = CheckersState.start(record.start).ply
    return write_record(record, SEATS, first_ply, {"GameType": _ENGLISH_GAME_TYPE})


CHECKERS = Game(
    name="checkers",
    title="Checkers",
    seats=SEATS,
    marks=("⚫", "⚪"),
    rules_version=1,
    start=CheckersState.start,
    restore=CheckersState.restore,
    export=_pdn,
    export_suffix="pdn",
    move_examples="11-15 or 22x15",
)
