"""What the learners see of a board game: the position that each legal move leads to."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from matchbox.agents.engines import load_engine
from matchbox.agents.learners.sense import (
    Architecture,
    Conv,
    Layout,
    Part,
    Pattern,
    Sense,
    Views,
)
from matchbox.agents.search.sketches import CLOCK, DIALS, FORCED, REPEATS, REPLIES, Sketcher
from matchbox.agents.surround.sketch import OWN_ROOM, REACH, RIVAL, RIVAL_ROOM, SOLID
from matchbox.games.base import Move, State


@dataclass(frozen=True, kw_only=True)
class BoardSense(Sense):
    sketcher: Sketcher

    @property
    def outputs(self) -> int:
        return 1

    def options(self, state: State, seat: int) -> tuple[Sequence[Move], Views]:
        sketches = self.sketcher.sketch(state, seat)
        return [sketches.move(option) for option in range(len(sketches.views))], sketches.views


def board_sense(game: str) -> BoardSense:
    layout, architecture, patterns = _DESIGNS[game]
    return BoardSense(
        sketcher=Sketcher(load_engine(game), layout.size),
        layout=layout,
        architecture=architecture,
        patterns=(*patterns(layout), *_endings(layout)),
        tolerance=0.006 if game == "chess" else 0.003,
    )


def _endings(layout: Layout) -> Iterator[Pattern]:
    """Never silent, so that having no reply is seen too."""
    anything = (Part(layout.dial(CLOCK), 1),)
    yield Pattern((*anything, Part(layout.dial(REPLIES))), Part(layout.dial(FORCED)))
    yield Pattern((*anything, Part(layout.dial(REPEATS))), Part(layout.dial(REPLIES), 0x88))


def _chess_patterns(layout: Layout) -> Iterator[Pattern]:
    for row, column in product(range(8), repeat=2):
        own, other, attacks = (layout.cell(row, column, layer) for layer in range(3))
        pieces = Part(own, 0x3F), Part(other, 0x3F)
        yield Pattern(pieces, shared="worth")
        yield Pattern(pieces, Part(attacks), shared="danger")
        yield Pattern(pieces, shared=f"place {row} {min(column, 7 - column)}")
        yield Pattern((Part(other, 0x80),), shared="flight")


def _checkers_patterns(layout: Layout) -> Iterator[Pattern]:
    def line(row: int, column: int, steps: Sequence[tuple[int, int]]) -> tuple[Part, ...]:
        cells = ((row + down, column + across) for down, across in steps)
        return tuple(Part(layout.cell(r, c), 0x0F) for r, c in cells if 0 <= r < 8 and 0 <= c < 8)

    for row, column in product(range(8), repeat=2):
        if (row + column) % 2:
            here = layout.cell(row, column)
            yield Pattern((Part(here, 0x0F),), Part(here, 0xF0), shared="danger")
            yield Pattern(line(row, column, ((0, 0), (1, -1), (1, 1), (2, 0))))
            for across in (-1, 1):
                yield Pattern(line(row, column, [(n, n * across) for n in range(4)]))


def _surround_patterns(layout: Layout) -> Iterator[Pattern]:
    for row, column in product(range(REACH - 4, REACH + 3), range(REACH - 3, REACH + 2)):
        block = product((row, row + 1), range(column, column + 3))
        yield Pattern(tuple(Part(layout.cell(*cell), SOLID | RIVAL) for cell in block))
    for row, column in product(range(layout.rows), repeat=2):
        room = Part(layout.cell(row, column), OWN_ROOM | RIVAL_ROOM)
        yield Pattern((room,), shared=f"room {abs(row - REACH) + abs(column - REACH)}")


_DESIGNS = {
    "chess": (
        Layout(8, 8, 3, DIALS),
        Architecture((Conv(32, 1), Conv(16, 3, 1, 1)), 64, by_rows=True),
        _chess_patterns,
    ),
    "checkers": (
        Layout(8, 8, 1, DIALS),
        Architecture((Conv(48, 5, 1, 2), Conv(24, 3, 1, 1)), 128, by_rows=True),
        _checkers_patterns,
    ),
    "surround": (
        Layout(2 * REACH + 1, 2 * REACH + 1, 1, DIALS),
        Architecture((Conv(16), Conv(32, 3, 2)), 128),
        _surround_patterns,
    ),
}
