"""The sequential test that a candidate must pass, on its gains over the champion in paired games.

It is two probability ratio tests side by side, each against "no difference": one for a gain of a
given size, and one for a loss of that size. The gains are taken as normal, with the variance that
they show.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum, auto

import numpy as np

TRIES = 7
"""How many times one candidate may be tested before it is dropped."""
FEWEST_PAIRS, MOST_PAIRS = 24, 4000
BOARD_GAIN = 1 / (1 + 10 ** (-50 / 400)) - 0.5
"""50 Elo, in points a game."""
SCORE_GAIN, LEAST_SCORE_GAIN = 0.1, 0.5

_PROOF = math.log(1000)
"""An equal candidate gets this far once in 1,000 tests, so under 1% do in all their tries."""
_DOUBT = math.log(30)
_SLIP_SIGMAS = 2.33


class Finding(StrEnum):
    BETTER = auto()
    WORSE = auto()
    UNCLEAR = auto()


@dataclass(frozen=True)
class GateReport:
    yardstick: str
    finding: Finding = Finding.UNCLEAR
    pairs: int = 0
    candidate: float = 0
    """With `champion`, the mean score in a solo game, or the points a game on a board."""
    champion: float = 0
    out_of_time: bool = False
    lost_ground: bool = False
    """It beat the champion, but did worse against the yardstick."""
    rating: int | None = None
    """Measured only for one that passes."""


def score_gain(champion_mean: float) -> float:
    """The gain worth having in a solo game."""
    return max(SCORE_GAIN * champion_mean, LEAST_SCORE_GAIN)


def evidence(gains: Sequence[float], size: float) -> float:
    """The log of how much likelier these are if their mean is `size` than if it is 0."""
    count, values = len(gains), np.asarray(gains)
    # The extra term keeps a few identical results from looking like certainty.
    variance = values.var(ddof=1) + 4 * size**2 / count
    return float(count * size * (values.mean() - size / 2) / variance)


def decide(gains: Sequence[float], size: float) -> Finding | None:
    """None while more pairs are needed."""
    if len(gains) < FEWEST_PAIRS:
        return None
    better, worse = evidence(gains, size), evidence(gains, -size)
    if better >= _PROOF:
        return Finding.BETTER
    if worse >= _PROOF:
        return Finding.WORSE
    if max(better, worse) <= -_DOUBT or len(gains) >= MOST_PAIRS:
        return Finding.UNCLEAR
    return None


def holds_ground(gains: Sequence[float]) -> bool:
    """Unless it does clearly worse than the champion against a third player."""
    values = np.asarray(gains)
    variance = values.var(ddof=1) + 1 / len(values)
    return bool(values.mean() >= -_SLIP_SIGMAS * (variance / len(values)) ** 0.5)
