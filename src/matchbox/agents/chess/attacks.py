"""The squares that each chess piece attacks."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from matchbox.agents.search.bits import compiled, minus, shift_down, signed, swap_bytes

FILE_A = 0x0101010101010101
FILE_H = signed(FILE_A << 7)
LIGHT_SQUARES = 0x55AA55AA55AA55AA


def _walk(square: int, step: tuple[int, int], reach: int = 7, blockers: int = 0) -> int:
    seen = 0
    for distance in range(1, reach + 1):
        file, rank = square % 8 + step[0] * distance, square // 8 + step[1] * distance
        if not (0 <= file < 8 and 0 <= rank < 8) or seen & blockers:
            break
        seen |= 1 << (8 * rank + file)
    return seen


def _table(steps: Iterable[tuple[int, int]], reach: int = 7) -> Any:
    steps = list(steps)
    return np.array([signed(sum(_walk(at, step, reach) for step in steps)) for at in range(64)])


_AROUND = [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]
_LEAPS = [(x, y) for x in (-2, -1, 1, 2) for y in (-2, -1, 1, 2) if abs(x) != abs(y)]

KING_ATTACKS = _table(_AROUND, 1)
KNIGHT_ATTACKS = _table(_LEAPS, 1)
PAWN_ATTACKS = np.array([_table([(-1, ahead), (1, ahead)], 1) for ahead in (1, -1)])

_FILES = _table([(0, 1), (0, -1)])
_RISING = _table([(1, 1), (-1, -1)])
_FALLING = _table([(1, -1), (-1, 1)])
_FIRST_RANK = np.array(
    [
        [
            _walk(file, (1, 0), 7, inner << 1) | _walk(file, (-1, 0), 7, inner << 1)
            for file in range(8)
        ]
        for inner in range(64)
    ],
    np.uint8,
)


def _between_and_beyond() -> Any:
    between, rays = np.zeros((2, 64, 64), np.int64)
    for start in range(64):
        for step in _AROUND:
            ray = _walk(start, step)
            for distance in range(1, ray.bit_count() + 1):
                end = start + (step[0] + 8 * step[1]) * distance
                between[start, end] = signed(_walk(start, step, distance - 1))
                rays[start, end] = signed(ray)
    return between, rays


BETWEEN, RAY_THROUGH = _between_and_beyond()


@compiled
def _slide(square: int, occupied: int, line: int) -> Any:
    """Subtracting the slider flips the bits up to its first blocker. Mirroring looks back."""
    blockers, slider = occupied & line, 1 << square
    backward = swap_bytes(minus(swap_bytes(blockers), swap_bytes(slider)))
    return (minus(blockers, slider) ^ backward) & line


@compiled
def bishop_attacks(square: int, occupied: int) -> Any:
    return _slide(square, occupied, _RISING[square]) | _slide(square, occupied, _FALLING[square])


@compiled
def rook_attacks(square: int, occupied: int) -> Any:
    rank_start = square & 56
    along = np.int64(_FIRST_RANK[occupied >> (rank_start + 1) & 63, square & 7]) << rank_start
    return along | _slide(square, occupied, _FILES[square])


@compiled
def forward(squares: int, colour: int) -> Any:
    return shift_down(squares, 8) if colour else squares << 8


@compiled
def sideways(squares: int) -> Any:
    return shift_down(squares & ~FILE_A, 1) | (squares & ~FILE_H) << 1


@compiled
def pawn_cover(pawns: int, colour: int) -> Any:
    return sideways(forward(pawns, colour))


@compiled
def ahead(squares: int, colour: int) -> Any:
    """The rest of each square's file, as a pawn of `colour` sees it."""
    squares = (swap_bytes(squares) if colour else squares) << 8
    for places in (8, 16, 32):
        squares |= squares << places
    return swap_bytes(squares) if colour else squares


@compiled
def files(squares: int) -> Any:
    for places in (32, 16, 8):
        squares |= shift_down(squares, places)
    return (squares & 0xFF) * FILE_A


@compiled
def distance(a: int, b: int) -> int:
    """In a king's moves."""
    return max(abs((a & 7) - (b & 7)), abs((a >> 3) - (b >> 3)))
