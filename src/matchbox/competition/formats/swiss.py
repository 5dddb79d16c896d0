"""The Swiss system, under FIDE's Dutch rules. A round that is missed scores nothing."""

from matchbox.competition.formats import fide
from matchbox.competition.sheet import Bout, Line, NoPairing, Sheet, Tiebreak

_TIEBREAKS = (Tiebreak.BUCHHOLZ_CUT, Tiebreak.BUCHHOLZ, Tiebreak.SONNEBORN_BERGER, Tiebreak.WINS)


def pair(sheet: Sheet) -> list[Bout]:
    if sheet.playing or sheet.round >= sheet.rounds:
        return []
    if len(sheet.present) < 2:
        raise NoPairing("fewer than two players are left")
    return fide.dutch_round(sheet)


def standings(sheet: Sheet) -> list[Line]:
    return fide.standings(sheet, _TIEBREAKS)
