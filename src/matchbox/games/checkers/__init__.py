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
    move_examples="11-15",
    guide="English rules. Black starts, captures are compulsory, and men move only forwards. "
    "A third repetition, or forty moves each with no capture and no man moved, is a draw.",
)
