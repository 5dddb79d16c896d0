"""What a search remembers: scores of positions, good quiet moves and the path so far."""

from typing import Any

import numpy as np

from matchbox.agents.search import hooks
from matchbox.agents.search.bits import compiled
from matchbox.agents.search.hooks import MAX_MOVES, SQUARE_PAIRS, Array, Tree

MAX_PLY = 120
MAX_PAST = 128
"""No game's draw rule lets a run of reversible plies get longer."""

WIN = 30_000
DECIDED = WIN - 2 * MAX_PLY
"""Scores beyond this are forced wins, less one for each ply that they take."""
INFINITY = WIN + 1

NO_MOVE = -1
ODDS = 1 << 16
EXACT, AT_LEAST, AT_MOST = 1, 2, 3

ENTRY = np.dtype(
    [("check", "i4"), ("score", "i2"), ("depth", "i1"), ("bound", "i1"), ("move", "i8")], align=True
)
SEARCH = np.dtype(
    [
        ("stopped", "i8"),  # Another thread may set this.
        ("nodes", "i8"),
        ("node_limit", "i8"),
        ("root_depth", "i8"),
        ("plain", "i8"),  # Exact minimax on material, to a fixed depth.
        ("oversight", "i8"),  # Out of ODDS.
        ("salt", "i8"),
        ("past", "i8"),  # How many of `keys` come before the root.
        ("keys", "i8", MAX_PAST + MAX_PLY + 1),
        ("path", "i8", MAX_PLY + 1),  # The move made at each ply.
        ("standing", "i8", MAX_PLY + 1),  # Each ply's static evaluation.
        ("moves", "i8", (MAX_PLY + 1, MAX_MOVES)),
        ("ranks", "i8", (MAX_PLY + 1, MAX_MOVES)),
        ("whims", "i8", MAX_MOVES),  # A bonus for each root move.
        ("killers", "i8", (MAX_PLY + 1, 2)),
        ("history", "i8", (2, SQUARE_PAIRS)),
        ("lines", "i8", (MAX_PLY + 2, MAX_PLY + 2)),
        ("line_lengths", "i8", MAX_PLY + 2),
    ],
    align=True,
)
type Search = Any

_HISTORY_LIMIT = 16_384
_KILLER_RANK = 2 * _HISTORY_LIMIT
_GAIN_RANK = 4 * _HISTORY_LIMIT
_TABLE_RANK = 1 << 40


@compiled
def probe(table: Array, key: int) -> Any:
    """The slot for `key`, which `holds` it or something else. The size is a power of two."""
    return table[key & (len(table) - 1)]


@compiled
def holds(entry: Any, key: int) -> Any:
    return entry.bound != 0 and entry.check == key >> 32


@compiled
def shift_win(score: int, plies: int) -> int:
    """The table counts a win from its own position, and the search from the root."""
    if score >= DECIDED:
        return score + plies
    return score - plies if score <= -DECIDED else score


@compiled
def store(table: Array, key: int, depth: int, score: int, bound: int, move: int) -> None:
    entry = probe(table, key)
    same = holds(entry, key)
    if same and bound != EXACT and depth + 3 < entry.depth:
        return
    if move != NO_MOVE or not same:
        entry.move = move
    entry.check = key >> 32
    entry.score = score
    entry.depth = depth
    entry.bound = bound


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
def rank_moves(tree: Tree, search: Search, ply: int, count: int, first: int) -> None:
    """`first`, winning captures, killers, quiet moves by their history, then losing captures."""
    turn = tree.nodes[ply].turn
    for index in range(count):
        move = search.moves[ply, index]
        gain = hooks.gain(tree, ply, move)
        if move == first:
            rank = _TABLE_RANK
        elif gain:
            rank = gain + (_GAIN_RANK if gain > 0 else -_GAIN_RANK)
        elif move == search.killers[ply, 0]:
            rank = _KILLER_RANK + 1
        elif move == search.killers[ply, 1]:
            rank = _KILLER_RANK
        else:
            rank = search.history[turn, move & (SQUARE_PAIRS - 1)]
        search.ranks[ply, index] = rank


@compiled
def is_ordinary(rank: int) -> bool:
    return rank < _KILLER_RANK


@compiled
def is_losing(rank: int) -> bool:
    return rank < -_GAIN_RANK


@compiled
def next_move(search: Search, ply: int, index: int, count: int) -> Any:
    """Bring the best-ranked remaining move to `index`. Most nodes never need a full sort."""
    moves, ranks = search.moves[ply], search.ranks[ply]
    best = index
    for other in range(index + 1, count):
        if ranks[other] > ranks[best]:
            best = other
    moves[index], moves[best] = moves[best], moves[index]
    ranks[index], ranks[best] = ranks[best], ranks[index]
    return moves[index]


@compiled
def reward_cutoff(search: Search, ply: int, turn: int, index: int, depth: int) -> None:
    """Promote the quiet move at `index`, and demote the quiet moves that were tried before it."""
    move = search.moves[ply, index]
    if move != search.killers[ply, 0]:
        search.killers[ply, 1] = search.killers[ply, 0]
        search.killers[ply, 0] = move
    bonus = min(24 * depth * depth, _HISTORY_LIMIT // 8)
    for tried in range(index + 1):
        if tried == index or abs(search.ranks[ply, tried]) < _GAIN_RANK:
            slot = search.moves[ply, tried] & (SQUARE_PAIRS - 1)
            fade = search.history[turn, slot] * bonus // _HISTORY_LIMIT
            search.history[turn, slot] += (bonus if tried == index else -bonus) - fade


@compiled
def extend_line(search: Search, ply: int, move: int) -> None:
    """The best line from `ply` is now `move`, then the best line from the next ply."""
    search.lines[ply, 0] = move
    for index in range(search.line_lengths[ply + 1]):
        search.lines[ply, index + 1] = search.lines[ply + 1, index]
    search.line_lengths[ply] = search.line_lengths[ply + 1] + 1
