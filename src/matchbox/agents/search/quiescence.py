"""Play out captures and forced moves, so that no score is taken in mid-exchange."""

from typing import Any

import numpy as np

from matchbox.agents.search import correction, history, hooks, memory, transpositions
from matchbox.agents.search.bits import compiled
from matchbox.agents.search.hooks import DECIDED, INFINITY, UNKNOWN, WIN, Array, Tree
from matchbox.agents.search.memory import MAX_PLY, NO_MOVE, PLY_BITS, Search
from matchbox.agents.search.transpositions import AT_LEAST, AT_MOST, Known

_WINDFALL_MARGINS = 2
"""What a capture may be worth beyond the piece that it takes."""


@compiled
def quiesce(tree: Tree, search: Search, table: Array, ply: int, alpha: int, beta: int) -> Any:
    ply &= PLY_BITS
    node = tree.nodes[ply]
    verdict = memory.enter(tree, search, ply)
    if verdict != UNKNOWN:
        return verdict
    if ply >= MAX_PLY:
        return hooks.evaluate(tree, ply)
    tabled = search.tabled_depth == 0
    known = transpositions.recall(table, node.key, ply, tabled)
    if beta - alpha == 1 and transpositions.settles(known, beta):
        return known.score

    evaluation, standing = UNKNOWN, -INFINITY
    if not node.forced:
        evaluation = memory.evaluation(tree, ply, known.evaluation)
        standing = correction.corrected(tree, search, ply, evaluation)
        if abs(known.score) < DECIDED and transpositions.settles(known, standing):
            standing = known.score
        if standing >= beta:
            if tabled and not known.bound:
                found = Known(NO_MOVE, standing, evaluation, 0, AT_LEAST)
                transpositions.store(table, node.key, ply, search.age, found)
            return standing
    count = hooks.generate(tree, ply, search.moves[ply], node.forced != 0)
    if count == 0:
        return hooks.stuck_result(tree, ply) * (WIN - ply) if node.forced else standing

    best, best_move = standing, NO_MOVE
    for index in range(count):
        move = history.next_move(tree, search, ply, index, np.int64(0), count)
        if best > -DECIDED and _is_idle(
            search, node.forced, search.ranks[ply, index], alpha - standing
        ):
            break
        if memory.overlooks(search, node, ply, move):
            continue
        memory.descend(tree, search, ply, move)
        if tabled:
            transpositions.warm(table, tree.nodes[ply + 1].key)
        best = max(best, -quiesce(tree, search, table, ply + 1, -beta, -max(alpha, best)))
        if best >= beta:
            best_move = move
            break
    if best == -INFINITY:
        return hooks.evaluate(tree, ply)  # Every move was overlooked.
    if tabled and not search.stopped:
        bound = AT_LEAST if best >= beta else AT_MOST
        found = Known(best_move, best, evaluation, 0, bound)
        transpositions.store(table, node.key, ply, search.age, found)
    return best


@compiled
def _is_idle(search: Search, forced: int, rank: int, deficit: int) -> Any:
    """Whether this move, and so each one after it, can be left out once a loss is ruled out."""
    if history.is_quiet(rank):
        return search.few_evasions != 0
    gain = history.gain_of(rank)
    return gain < 0 or (not forced and gain + _WINDFALL_MARGINS * search.margin < deficit)
