"""The exact result of every checkers position with up to four pieces, by retrograde analysis.

A position is turned so that Black is to move. Its pieces are then a set of numbers below 128, a
kind and a square each, and its place in the table is that set's rank among all such sets.

An entry is 0 for a draw, or else one more than the plies that best play lasts, so it is even if
the mover wins. The forty-move rule is left to the search.
"""

from math import comb
from typing import Any

import numpy as np
from numba import njit

from matchbox.agents.checkers.node import SQUARE_OF
from matchbox.agents.search.bits import JIT_OPTIONS, compiled, count, lowest, without_lowest
from matchbox.agents.search.hooks import Array
from matchbox.games.checkers import rules
from matchbox.games.checkers.rules import BLACK, WHITE

MOST_PIECES = 4
DRAWN = 0

_SQUARES = 32
_NUMBERS = 4 * _SQUARES
_SETS = np.array([[comb(n, size) for n in range(_NUMBERS + 1)] for size in range(MOST_PIECES + 1)])
_FIRST_PLACE = np.cumsum([0, *_SETS[:, _NUMBERS]])
"""By the number of pieces."""
_NO_PIECES_LEFT = 1
_LONGEST = 255


def solve() -> Array:
    """Fewer pieces first, because every capture leads there. Within those, the quickest first."""
    table = np.zeros(_FIRST_PLACE[-1], np.uint8)
    moves = np.zeros(rules.MAX_MOVES, np.int64)
    for pieces in range(2, MOST_PIECES + 1):
        first = _FIRST_PLACE[pieces]
        part = table[first : _FIRST_PLACE[pieces + 1]]
        _settle_captures(table, pieces, moves)
        for entry in range(1, _LONGEST):
            if len(places := np.flatnonzero(part == entry)):
                _step_back(table, pieces, places, moves)
    return table


@compiled
def look_up(table: Array, own: int, other: int, kings: int, turn: int) -> Any:
    return table[_place(own, other, kings, turn)] + 0 if own else _NO_PIECES_LEFT


@compiled
def _place(own: int, other: int, kings: int, turn: int) -> Any:
    place, size = _FIRST_PLACE[count(own | other)], 0
    for kind, pieces in enumerate((own & ~kings, own & kings, other & ~kings, other & kings)):
        squares = 0
        while pieces:
            squares |= 1 << (SQUARE_OF[lowest(pieces)] ^ (_SQUARES - 1) * turn)
            pieces = without_lowest(pieces)
        while squares:
            size += 1
            place += _SETS[size, kind * _SQUARES + lowest(squares)]
            squares = without_lowest(squares)
    return place


@compiled
def _position(rank: int, pieces: int) -> tuple[int, int, int]:
    """Black's pieces, White's and the kings. All are 0 if no game could get there."""
    black = white = kings = 0
    for size in range(pieces, 0, -1):
        number, step = 0, _NUMBERS // 2
        while step:
            number += step * (_SETS[size, number + step] <= rank)
            step >>= 1
        rank -= _SETS[size, number]
        kind, square = divmod(number, _SQUARES)
        bit = 1 << (square + square // 8)
        if (black | white) & bit or (not kind & 1 and bit & rules.CROWN_ROWS[kind >> 1]):
            return 0, 0, 0
        black, white = (black, white | bit) if kind >> 1 else (black | bit, white)
        kings |= bit * (kind & 1)
    return black, white, kings


@compiled
def _back_up(table: Array, own: int, other: int, kings: int, turn: int, moves: Array) -> int:
    """A position's entry, from the entries of those that its moves lead to."""
    quickest_win, slowest_loss, drawn = _LONGEST, 0, False
    for index in range(rules.generate(own, other, kings, turn, moves)):
        theirs, ours, crowned = rules.play(own, other, kings, turn, moves[index])
        entry = look_up(table, theirs, ours, crowned, turn ^ 1)
        drawn |= entry == DRAWN
        slowest_loss = max(slowest_loss, entry)
        if entry & 1:
            quickest_win = min(quickest_win, entry)
    if quickest_win < _LONGEST:
        return quickest_win + 1
    return DRAWN if drawn else slowest_loss + 1


@njit(nogil=True, **JIT_OPTIONS)
def _settle_captures(table: Array, pieces: int, moves: Array) -> None:
    """And the positions with no move at all."""
    turn: Any = np.int64(BLACK)
    for rank in range(_SETS[pieces, _NUMBERS]):
        own, other, kings = _position(rank, pieces)
        if not (own and other):
            continue
        if rules.jumpers(own, other, kings, turn) or not rules.generate(
            own, other, kings, turn, moves
        ):
            table[_FIRST_PLACE[pieces] + rank] = _back_up(table, own, other, kings, turn, moves)


@njit(nogil=True, **JIT_OPTIONS)
def _step_back(table: Array, pieces: int, ranks: Array, moves: Array) -> None:
    """Settle the positions that are one ply longer than `ranks`, whose entries are all the same."""
    turn: Any = np.int64(WHITE)
    entry = table[_FIRST_PLACE[pieces] + ranks[0]] + 1
    for rank in ranks:
        black, white, kings = _position(rank, pieces)
        remaining = white
        while remaining:
            end = 1 << lowest(remaining)
            remaining ^= end
            for undoing in range(2 * len(rules.STEPS)):
                start, was_king = _origin(end, kings, undoing)
                if not start & rules.BOARD & ~(black | white):
                    continue
                own, crowned = white ^ end ^ start, kings & ~end | start * was_king
                place = _place(own, black, crowned, turn)
                if table[place] or rules.jumpers(own, black, crowned, turn):
                    continue
                # One winning move is enough, but a loss must wait for the last hope to go.
                if not entry & 1 or _back_up(table, own, black, crowned, turn, moves) == entry:
                    table[place] = entry


@compiled
def _origin(end: int, kings: int, undoing: int) -> tuple[int, int]:
    """Where White's piece came from, or 0, by a direction and whether it was already a king."""
    direction, was_king = undoing >> 1, undoing & 1
    is_king = kings & end != 0
    as_man = direction >> 1 == WHITE and is_king == (end & rules.CROWN_ROWS[WHITE] != 0)
    possible = is_king if was_king else as_man
    return rules.behind(end, rules.STEPS[direction]) * possible, was_king
