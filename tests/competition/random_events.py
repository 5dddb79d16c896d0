"""Whole tournaments played out at random."""

from dataclasses import replace

from matchbox.competition import formats
from matchbox.competition.sheet import Format, NoPairing, Sheet

GAMES = [((1, 0), True), ((0, 1), True), ((0.5, 0.5), True)]
FORFEITS = [((1, 0), False), ((0, 1), False), ((0, 0), False)]


def new_sheet(format, field, **more):
    rounds = formats.fitting_rounds(format, field)
    return Sheet(format, tuple(range(101, 101 + field)), **{"rounds": rounds, **more})


def with_results(sheet, result):
    """`result` gives an unfinished bout's points and whether it was played, or None to leave it."""
    settled = (result(bout) if bout.points is None else None for bout in sheet.bouts)
    return replace(
        sheet,
        bouts=tuple(
            replace(bout, points=how[0], played=how[1]) if how else bout
            for bout, how in zip(sheet.bouts, settled, strict=True)
        ),
    )


def play_out(sheet, rng, chaos=0.1):
    """Yield each sheet with the bouts that it led to, or with None if no pairing was left.

    Games end in any order, and `chaos` is the chance of a forfeit, a departure or a late entry.
    """

    def result(bout):
        return rng.random() < 0.7 and rng.choice(FORFEITS if rng.random() < chaos else GAMES)

    for step in range(1000):
        is_arena = sheet.format is Format.ARENA
        try:
            bouts = [] if is_arena and step > 12 else formats.pair(sheet)
        except NoPairing:
            bouts = None
        yield sheet, bouts
        if not (bouts or sheet.playing or (is_arena and step <= 12)):
            return
        sheet = with_results(replace(sheet, bouts=(*sheet.bouts, *bouts)), result)
        if rng.random() < chaos:
            sheet = replace(sheet, away=sheet.away ^ {rng.choice(sheet.entrants)})
        if rng.random() < chaos / 2 and (is_arena or sheet.format is Format.SWISS):
            entrants = list(sheet.entrants)
            entrants.insert(rng.randrange(len(entrants)), max(entrants) + 1)
            sheet = replace(sheet, entrants=tuple(entrants))
    raise AssertionError("It never ended")
