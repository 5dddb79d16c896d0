"""Matches as files: the layout that PGN and PDN share, and JSON for games with no standard."""

import json
import textwrap
from collections.abc import Mapping, Sequence

from matchbox.games.base import Record

RESULTS = {0: "1-0", 1: "0-1", None: "1/2-1/2"}
"""By winning seat. Both formats give the side that starts a standard game first."""

_UNBROKEN = "\N{NO-BREAK SPACE}"


def number_moves(first_ply: int, notations: Sequence[str], gap: str = " ") -> list[str]:
    """`1. d4`, `Nf6`, `2. c4` and so on, with `1... Nf6` for a start in mid-move."""
    numbered = []
    for ply, notation in enumerate(notations, first_ply):
        if ply % 2 == 0:
            notation = f"{ply // 2 + 1}.{gap}{notation}"
        elif ply == first_ply:
            notation = f"{ply // 2 + 1}...{gap}{notation}"
        numbered.append(notation)
    return numbered


def write_record(
    record: Record, seats: Sequence[str], first_ply: int, extra_tags: Mapping[str, str]
) -> str:
    result = RESULTS[record.outcome.winner] if record.outcome else "*"
    white, black = seats.index("white"), seats.index("black")
    tags = {
        "Event": record.event,
        "Site": "Discord",
        "Date": f"{record.day:%Y.%m.%d}",
        "Round": record.round or "-",
        "White": record.names[white],
        "Black": record.names[black],
        "Result": result,
        "WhiteElo": record.ratings[white],
        "BlackElo": record.ratings[black],
        "Termination": record.outcome and record.outcome.reason,
        **extra_tags,
        "SetUp": record.start and "1",
        "FEN": record.start,
    }
    header = "".join(f'[{tag} "{_quote(str(value))}"]\n' for tag, value in tags.items() if value)
    notations = [move.notation for move in record.moves]
    moves = " ".join([*number_moves(first_ply, notations, _UNBROKEN), result])
    body = textwrap.fill(moves, 79, break_on_hyphens=False).replace(_UNBROKEN, " ")
    return f"{header}\n{body}\n"


def json_record(record: Record) -> str:
    """One line, so that a file of many is JSON Lines."""
    players = [
        {
            "name": name,
            "rating": record.ratings[seat],
            "moves": " ".join(move.code for move in record.moves if move.seat == seat),
        }
        for seat, name in enumerate(record.names)
    ]
    fields = {
        "event": record.event,
        "game": record.game,
        "date": str(record.day),
        "start": record.start,
        **({"round": record.round} if record.round else {}),
    }
    result = record.outcome and vars(record.outcome)
    return json.dumps(fields | {"players": players, "result": result}, ensure_ascii=False)


def _quote(value: str) -> str:
    return " ".join(value.splitlines()).replace("\\", "\\\\").replace('"', '\\"')
