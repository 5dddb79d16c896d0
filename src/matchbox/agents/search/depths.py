"""Which nodes and moves deserve less depth, and which more."""

import math
from typing import Any

import numpy as np

from matchbox.agents.search import history
from matchbox.agents.search.bits import compiled
from matchbox.agents.search.hooks import DECIDED
from matchbox.agents.search.memory import Search
from matchbox.agents.search.transpositions import AT_LEAST, Known

_UNGUIDED_DEPTH = 4
_HARSH_REDUCTION = 3
_PASS_REDUCTION = 4
_SINGULAR_SLACK = 3
_SURPRISE_A_PLY, _SLIGHT_GAIN = 4, 8
_SETTLED_DEPTHS = 4, 11

_PLY = 100
"""Reductions are added up in hundredths of a ply."""
_HISTORY_A_PLY = history.LIMIT // 2
_REDUCTIONS = np.array(
    [
        [_PLY * (0.8 + math.log(depth or 1) * math.log(place + 1) / 2.4) for place in range(64)]
        for depth in range(64)
    ],
    np.int16,
)
"""By depth and place in the order: the later a move, the less deeply it is first tried."""


@compiled
def is_unguided(search: Search, depth: int, known: Known, all_fail: bool) -> Any:
    """With no move to try first, a full search is poor value, unless all will be tried anyway."""
    return depth >= _UNGUIDED_DEPTH and known.move < 0 and not (search.daring and all_fail)


@compiled
def hindsight(search: Search, depth: int, lessened: int, swing: int) -> int:
    """The plies to add, now that it is known what a reduced move did for its evaluation."""
    if lessened >= _HARSH_REDUCTION and swing > 0:
        return 1
    return -1 if lessened and depth >= 2 and -swing > search.margin else 0


@compiled
def depth_after_pass(search: Search, depth: int, lead: int) -> Any:
    """At least one ply, or a threat of mate would go unseen."""
    return max(depth - _PASS_REDUCTION - depth // 4 - min(lead // (2 * search.margin), 3), 1)


@compiled
def may_be_singular(search: Search, ply: int, depth: int, known: Known) -> Any:
    """Whether the table's move is trusted enough to ask if it is the only good one."""
    return (
        depth >= search.singular_depth
        and ply < 2 * search.root_depth
        and known.move >= 0
        and known.bound & AT_LEAST != 0
        and known.depth >= depth - _SINGULAR_SLACK
        and abs(known.score) < DECIDED
    )


@compiled
def reduction(search: Search, depth: int, index: int, rank: int, doubts: int) -> Any:
    """In plies. Each doubt adds one, and a good history takes some away."""
    if depth < 3 or index < 2 - search.daring or not search.reduction:
        return 0
    cut = _REDUCTIONS[min(depth, 63), min(index, 63)] * search.reduction // 100 + _PLY * doubts
    if not history.is_ordinary(rank):
        cut -= 2 * _PLY
    elif history.is_quiet(rank):
        cut -= rank * _PLY // _HISTORY_A_PLY
    return max(0, min(cut // _PLY, depth - 2))


@compiled
def second_look(search: Search, depth: int, less: int, gain: int) -> Any:
    """The plies to add, for a reduced move that has beaten the best so far by `gain`."""
    if gain > search.margin // 2 + _SURPRISE_A_PLY * depth:
        return 1
    return -1 if gain < _SLIGHT_GAIN and less > 1 else 0


@compiled
def is_settled(depth: int, score: int) -> bool:
    """Whether, once a move has raised alpha, the others can do with a ply less."""
    return _SETTLED_DEPTHS[0] <= depth <= _SETTLED_DEPTHS[1] and abs(score) < DECIDED
