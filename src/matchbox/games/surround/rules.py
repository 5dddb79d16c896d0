"""Surround's rules, on integers and one list, so that the search can compile them as they are.

The arena is a list of row masks, with a solid border. A cell is `row * 16 + column`.
"""

from typing import Any

SIZE = 10
ROWS = SIZE + 2
STRIDE = 16
FULL_ROW = (1 << ROWS) - 1
STEPS = (-1, -STRIDE, STRIDE, 1)
"""Left, up, down and right."""

PLAYING, DRAWN, FIRST_WINS, SECOND_WINS = range(4)


def is_solid(rows: Any, cell: int) -> bool:
    solid: bool = rows[cell // STRIDE] >> cell % STRIDE & 1 == 1
    return solid


def fill(rows: Any, cell: int) -> None:
    rows[cell // STRIDE] |= 1 << cell % STRIDE


def exits(rows: Any, head: int) -> int:
    """A bit for each of `STEPS` that is open."""
    found = 0
    for way in range(len(STEPS)):
        if not is_solid(rows, head + STEPS[way]):
            found |= 1 << way
    return found


def verdict(rows: Any, first: int, second: int) -> int:
    """For heads that have just moved. One that is boxed in must crash at the next turn."""
    first_stuck, second_stuck = exits(rows, first) == 0, exits(rows, second) == 0
    if first == second or (first_stuck and second_stuck):
        return DRAWN
    if first_stuck:
        return SECOND_WINS
    return FIRST_WINS if second_stuck else PLAYING
