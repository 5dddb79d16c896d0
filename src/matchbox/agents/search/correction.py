"""Correcting the evaluation by its recent errors, as the search has found them."""

from typing import Any

from matchbox.agents.search import hooks
from matchbox.agents.search.bits import compiled, shift_down
from matchbox.agents.search.history import LIMIT, nudge
from matchbox.agents.search.hooks import GESTURES, Tree
from matchbox.agents.search.memory import PATTERN_SLOTS, PATTERNS, Search

_CORRECTION_UNIT = 256 * 100
_SPARE_BITS = 64 - (PATTERN_SLOTS - 1).bit_length()
_GOLDEN = 0x61C8864680B583EB


@compiled
def corrected(tree: Tree, search: Search, ply: int, evaluation: int) -> Any:
    """Allow for how far the evaluation has been out in positions that share a pattern."""
    if not search.correction:
        return evaluation
    corrections, patterns = search.corrections[tree.nodes[ply].turn], _patterns(tree, search, ply)
    error = 0
    for kind in range(PATTERNS):
        error += corrections[kind, _pattern_slot(patterns[kind])]
    return evaluation + error * search.correction // _CORRECTION_UNIT


@compiled
def note_error(tree: Tree, search: Search, ply: int, error: int, depth: int) -> None:
    corrections, patterns = search.corrections[tree.nodes[ply].turn], _patterns(tree, search, ply)
    change = max(-LIMIT // 4, min(2 * error * depth, LIMIT // 4))
    for kind in range(PATTERNS):
        nudge(corrections[kind], _pattern_slot(patterns[kind]), change)


@compiled
def _patterns(tree: Tree, search: Search, ply: int) -> Any:
    """The game's own, and the last two moves."""
    first, second, third = hooks.patterns(tree, ply)
    return first, second, third, search.gestures[ply + 1] * GESTURES + search.gestures[ply]


@compiled
def _pattern_slot(pattern: int) -> Any:
    """The top bits of the product are the best mixed."""
    mixed = (pattern ^ shift_down(pattern, 32)) * _GOLDEN
    return shift_down(mixed, _SPARE_BITS) & (PATTERN_SLOTS - 1)
