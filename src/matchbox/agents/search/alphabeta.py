"""Minimax with alpha-beta pruning, in its negamax form.

Constants in recursive calls are cast to their types. A literal would get a compiled version of
its own, which crashes when it is loaded from the cache.
"""

import math
from typing import Any

import numpy as np
from numba import njit

from matchbox.agents.search import hooks, memory
from matchbox.agents.search.bits import JIT_OPTIONS, compiled, scramble
from matchbox.agents.search.hooks import TARGET_BITS, Array, Node, Tree
from matchbox.agents.search.memory import (
    AT_LEAST,
    AT_MOST,
    DECIDED,
    EXACT,
    INFINITY,
    MAX_PLY,
    NO_MOVE,
    ODDS,
    WIN,
    Search,
)

_FUTILITY_DEPTH = 6
_FUTILITY_MARGIN = 85
"""The most that one more ply is expected to change a score."""
_PASS_DEPTH = 3
_REDUCTIONS = np.array(
    [[int(0.7 + math.log(d) * math.log(n) / 2.3) for n in range(1, 65)] for d in range(1, 65)]
)
"""By depth and place in the order: the later a quiet move, the less deeply it is first tried."""


@njit(nogil=True, **JIT_OPTIONS)
def list_root_moves(tree: Tree, searches: Array) -> Any:
    return hooks.generate(tree, np.int64(0), searches[0].moves[0], np.bool_(True))


@njit(nogil=True, **JIT_OPTIONS)
def search_root(tree: Tree, searches: Array, table: Array, count: int, depth: int) -> int:
    """One iteration. The best move so far ends up first, even if the search is stopped.

    Moves compete on their score plus their whim. Shifting each window by the whim keeps that as
    cheap as an ordinary search. Returns the best move's true score, or -INFINITY if none has one.
    """
    search = searches[0]
    search.root_depth = depth
    root: Any = np.int64(0)
    moves, whims = search.moves[0], search.whims
    best_score = best_appeal = -INFINITY
    for index in range(count):
        move, whim = moves[index], whims[index]
        search.path[root] = move
        hooks.make(tree, root, move)
        alpha = best_appeal if abs(best_appeal) >= DECIDED else best_appeal - whim
        score = alpha + 1
        if index:
            score = -_negamax(tree, search, table, root + 1, depth - 1, -alpha - 1, -alpha)
        if score > alpha:
            score = -_negamax(tree, search, table, root + 1, depth - 1, root - INFINITY, -alpha)
        if search.stopped:
            break
        if score > alpha:
            best_score = score
            best_appeal = score if abs(score) >= DECIDED else score + whim
            memory.extend_line(search, root, move)
            for place in range(index, 0, -1):
                moves[place], whims[place] = moves[place - 1], whims[place - 1]
            moves[0], whims[0] = move, whim
    return best_score


@njit(nogil=True, **JIT_OPTIONS)
def count_leaves(tree: Tree, searches: Array, ply: int, depth: int) -> Any:
    """Perft below the node at `ply`."""
    moves = searches[0].moves[ply]
    count = hooks.generate(tree, ply, moves, np.bool_(True))
    if depth == 1:
        return count
    leaves = 0
    for index in range(count):
        hooks.make(tree, ply, moves[index])
        leaves += count_leaves(tree, searches, ply + 1, depth - 1)
    return leaves


@njit(nogil=True, **JIT_OPTIONS)
def descend(tree: Tree, ply: int, move: int) -> None:
    hooks.make(tree, ply, move)


@compiled
def _negamax(
    tree: Tree, search: Search, table: Array, ply: int, depth: int, alpha: int, beta: int
) -> Any:
    node = tree.nodes[ply]
    selective = not search.plain
    if selective and node.forced and ply <= 2 * search.root_depth:
        depth += 1
    if (depth <= 0 and selective) or ply >= MAX_PLY:
        return _quiesce(tree, search, ply, alpha, beta)
    if _enter(tree, search, ply):
        return 0

    scouting = selective and beta - alpha == 1
    entry = memory.probe(table, node.key)
    first = NO_MOVE
    if memory.holds(entry, node.key):
        first = entry.move
        known = memory.shift_win(int(entry.score), -ply)
        if scouting and entry.depth >= depth and _settles(entry.bound, known, beta):
            return known
    elif selective and depth >= 4:
        depth -= 1  # With no move to try first, a full-depth search here is poor value.

    standing = search.standing[ply] = hooks.evaluate(tree, ply)
    prunable = scouting and not node.forced and abs(beta) < DECIDED
    if prunable and depth <= _FUTILITY_DEPTH and standing - _FUTILITY_MARGIN * depth >= beta:
        return standing
    # A side that stays ahead even after passing needs no full search.
    if prunable and depth >= _PASS_DEPTH and standing >= beta and hooks.make_pass(tree, ply):
        shallower = depth - _PASS_DEPTH - 1 - depth // 4
        if -_negamax(tree, search, table, ply + 1, shallower, -beta, -alpha) >= beta:
            return beta

    count = hooks.generate(tree, ply, search.moves[ply], np.bool_(True))
    if count == 0:
        return hooks.stuck_result(tree, ply) * (WIN - ply)
    if depth <= 0:
        return hooks.material(tree, ply)
    memory.rank_moves(tree, search, ply, count, first)

    improving = ply > 2 and standing > search.standing[ply - 2]
    best, best_move = -INFINITY, NO_MOVE
    for index in range(count):
        move = memory.next_move(search, ply, index, count)
        if _overlooks(search, node, ply, move):
            continue
        search.path[ply] = move
        hooks.make(tree, ply, move)
        late = (
            selective
            and best > -DECIDED
            and memory.is_ordinary(search.ranks[ply, index])
            and not (node.forced or tree.nodes[ply + 1].forced)
        )
        if late and prunable and _is_futile(depth, index, alpha - standing, improving):
            continue

        score = alpha + 1
        if best > -INFINITY:
            cut = _reduction(depth, index, scouting) if late else 0
            score = -_negamax(tree, search, table, ply + 1, depth - 1 - cut, -alpha - 1, -alpha)
            if cut and score > alpha:
                score = -_negamax(tree, search, table, ply + 1, depth - 1, -alpha - 1, -alpha)
        if best == -INFINITY or alpha < score < beta:
            score = -_negamax(tree, search, table, ply + 1, depth - 1, -beta, -alpha)
        if search.stopped:
            return 0

        best = max(best, score)
        if score > alpha:
            alpha, best_move = score, move
            memory.extend_line(search, ply, move)
        if score >= beta:
            if hooks.gain(tree, ply, move) == 0:
                memory.reward_cutoff(search, ply, node.turn, index, depth)
            break

    if best == -INFINITY:
        return standing  # Every move was overlooked.
    bound = AT_LEAST if best >= beta else AT_MOST if best_move == NO_MOVE else EXACT
    memory.store(table, node.key, depth, memory.shift_win(best, ply), bound, best_move)
    return best


@compiled
def _quiesce(tree: Tree, search: Search, ply: int, alpha: int, beta: int) -> Any:
    """Play out captures and forced moves, so that no score is taken in mid-exchange."""
    node = tree.nodes[ply]
    if _enter(tree, search, ply):
        return 0
    if ply >= MAX_PLY:
        return hooks.evaluate(tree, ply)
    best = -INFINITY
    if not node.forced:
        best = hooks.evaluate(tree, ply)
        if best >= beta:
            return best
    count = hooks.generate(tree, ply, search.moves[ply], node.forced != 0)
    if count == 0 and node.forced:
        return hooks.stuck_result(tree, ply) * (WIN - ply)
    memory.rank_moves(tree, search, ply, count, NO_MOVE)
    for index in range(count):
        move = memory.next_move(search, ply, index, count)
        if best > -DECIDED and memory.is_losing(search.ranks[ply, index]):
            break
        if _overlooks(search, node, ply, move):
            continue
        search.path[ply] = move
        hooks.make(tree, ply, move)
        best = max(best, -_quiesce(tree, search, ply + 1, -beta, -max(alpha, best)))
        if best >= beta:
            break
    return hooks.evaluate(tree, ply) if best == -INFINITY else best


@compiled
def _enter(tree: Tree, search: Search, ply: int) -> Any:
    """Count a node, and say whether it needs no search: a draw, or the budget is spent."""
    node = tree.nodes[ply]
    search.nodes += 1
    if search.nodes >= search.node_limit:
        search.stopped = True
    search.line_lengths[ply] = 0
    search.keys[search.past + ply] = node.key
    return (
        search.stopped != 0
        or memory.repeats(search, ply, node.quiet_plies)
        or hooks.is_drawn(tree, ply)
    )


@compiled
def _settles(bound: int, score: int, beta: int) -> bool:
    return bound == EXACT or bound == (AT_LEAST if score >= beta else AT_MOST)


@compiled
def _overlooks(search: Search, node: Node, ply: int, move: int) -> Any:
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
def _is_futile(depth: int, index: int, deficit: int, improving: bool) -> bool:
    """Whether a quiet move comes too late in the order, or too far behind, to matter."""
    patience = 3 + depth * depth * (2 if improving else 1)
    return depth <= _FUTILITY_DEPTH and (
        index > patience or deficit > _FUTILITY_MARGIN * (depth + 1)
    )


@compiled
def _reduction(depth: int, index: int, scouting: bool) -> Any:
    if depth < 3 or index < 2:
        return 0
    cut = _REDUCTIONS[min(depth, 63), min(index, 63)] - (0 if scouting else 1)
    return max(0, min(cut, depth - 2))
