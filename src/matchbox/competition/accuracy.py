"""Judging moves by the share of the result that they gave away.

Scores would not do: losing a pawn matters in a level game, and not when a queen ahead.
"""

import math
import statistics
from collections.abc import Sequence
from enum import IntEnum

_HALVING_LOSS = 0.15
_LEAST_ACCURACY = 0.1
"""Keeps one disaster from bringing the harmonic mean to nothing."""


class Fault(IntEnum):
    """Each value is the least loss that earns it, in hundredths of the result."""

    INACCURACY = 5
    MISTAKE = 10
    BLUNDER = 15


def expected_result(score: float, scale: float) -> float:
    """From 0 to 1. A lead of `scale` is worth 73%."""
    return (1 + math.tanh(score / scale / 2)) / 2


def fault(loss: float) -> Fault | None:
    return max((each for each in Fault if 100 * loss >= each), default=None)


def accuracy(losses: Sequence[float]) -> float | None:
    """From 0 to 1. The harmonic mean is mixed in so that many easy moves do not bury a blunder."""
    if not losses:
        return None
    marks = [max(0.5 ** (loss / _HALVING_LOSS), _LEAST_ACCURACY) for loss in losses]
    return (statistics.fmean(marks) + statistics.harmonic_mean(marks)) / 2
