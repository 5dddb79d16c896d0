"""What a search learns as it goes: which moves to try first.

A loop that plainly starts at 0 or above spares numba a test for a negative index at each step.
"""

from typing import Any

from matchbox.agents.search import hooks
from matchbox.agents.search.bits import compiled, inlined
from matchbox.agents.search.hooks import MAX_MOVES, SQUARE_PAIRS, Array, Tree
from matchbox.agents.search.memory import NO_MOVE, Search
from matchbox.agents.search.transpositions import MOVE_BITS

LIMIT = 16_384
"""No entry of a history goes beyond this."""
_KILLER_RANK = 4 * LIMIT
_GAIN_RANK = 8 * LIMIT
SKIPPED = -(1 << 30)
"""Replaces the rank of a move that was not searched, which so takes no blame."""

_A_PROMISE = LIMIT // 2 - 1
_REWARD_A_PLY, _LARGEST_REWARD = 280, 2200
_TELLING_DEPTH = 3
_A_POINT_OF_SWING, _TEMPO, _LARGEST_SWING = 10, 20, 120


@compiled
def lead_with(search: Search, ply: int, count: int, first: int) -> int:
    """Put the table's move in front, and return how many moves that settles: 1, or 0.

    It often ends the node's search, and then the others are never ranked.
    """
    if first != NO_MOVE:
        moves = search.moves[ply]
        for index in range(count):
            if moves[index] & MOVE_BITS == first:
                moves[0], moves[index] = moves[index], moves[0]
                search.ranks[ply, 0] = _KILLER_RANK
                return 1
    return 0


@inlined
def next_move(tree: Tree, search: Search, ply: int, index: int, led: Any, count: int) -> Any:
    """Bring the best remaining move to `index`. Most nodes never need a full sort."""
    moves, ranks = search.moves[ply], search.ranks[ply]
    if index < led:
        return moves[index]
    if index == led:
        _rank_moves(tree, search, ply, led, count)
    # With the place packed below the rank, a maximum finds both, and it needs no branch.
    packed, last = SKIPPED * MAX_MOVES, MAX_MOVES - 1
    for other in range(max(index, 0), count):
        packed = max(packed, ranks[other] * MAX_MOVES + last - other)
    best = last - (packed & last)
    moves[index], moves[best] = moves[best], moves[index]
    ranks[index], ranks[best] = ranks[best], ranks[index]
    return moves[index]


@compiled
def _rank_moves(tree: Tree, search: Search, ply: int, start: int, count: int) -> None:
    """Winning captures, killers, quiet moves by history and promise, then losing captures."""
    history = search.history[tree.nodes[ply].turn]
    replies = search.sequels[search.gestures[ply + 1]]
    follow_ups = search.sequels[search.gestures[ply]]
    moves, ranks, killers = search.moves[ply], search.ranks[ply], search.killers[ply]
    glanced = False
    for index in range(max(start, 0), count):
        move = moves[index]
        gain = hooks.gain(tree, ply, move)
        if gain:
            rank = gain + (_GAIN_RANK if gain > 0 else -_GAIN_RANK)
        elif move == killers[0] or move == killers[1]:
            rank = _KILLER_RANK + (move == killers[0])
        else:
            if not glanced:
                hooks.glance(tree, ply)
                glanced = True
            gesture = hooks.gesture(tree, ply, move)
            rank = history[move & (SQUARE_PAIRS - 1)] + replies[gesture] + follow_ups[gesture]
            rank += _A_PROMISE * hooks.promise(tree, ply, move)
        ranks[index] = rank


@compiled
def is_ordinary(rank: int) -> bool:
    return rank < _KILLER_RANK


@compiled
def is_quiet(rank: int) -> bool:
    return abs(rank) < _GAIN_RANK


@compiled
def gain_of(rank: int) -> int:
    """For a move that is not quiet."""
    return rank - _GAIN_RANK if rank > 0 else rank + _GAIN_RANK


@compiled
def reward_cutoff(tree: Tree, search: Search, ply: int, index: int, depth: int) -> None:
    """Promote the quiet move at `index`, and demote the quiet moves that were tried before it."""
    moves, killers = search.moves[ply], search.killers[ply]
    if moves[index] != killers[0]:
        killers[0], killers[1] = moves[index], killers[0]
    for tried in range(index + 1):
        move = moves[tried]
        if is_quiet(search.ranks[ply, tried]) and (tried or not hooks.gain(tree, ply, move)):
            _credit(tree, search, ply, move, _reward(depth) * (1 if tried == index else -1))


@compiled
def reward_last_move(tree: Tree, search: Search, ply: int, depth: int) -> None:
    """For when no reply to it was good enough. Only a move that can be undone is surely quiet."""
    if depth >= _TELLING_DEPTH and tree.nodes[ply].quiet_plies:
        _credit(tree, search, ply - 1, search.path[ply - 1], _reward(depth) // 2)


@compiled
def note_swing(tree: Tree, search: Search, ply: int, swing: int) -> None:
    """Credit the last move with what it did for the evaluation, before any search has judged it."""
    if tree.nodes[ply].quiet_plies:
        change = _A_POINT_OF_SWING * (max(-_LARGEST_SWING, min(swing, _LARGEST_SWING)) + _TEMPO)
        _credit_alone(tree, search, ply - 1, search.path[ply - 1], change)


@compiled
def _reward(depth: int) -> int:
    return min(_REWARD_A_PLY * depth - _REWARD_A_PLY // 2, _LARGEST_REWARD)


@compiled
def _credit(tree: Tree, search: Search, ply: int, move: int, change: int) -> None:
    _credit_alone(tree, search, ply, move, change)
    for earlier in range(ply, ply + 2):
        nudge(search.sequels[search.gestures[earlier]], hooks.gesture(tree, ply, move), change)


@compiled
def _credit_alone(tree: Tree, search: Search, ply: int, move: int, change: int) -> None:
    nudge(search.history[tree.nodes[ply].turn], move & (SQUARE_PAIRS - 1), change)


@compiled
def nudge(history: Array, slot: int, change: int) -> None:
    """The nearer an entry is to the limit, the less it moves towards it."""
    history[slot] += change - history[slot] * abs(change) // LIMIT
