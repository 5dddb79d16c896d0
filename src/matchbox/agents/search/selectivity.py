"""Which nodes and moves deserve less search, and which more. The game's `Style` sets the scale."""

import math
from typing import Any

import numpy as np

from matchbox.agents.search import history, hooks
from matchbox.agents.search.bits import compiled
from matchbox.agents.search.hooks import DECIDED, Tree
from matchbox.agents.search.memory import Search
from matchbox.agents.search.transpositions import AT_LEAST, Known

_SHALLOW = 4
"""Only this near the leaves is anything pruned on the evaluation's word alone. Any further, and
a sacrifice that mates is found too late."""
_PASS_DEPTH, _PASS_REDUCTION = 3, 4
_SINGULAR_SLACK = 3
_EXCHANGE_DEPTH, _CHECK_PLIES = 7, 4
_SETTLED_DEPTHS = 4, 11
_SURPRISE_A_PLY, _SLIGHT_GAIN = 4, 8
_QUIET_LOSS, _CAPTURE_LOSS = 25, 90
"""The material that a move may give away, for each ply left: squared, if the move is quiet."""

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
def is_far_ahead(search: Search, depth: int, lead: int, improving: bool) -> Any:
    return depth <= _SHALLOW and lead >= search.margin * max(2 * (depth - improving), 1) // 2


@compiled
def may_pass(depth: int, lead: int) -> bool:
    return depth >= _PASS_DEPTH and lead >= 0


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
def is_too_late(search: Search, depth: int, index: int, improving: bool) -> Any:
    return index >= (search.patience + depth * depth) >> (0 if improving else 1)


@compiled
def loses_too_much(tree: Tree, ply: int, move: int, rank: int, depth: int) -> Any:
    """For a move that has been made. One that forces a reply may give away more."""
    depth += _CHECK_PLIES * tree.nodes[ply + 1].forced
    if depth > _EXCHANGE_DEPTH:
        return False
    if history.is_quiet(rank):
        return hooks.hazard(tree, ply, move) > _QUIET_LOSS * depth * depth
    return -history.gain_of(rank) > _CAPTURE_LOSS * depth


@compiled
def is_futile(search: Search, depth: int, deficit: int) -> Any:
    return depth <= _SHALLOW and deficit > search.margin * (depth + 1)


@compiled
def reduction(search: Search, depth: int, index: int, rank: int, doubts: int) -> Any:
    """In plies. Each doubt adds one, and a good history takes some away."""
    if depth < 3 or index < 2 or not search.reduction:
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
