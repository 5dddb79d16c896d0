"""Everyone meets everyone, once or twice, by FIDE's Berger tables."""

from matchbox.competition.formats import fide
from matchbox.competition.sheet import Bout, Format, Line, Sheet, Tiebreak

_TIEBREAKS = (Tiebreak.HEAD_TO_HEAD, Tiebreak.SONNEBORN_BERGER, Tiebreak.WINS)


def pair(sheet: Sheet) -> list[Bout]:
    if sheet.playing or sheet.round >= sheet.rounds:
        return []
    round, field, bouts = sheet.round + 1, len(sheet.entrants), []
    for seeds in _seeds(sheet, round):
        first, *second = (sheet.entrants[seed] for seed in seeds if seed < field)
        if second:
            bouts.append(sheet.unless_away(Bout(round, first, second[0])))
        else:
            bouts.append(Bout(round, first, None, (float(first not in sheet.away), 0)))
    return bouts


def standings(sheet: Sheet) -> list[Line]:
    return fide.standings(sheet, _TIEBREAKS)


def _seeds(sheet: Sheet, round: int) -> list[tuple[int, int]]:
    field = len(sheet.entrants)
    if sheet.format is Format.ROUND_ROBIN:
        return fide.berger_round(field, round)
    cycle = sheet.rounds // 2
    if round > cycle:
        return [(second, first) for first, second in fide.berger_round(field, round - cycle)]
    # Swapping the first cycle's last two rounds spares anyone the same side three times running.
    swapped = {cycle: cycle - 1, cycle - 1: cycle} if cycle > 1 else {}
    return fide.berger_round(field, swapped.get(round, round))
