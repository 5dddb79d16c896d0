"""Our Swiss pairings beside py4swiss's.

gacrux follows FIDE's rules of February 2026, and py4swiss the edition before. So each difference
must come down to something that the new edition changed.
"""

import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path
from random import Random
from unittest.mock import patch

from gacrux.pairingdutch import pairing_dutch
from py4swiss.engines import DutchEngine
from py4swiss.engines.common import PairingError
from py4swiss.engines.dutch import player
from py4swiss.trf import TrfParser

from matchbox.competition.formats import fide
from matchbox.competition.sheet import Bout, Format
from tests.competition.random_events import new_sheet, play_out

SAME, UNEXPLAINED = "the same", "unexplained"
OLD_FLOATS = player._get_floats


def compare(seeds):
    """Rounds counted by verdict. Every other event has forfeits, departures and late entries."""
    verdicts = Counter()
    for seed in seeds:
        rng = Random(seed)
        start = new_sheet(Format.SWISS, rng.randint(5, 24), rounds=rng.randint(3, 7))
        for sheet, bouts in play_out(start, rng, chaos=0.1 * (seed % 2)):
            if bouts != []:
                verdicts[verdict(sheet, bouts and {(b.first, b.second) for b in bouts})] += 1
    return verdicts


def verdict(sheet, ours):
    if ours == second_opinion(sheet):
        return SAME
    with patch.object(player, "_get_floats", _new_floats):
        theirs = second_opinion(sheet)
    if ours == theirs:
        return "a round missed for no points is no longer a downfloat"
    if not (ours and theirs):
        return UNEXPLAINED
    byes = [first for pairs in (ours, theirs) for first, second in pairs if second is None]
    points, games = sheet.tally(Bout.points_of), sheet.tally(lambda bout, _: bout.played)
    if byes and points[byes[0]] < points[byes[1]]:
        return "the bye goes to the lowest score possible (C5)"
    if byes and points[byes[0]] == points[byes[1]] and games[byes[0]] > games[byes[1]]:
        return "the bye goes to whoever has missed fewest games (C9)"
    if _penalties(sheet, ours) < _penalties(sheet, theirs):
        return "ours is better by the new order of quality criteria, as gacrux checks them"
    return UNEXPLAINED


def _new_floats(section, round, points):
    own = points[section.starting_number]
    if (
        round >= 0
        and not section.results[round].result.is_played()
        and own[round + 1] == own[round]
    ):
        return player.Float.NONE
    return OLD_FLOATS(section, round, points)


def _penalties(sheet, pairs):
    """For each bracket from the top, what it concedes on each criterion in order."""
    bouts = (Bout(sheet.round + 1, *pair, (1, 0), played=bool(pair[1])) for pair in pairs)
    paired = replace(sheet, bouts=(*sheet.bouts, *bouts))
    checker = pairing_dutch(
        fide._tournament(paired), paired.round, {"experimental": [], "verbose": 0}
    )
    return [
        [value for name, value in bracket["quality"].items() if name.startswith("QC")]
        for bracket in checker.compute_pairing(True)
    ]


def second_opinion(sheet):
    """The next round as a set of (first, second), or None if there is none."""
    number = {entrant: n for n, entrant in enumerate(sheet.entrants, 1)}
    lines = [f"XXR {sheet.rounds}", "XXC white1"]
    for entrant, n in number.items():
        own = {bout.round: bout for bout in sheet.bouts if entrant in bout.players}
        cells = [_cell(own.get(r), entrant, number) for r in range(1, sheet.round + 1)]
        points = sum(bout.points_of(entrant) for bout in own.values())
        lines.append(f"001 {n:4}      {entrant:<33} {3000 - n:4}{'':28}{points:4.1f} {n:4}")
        lines[-1] += "".join(f"  {cell}" for cell in cells)
    if sheet.away:
        lines.append(f"XXZ {' '.join(str(number[each]) for each in sheet.away)}")
    forfeited = (bout for bout in sheet.bouts if bout.second and not bout.played)
    lines += [f"XXP {number[bout.first]} {number[bout.second]}" for bout in forfeited]
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "event.trf")).write_text("\n".join(lines) + "\n")
        try:
            pairs = DutchEngine.generate_pairings(TrfParser.parse(path))
        except PairingError:
            return None
    by_number = (None, *sheet.entrants)
    return {(by_number[pair.white], by_number[pair.black]) for pair in pairs}


def _cell(bout, entrant, number):
    if bout is None or bout.second is None:
        return f"0000 - {'U' if bout else 'Z'}"
    side, other = ("w", bout.second) if entrant == bout.first else ("b", bout.first)
    letters = {1: "1", 0.5: "=", 0: "0"} if bout.played else {1: "+", 0: "-"}
    return f"{number[other]:4} {side} {letters[bout.points_of(entrant)]}"
