"""Which nodes and moves need no search. The game's `Style` sets the scale."""

from typing import Any

from matchbox.agents.search import history, hooks
from matchbox.agents.search.bits import compiled
from matchbox.agents.search.hooks import DECIDED, Tree
from matchbox.agents.search.memory import Search
from matchbox.agents.search.transpositions import AT_LEAST, Known

_SHALLOW = 4
"""Only this near the leaves is anything pruned on the evaluation's word alone. Any further, and
a sacrifice that mates is found too late."""
_PASS_DEPTH = 3
_RUNAWAY, _RUNAWAY_SLACK = 250, 3
_BAD_HISTORY_A_PLY, _FAIR_HISTORY = -4000, 2000
_EXCHANGE_DEPTH, _CHECK_PLIES = 7, 4
_QUIET_LOSS, _CAPTURE_LOSS = 25, 90
"""The material that a move may give away, for each ply left: squared, if the move is quiet."""


@compiled
def is_far_ahead(search: Search, depth: int, lead: int, improving: bool) -> Any:
    return depth <= _SHALLOW and lead >= search.margin * max(2 * (depth - improving), 1) // 2


@compiled
def is_runaway(search: Search, depth: int, known: Known, beta: int) -> Any:
    """Whether a slightly shallower search ended so far above beta that this one would too."""
    if not search.daring or beta <= -DECIDED or known.depth < depth - _RUNAWAY_SLACK:
        return False
    return known.bound & AT_LEAST != 0 and beta + _RUNAWAY <= known.score < DECIDED


@compiled
def may_pass(depth: int, lead: int) -> bool:
    return depth >= _PASS_DEPTH and lead >= 0


@compiled
def is_too_late(search: Search, depth: int, index: int, improving: bool) -> Any:
    return index >= (search.patience + depth * depth) >> (0 if improving else 1)


@compiled
def is_hopeless(search: Search, depth: int, rank: int, deficit: int) -> Any:
    """Whether a quiet move, and so each one after it, is not even worth making."""
    if not search.daring:
        return False
    unpromising = rank < _FAIR_HISTORY and is_futile(search, depth, deficit)
    return unpromising or (depth <= _SHALLOW and rank < _BAD_HISTORY_A_PLY * depth)


@compiled
def is_futile(search: Search, depth: int, deficit: int) -> Any:
    return depth <= _SHALLOW and deficit > search.margin * (depth + 1)


@compiled
def loses_too_much(tree: Tree, ply: int, move: int, rank: int, depth: int) -> Any:
    """For a move that has been made. One that forces a reply may give away more."""
    depth += _CHECK_PLIES * tree.nodes[ply + 1].forced
    if depth > _EXCHANGE_DEPTH:
        return False
    if history.is_quiet(rank):
        return hooks.hazard(tree, ply, move) > _QUIET_LOSS * depth * depth
    return -history.gain_of(rank) > _CAPTURE_LOSS * depth
