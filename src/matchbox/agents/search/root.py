"""The compiled search's entry points."""

from typing import Any

import numpy as np
from numba import njit

from matchbox.agents.search import depths, hooks, memory
from matchbox.agents.search.alphabeta import negamax
from matchbox.agents.search.bits import JIT_OPTIONS, compiled
from matchbox.agents.search.hooks import DECIDED, INFINITY, Array, Tree
from matchbox.agents.search.memory import Search

_ASPIRING_DEPTH = 5


@njit(nogil=True, **JIT_OPTIONS)
def list_root_moves(tree: Tree, searches: Array) -> Any:
    return hooks.generate(tree, np.int64(0), searches[0].moves[0], np.bool_(True))


@njit(nogil=True, **JIT_OPTIONS)
def iterate(tree: Tree, searches: Array, table: Array, count: int, depth: int, guess: int) -> int:
    """One iteration. The best move so far ends up first, even if the search is stopped.

    It looks in a window round `guess`, and widens it until the score falls inside. Returns the
    best move's score, or `guess` if it was stopped before any move had one.
    """
    search = searches[0]
    search.root_depth = depth
    search.standing[0] = hooks.evaluate(tree, np.int64(0))
    aspiring = search.window and depth >= _ASPIRING_DEPTH and not search.whimsical
    below = above = search.window if aspiring and abs(guess) < DECIDED else 2 * INFINITY
    while True:
        alpha, beta = max(guess - below, -INFINITY), min(guess + above, INFINITY)
        score = _try_moves(tree, search, table, count, alpha, beta)
        if search.stopped or alpha < score < beta:
            return guess if score == -INFINITY else score
        if score >= beta:
            above = 2 * (score - guess)
        else:
            below *= 3


# Merged into its caller as source. Otherwise the whole search would be optimised once more.
@njit(inline="always", **JIT_OPTIONS)
def _try_moves(tree: Tree, search: Search, table: Array, count: int, floor: int, beta: int) -> Any:
    """The best move's true score, or -INFINITY if none is above `floor`.

    Moves compete on their score plus their whim. Shifting each window by the whim keeps that as
    cheap as an ordinary search.
    """
    root: Any = np.int64(0)
    moves, whims, rest = search.moves[0], search.whims, search.root_depth - 1
    best_score, best_appeal = -INFINITY, floor
    cut: Any = np.bool_(True)
    for index in range(count):
        move, whim, nodes = moves[index], whims[index], search.nodes
        memory.descend(tree, search, root, move)
        alpha = best_appeal if abs(best_appeal) >= DECIDED else best_appeal - whim
        score = alpha + 1
        if index:
            less = _reduction(tree, search, index, move)
            # Reduced, and then in full if that beats alpha.
            for depth in range(rest - less, rest + 1, max(less, 1)):
                score = -negamax(tree, search, table, root + 1, depth, -alpha - 1, -alpha, cut)
                if score <= alpha:
                    break
        if score > alpha:
            score = -negamax(tree, search, table, root + 1, rest, -beta, -alpha, not cut)
        if search.stopped:
            break
        if score > alpha:
            best_score = score
            best_appeal = score if abs(score) >= DECIDED else score + whim
            search.best_effort = search.nodes - nodes
            memory.extend_line(search, root, move)
            for place in range(index, 0, -1):
                moves[place], whims[place] = moves[place - 1], whims[place - 1]
            moves[0], whims[0] = move, whim
            if score >= beta:
                break
    return best_score


@compiled
def _reduction(tree: Tree, search: Search, index: int, move: int) -> Any:
    """Root moves are in no good order after the first few, so they are reduced gently."""
    root: Any = np.int64(0)
    no_history, trust = root, root - 1
    if search.plain or search.whimsical or tree.nodes[1].forced or hooks.gain(tree, root, move):
        return 0
    return depths.reduction(search, search.root_depth, index, no_history, trust)


@njit(nogil=True, **JIT_OPTIONS)
def count_leaves(tree: Tree, searches: Array, ply: int, move: int, depth: int) -> Any:
    """Perft: the lines of `depth` plies that begin with `move`, from the node at `ply`."""
    if depth == 1:
        return 1
    hooks.make(tree, ply, move)
    replies = searches[0].moves[ply + 1]
    count = hooks.generate(tree, ply + 1, replies, np.bool_(True))
    if depth == 2:
        return count
    leaves = 0
    for index in range(count):
        leaves += count_leaves(tree, searches, ply + 1, replies[index], depth - 1)
    return leaves
