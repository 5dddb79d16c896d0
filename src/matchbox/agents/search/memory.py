"""A search's working memory, and the line that it is on."""

from typing import Any

import numpy as np

from matchbox.agents.search import hooks
from matchbox.agents.search.bits import compiled, inlined, scramble
from matchbox.agents.search.hooks import (
    GESTURES,
    MAX_MOVES,
    SQUARE_PAIRS,
    TARGET_BITS,
    UNKNOWN,
    Node,
    Style,
    Tree,
)

MAX_PLY = 120
PLY_BITS = 127
"""Masking a ply with this shows the compiler that it needs no test for a negative index."""
MAX_PAST = 128
"""No game's draw rule lets a run of reversible plies get longer."""

NO_MOVE = -1
ODDS = 1 << 16
AGES = 256
PATTERNS, PATTERN_SLOTS = 4, 4096

SEARCH = np.dtype(
    [
        ("stopped", "i8"),  # Another thread may set this.
        ("nodes", "i8"),
        ("node_limit", "i8"),
        ("root_depth", "i8"),
        ("best_effort", "i8"),  # The nodes spent on the best root move, in this iteration.
        ("age", "i8"),  # Counts decisions, so that the table can let go of old ones.
        ("plain", "i8"),  # Exact minimax on material, to a fixed depth.
        ("tables", "i8"),  # Endgame tables may be used.
        ("whimsical", "i8"),
        ("oversight", "i8"),  # Out of ODDS.
        ("salt", "i8"),
        *((name, "i8") for name in Style._fields),
        ("past", "i8"),  # How many of `keys` come before the root.
        ("keys", "i8", MAX_PAST + MAX_PLY + 1),
        ("path", "i8", MAX_PLY + 1),  # The move made at each ply.
        ("gestures", "i8", MAX_PLY + 3),  # Of those moves, after two blanks.
        ("standing", "i8", MAX_PLY + 1),  # Each ply's static evaluation.
        ("lessened", "i8", MAX_PLY + 2),  # The plies by which each node was reduced.
        ("barred", "i8", MAX_PLY + 1),  # A move left out, to see how the others do without it.
        ("killers", "i8", (MAX_PLY + 2, 2)),
        ("line_lengths", "i8", MAX_PLY + 2),
        ("whims", "i8", MAX_MOVES),  # A bonus for each root move.
        ("moves", "i8", (MAX_PLY + 1, MAX_MOVES)),
        ("ranks", "i4", (MAX_PLY + 1, MAX_MOVES)),
        ("lines", "i8", (MAX_PLY + 2, MAX_PLY + 2)),
        ("history", "i2", (2, SQUARE_PAIRS)),
        ("sequels", "i2", (GESTURES, GESTURES)),  # History, by an earlier move.
        ("corrections", "i2", (2, PATTERNS, PATTERN_SLOTS)),
    ],
    align=True,
)
type Search = Any


@inlined
def enter(tree: Tree, search: Search, ply: int) -> Any:
    """Count a node. Returns UNKNOWN, or a score if it needs no search or the budget is spent."""
    node = tree.nodes[ply]
    search.nodes += 1
    if search.nodes >= search.node_limit:
        search.stopped = True
    search.line_lengths[ply] = 0
    search.keys[search.past + ply] = node.key
    if search.stopped or repeats(search, ply, node.quiet_plies):
        return 0
    return hooks.verdict(tree, ply, search.tables != 0)


@compiled
def descend(tree: Tree, search: Search, ply: int, move: int) -> None:
    search.path[ply] = move
    search.gestures[ply + 2] = hooks.gesture(tree, ply, move)
    hooks.make(tree, ply, move)


@compiled
def descend_by_passing(tree: Tree, search: Search, ply: int) -> Any:
    """Returns whether a pass was made. Two in a row would prove nothing."""
    search.path[ply], search.gestures[ply + 2] = NO_MOVE, 0
    return search.path[ply - 1] != NO_MOVE and hooks.make_pass(tree, ply)


@compiled
def evaluation(tree: Tree, ply: int, remembered: int) -> Any:
    return hooks.evaluate(tree, ply) if remembered == UNKNOWN else remembered


@compiled
def repeats(search: Search, ply: int, quiet_plies: int) -> bool:
    """Whether this position is a third occurrence, or a second within the line being searched."""
    here = search.past + ply
    seen = False
    for earlier in range(here - 4, max(here - quiet_plies, 0) - 1, -2):
        if search.keys[earlier] == search.keys[here]:
            if seen or (earlier > search.past and not search.plain):
                return True
            seen = True
    return False


@compiled
def overlooks(search: Search, node: Node, ply: int, move: int) -> Any:
    """A blind spot that stays put for the whole of one decision, as a person's does.

    A forced reply, or taking the piece that just moved, is missed only by two slips in a row.
    """
    if not search.oversight:
        return False
    chance = search.oversight
    if node.forced or (move ^ search.path[ply - 1]) & TARGET_BITS == 0:
        chance = chance * chance // ODDS
    return scramble(node.key ^ search.salt ^ move) & (ODDS - 1) < chance


@compiled
def extend_line(search: Search, ply: int, move: int) -> None:
    """The best line from `ply` is now `move`, then the best line from the next ply."""
    search.lines[ply, 0] = move
    for index in range(search.line_lengths[ply + 1]):
        search.lines[ply, index + 1] = search.lines[ply + 1, index]
    search.line_lengths[ply] = search.line_lengths[ply + 1] + 1
