"""Minimax with alpha-beta pruning, in its negamax form, as a principal variation search.

Constants in recursive calls are cast to their types. A literal would get a compiled version of
its own, which crashes when it is loaded from the cache. Every recursive call stays in `negamax`,
since numba cannot compile functions that call each other in a ring.
"""

from typing import Any

import numpy as np

from matchbox.agents.search import (
    correction,
    depths,
    history,
    hooks,
    memory,
    pruning,
    transpositions,
)
from matchbox.agents.search.bits import compiled, inlined
from matchbox.agents.search.hooks import DECIDED, INFINITY, UNKNOWN, WIN, Array, Tree
from matchbox.agents.search.memory import MAX_PLY, NO_MOVE, PLY_BITS, Search
from matchbox.agents.search.quiescence import quiesce
from matchbox.agents.search.transpositions import AT_LEAST, AT_MOST, EXACT, MOVE_BITS, Known

_SINGULAR_MARGIN, _DOUBLY_SINGULAR_MARGIN = 2, 25


@compiled
def negamax(
    tree: Tree, search: Search, table: Array, ply: int, depth: int, alpha: int, beta: int, cut: bool
) -> Any:
    """The score of the node at `ply`. `cut` says that some move is expected to reach beta."""
    ply &= PLY_BITS
    node, barred = tree.nodes[ply], search.barred[ply]
    selective, whole = not search.plain, barred == NO_MOVE
    if selective and whole and node.forced and ply <= 2 * search.root_depth:
        depth += 1
    if (depth <= 0 and selective) or ply >= MAX_PLY:
        return quiesce(tree, search, table, ply, alpha, beta)
    verdict = memory.enter(tree, search, ply)
    if verdict != UNKNOWN:
        return verdict
    if alpha >= WIN - ply:
        return alpha  # A quicker win has been found already.

    scouting = selective and beta - alpha == 1
    tabled = depth >= search.tabled_depth
    known = transpositions.recall(table, node.key, ply, tabled)
    if scouting and whole and known.depth >= depth and transpositions.settles(known, beta):
        return known.score
    if selective and depths.is_unguided(search, depth, known, scouting and not cut):
        depth -= 1

    evaluation, standing, improving = _take_stock(tree, search, ply, known)
    if selective and whole and search.daring:
        depth += _look_back(tree, search, ply, depth, standing)
    if scouting and whole and pruning.is_runaway(search, depth, known, beta):
        return (beta + known.score) // 2
    if scouting and whole and not node.forced and abs(beta) < DECIDED:
        hope = known.score if transpositions.settles(known, standing) else standing
        lead = hope - beta
        if pruning.is_far_ahead(search, depth, lead, improving):
            return hope if hope >= DECIDED else beta + lead // 2
        # A side that stays ahead even after passing needs no full search.
        if pruning.may_pass(depth, lead) and memory.descend_by_passing(tree, search, ply):
            rest = depths.depth_after_pass(search, depth, lead)
            score = -negamax(tree, search, table, ply + 1, rest, -beta, -alpha, not cut)
            if score >= beta:
                return score if score < DECIDED else beta

    # The table's move is searched deeper if no other comes close to it.
    extension = 0
    if selective and whole and depths.may_be_singular(search, ply, depth, known):
        close = known.score - _SINGULAR_MARGIN * depth
        search.barred[ply] = known.move
        score = negamax(tree, search, table, ply, (depth - 1) // 2, close - 1, close, cut)
        search.barred[ply], search.line_lengths[ply] = NO_MOVE, 0
        if score < close:
            extension = 1 + (scouting and score < close - _DOUBLY_SINGULAR_MARGIN)
        elif scouting and close >= beta:
            return close  # Two moves reach beta.
        elif known.score >= beta:
            extension = -1

    count = hooks.generate(tree, ply, search.moves[ply], np.bool_(True))
    if count == 0:
        return hooks.stuck_result(tree, ply) * (WIN - ply)
    if depth <= 0:
        return hooks.material(tree, ply)

    led = history.lead_with(search, ply, count, known.move)
    led_by_capture = led != 0 and hooks.gain(tree, ply, search.moves[ply, 0]) > 0
    best, best_move = -INFINITY, NO_MOVE
    for index in range(count):
        move = history.next_move(tree, search, ply, index, led, count)
        rank = search.ranks[ply, index]
        search.ranks[ply, index] = history.SKIPPED
        if move & MOVE_BITS == barred or memory.overlooks(search, node, ply, move):
            continue
        late = selective and best > -DECIDED and not node.forced
        prunable = late and scouting and history.is_ordinary(rank)
        if prunable and pruning.is_too_late(search, depth, index, improving):
            break
        quiet, deficit = history.is_quiet(rank), alpha - standing
        if prunable and quiet and pruning.is_hopeless(search, depth, rank, deficit):
            break
        memory.descend(tree, search, ply, move)
        child = tree.nodes[ply + 1]
        calm = quiet and not child.forced
        if prunable and calm and pruning.is_futile(search, depth, deficit):
            continue
        if depth > search.tabled_depth:
            transpositions.warm(table, child.key)
        if prunable and pruning.loses_too_much(tree, ply, move, rank, depth):
            continue
        search.ranks[ply, index] = rank

        rest = depth - 1 + (extension if index < led else 0)
        score = alpha + 1
        if best > -INFINITY:
            less = 0
            if late and (rank < 0 or quiet):
                doubts = int(cut) + int(not improving) - int(not scouting) - child.forced
                doubts += int(led_by_capture and quiet)
                less = depths.reduction(search, depth, index, rank, doubts)
            refutable, search.lessened[ply + 1] = less > 0 or not cut, less
            score = -negamax(
                tree, search, table, ply + 1, rest - less, -alpha - 1, -alpha, refutable
            )
            search.lessened[ply + 1] = 0
            if less and score > alpha:
                rest += depths.second_look(search, depth, less, score - best)
                score = -negamax(tree, search, table, ply + 1, rest, -alpha - 1, -alpha, not cut)
        if best == -INFINITY or alpha < score < beta:
            score = -negamax(
                tree, search, table, ply + 1, rest, -beta, -alpha, scouting and not cut
            )
        if search.stopped:
            return 0

        best = max(best, score)
        if score > alpha:
            alpha, best_move = score, move
            if not scouting:
                memory.extend_line(search, ply, move)
        if score >= beta:
            if hooks.gain(tree, ply, move) == 0:
                history.reward_cutoff(tree, search, ply, index, depth)
            break
        if selective and move == best_move and depths.is_settled(depth, score):
            depth -= 1

    if best == -INFINITY:
        return hooks.evaluate(tree, ply) if whole else alpha  # Every move was left out.
    if best_move == NO_MOVE:
        history.reward_last_move(tree, search, ply, depth)
    if whole and tabled:
        bound = AT_LEAST if best >= beta else AT_MOST if best_move == NO_MOVE else EXACT
        _learn(tree, search, table, ply, Known(best_move, best, evaluation, depth, bound), standing)
    return best


@inlined
def _take_stock(tree: Tree, search: Search, ply: int, known: Known) -> tuple[int, int, bool]:
    """The evaluation, the same corrected, and whether that has risen since this side last moved."""
    search.killers[ply + 1, 0] = search.killers[ply + 1, 1] = NO_MOVE
    earlier = search.standing[ply - 2] if ply >= 2 else -INFINITY
    if tree.nodes[ply].forced or search.plain:
        search.standing[ply] = earlier
        return UNKNOWN, -INFINITY, False
    evaluation = memory.evaluation(tree, ply, known.evaluation)
    standing = search.standing[ply] = correction.corrected(tree, search, ply, evaluation)
    return evaluation, standing, standing > earlier


@inlined
def _look_back(tree: Tree, search: Search, ply: int, depth: int, standing: int) -> int:
    """Learn from what the last move did for the evaluation, and return the plies to add."""
    if tree.nodes[ply].forced or tree.nodes[ply - 1].forced:
        return 0
    swing = -standing - search.standing[ply - 1]
    history.note_swing(tree, search, ply, swing)
    return depths.hindsight(search, depth, search.lessened[ply], swing)


@inlined
def _learn(tree: Tree, search: Search, table: Array, ply: int, found: Known, standing: int) -> None:
    transpositions.store(table, tree.nodes[ply].key, ply, search.age, found)
    # A capture's gain is no error of the evaluation, which is never asked to foresee one.
    quiet = found.move == NO_MOVE or hooks.gain(tree, ply, found.move) == 0
    judged = search.correction and found.evaluation != UNKNOWN
    if judged and quiet and transpositions.settles(found, standing):
        correction.note_error(tree, search, ply, found.score - standing, found.depth)
