"""The rating that best explains some results against players whose own ratings are fixed."""

from collections.abc import Sequence

import numpy as np

_RATINGS = np.arange(0, 4000, 10)


def performance(results: Sequence[tuple[int, Sequence[float]]]) -> int:
    """From each opponent's rating and the points taken in each game against them.

    A draw with the middle opponent is added, which keeps a clean sweep finite.
    """
    opponents = np.array([rating for rating, _ in results])
    games = np.array([len(points) for _, points in results])
    games[len(games) // 2] += 1
    taken = sum(sum(points) for _, points in results) + 0.5
    expected = (games / (1 + 10 ** ((opponents - _RATINGS[:, None]) / 400))).sum(axis=1)
    return int(_RATINGS[np.abs(expected - taken).argmin()])
