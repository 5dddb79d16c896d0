"""The table of what earlier searches found out about a position."""

from typing import Any, NamedTuple

import numpy as np

from matchbox.agents.search.bits import compiled, prefetch
from matchbox.agents.search.hooks import DECIDED, UNKNOWN, Array
from matchbox.agents.search.memory import NO_MOVE

AT_LEAST, AT_MOST = 1, 2
EXACT = AT_LEAST | AT_MOST
MOVE_BITS = 2**31 - 1
"""A stored move is only ever compared with legal ones, so its longest jumps may be cut short."""

ENTRY = np.dtype(
    [
        ("check", "i4"),
        ("move", "i4"),
        ("score", "i2"),
        ("evaluation", "i2"),
        ("depth", "i2"),
        ("bound", "i1"),
        ("age", "u1"),
    ],
    align=True,
)
_DEPTH_WORTH_KEEPING = 4


class Known(NamedTuple):
    move: int
    score: int
    evaluation: int
    depth: int
    bound: int


@compiled
def _slot(table: Array, key: int) -> int:
    """The size is a power of two."""
    return key & (len(table) - 1)


@compiled
def warm(table: Array, key: int) -> None:
    prefetch(table, _slot(table, key))


@compiled
def recall(table: Array, key: int, ply: int, tabled: bool) -> Known:
    entry = table[_slot(table, key)]
    if not tabled or entry.check != key >> 32 or not entry.bound:
        return Known(NO_MOVE, 0, UNKNOWN, -1, 0)
    # Adding 0 widens each field, so that every Known has one type.
    score = _shift_win(entry.score + 0, -ply)
    return Known(entry.move + 0, score, entry.evaluation + 0, entry.depth + 0, entry.bound + 0)


@compiled
def store(table: Array, key: int, ply: int, age: int, known: Known) -> None:
    """A much deeper result from the same decision is not given up, unless for an exact one."""
    entry = table[_slot(table, key)]
    deeper = entry.age == age and entry.depth >= known.depth + _DEPTH_WORTH_KEEPING
    if deeper and known.bound != EXACT:
        return
    if known.move != NO_MOVE:
        entry.move = known.move & MOVE_BITS
    elif entry.check != key >> 32:
        entry.move = NO_MOVE
    entry.check = key >> 32
    entry.score = _shift_win(known.score, ply)
    entry.evaluation = known.evaluation
    entry.depth = known.depth
    entry.bound = known.bound
    entry.age = age


@compiled
def settles(known: Known, threshold: int) -> Any:
    """Whether the true score is surely on the same side of `threshold` as the known one."""
    return known.bound & (AT_LEAST if known.score >= threshold else AT_MOST) != 0


@compiled
def _shift_win(score: int, plies: int) -> int:
    """The table counts a win from its own position, and the search from the root."""
    if score >= DECIDED:
        return score + plies
    return score - plies if score <= -DECIDED else score
