"""Pairings and standings, as pure functions of a `Sheet`. Each format is a module."""

import math

from matchbox.competition.formats import arena, knockout, round_robin, swiss
from matchbox.competition.sheet import Bout, Format, Line, Sheet

_MODULES = {
    Format.SWISS: swiss,
    Format.ROUND_ROBIN: round_robin,
    Format.DOUBLE_ROUND_ROBIN: round_robin,
    Format.KNOCKOUT: knockout,
    Format.ARENA: arena,
}
_SMALLEST_FIELD, _SMALL_FIELD = 3, 6


def pair(sheet: Sheet) -> list[Bout]:
    """The bouts that can begin now. Raises `NoPairing`.

    Except in an arena, a tournament is over when there are none and nobody is playing.
    """
    return list(_MODULES[sheet.format].pair(sheet))


def standings(sheet: Sheet) -> list[Line]:
    return list(_MODULES[sheet.format].standings(sheet))


def fitting_format(field: int) -> Format:
    """A small field runs out of Swiss pairings, and has time for everyone to meet."""
    if field <= _SMALLEST_FIELD:
        return Format.DOUBLE_ROUND_ROBIN
    return Format.ROUND_ROBIN if field <= _SMALL_FIELD else Format.SWISS


def fitting_rounds(format: Format, field: int) -> int:
    halvings, cycle = math.ceil(math.log2(field)), field - 1 + field % 2
    return {
        Format.SWISS: halvings + (field > _SMALL_FIELD),
        Format.ROUND_ROBIN: cycle,
        Format.DOUBLE_ROUND_ROBIN: 2 * cycle,
        Format.KNOCKOUT: halvings,
        Format.ARENA: 0,
    }[format]
