"""The one adapter to gacrux, which implements FIDE's pairing and tiebreak rules.

Its interface is undocumented, which is why it is pinned. It is imported on first use, since only
worker processes need it and it brings networkx.
"""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from matchbox.competition.sheet import Bout, Format, Line, NoPairing, Sheet, Tiebreak

_CODES = {
    Tiebreak.BUCHHOLZ_CUT: "BH/C1",
    Tiebreak.BUCHHOLZ: "BH",
    Tiebreak.SONNEBORN_BERGER: "SB",
    Tiebreak.HEAD_TO_HEAD: "DE",
    Tiebreak.WINS: "WIN",
}
_SCORES = {"W": Decimal(1), "D": Decimal("0.5"), "L": Decimal(0), "Z": Decimal(0), "P": "W"}


def dutch_round(sheet: Sheet) -> list[Bout]:
    """The next round, top board first."""
    from gacrux.gacruxexeptions import GacruxNoLegalPairing
    from gacrux.pairingdutch import pairing_dutch

    round = sheet.round + 1
    engine = pairing_dutch(_tournament(sheet), round, {"experimental": [], "verbose": 0})
    try:
        brackets = engine.compute_pairing(False)
    except GacruxNoLegalPairing:
        raise NoPairing(
            "no pairing is left that avoids a rematch, a second bye or one side too often"
        ) from None
    pairs = sorted((p for bracket in brackets for p in bracket["pairs"]), key=lambda p: p["board"])
    seated = ([sheet.entrants[n - 1] for n in (pair["w"], pair["b"]) if n] for pair in pairs)
    return [Bout(round, s[0], s[1]) if len(s) == 2 else Bout.bye(round, s[0]) for s in seated]


def berger_round(field: int, round: int) -> list[tuple[int, int]]:
    """Pairs of seeds, from 0. In an odd field, whoever meets seed `field` sits out."""
    from gacrux.berger import bergertables

    boards = bergertables(field)["pairing"][round].values()
    return [(board["white"] - 1, board["black"] - 1) for board in boards]


def standings(sheet: Sheet, tiebreaks: Sequence[Tiebreak]) -> list[Line]:
    from gacrux.tiebreak import tiebreak

    if not sheet.bouts:
        return [Line(entrant, 1, 0, dict.fromkeys(tiebreaks, 0)) for entrant in sheet.entrants]
    tournament, is_swiss = _tournament(sheet), sheet.format is Format.SWISS
    asked = {
        "tiebreak": ["PTS", *(_CODES[each] for each in tiebreaks)],
        "swiss": is_swiss,
        "pre_determined": not is_swiss,
        "check": False,
    }
    found = tiebreak(tournament, sheet.round, asked).compute_tiebreaks(tournament, asked)
    lines = []
    for row in found["competitors"]:
        points, *values = map(float, row["tiebreakScore"])
        by_name = dict(zip(tiebreaks, values, strict=True))
        lines.append(Line(sheet.entrants[row["cid"] - 1], row["rank"], points, by_name))
    return sorted(lines, key=lambda line: line.place)


def _tournament(sheet: Sheet) -> dict[str, Any]:
    number = {entrant: n for n, entrant in enumerate(sheet.entrants, 1)}
    forfeited = [bout for bout in sheet.bouts if bout.second is not None and not bout.played]
    return {
        "tournamentType": "",
        "teamTournament": False,
        "numRounds": sheet.rounds,
        "currentRound": sheet.round,
        "topColor": "w",
        "scoreSystem": {"game": _SCORES, "match": {}},
        "competitors": [
            {"cid": n, "rank": n, "random": n, "present": entrant not in sheet.away}
            for entrant, n in number.items()
        ],
        "gameList": [_game(bout, number) for bout in sheet.bouts],
        # FIDE would pair these again, but to members that is a rematch.
        "prohibited": [
            {
                "firstRound": 1,
                "lastRound": sheet.rounds,
                "competitors": [number[each] for each in bout.players],
            }
            for bout in forfeited
        ],
    }


def _game(bout: Bout, number: dict[int, int]) -> dict[str, Any]:
    if bout.second is None:
        bye = {"cid": number[bout.first], "result": "P" if bout.points_of(bout.first) else "Z"}
        return {"round": bout.round, "white": bye, "black": None, "played": bye["result"] == "P"}
    # A game that is still going is no forfeit, so for now it is one that both have lost.
    played = bout.played or bout.points is None
    letters = {1: "W", 0.5: "D", 0: "L" if played else "Z"}
    white, black = ({"cid": number[e], "result": letters[bout.points_of(e)]} for e in bout.players)
    return {"round": bout.round, "white": white, "black": black, "played": played}
