"""A network that improves by turns: it plays itself, and is fitted to what it has played."""

from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

from matchbox.agents.search.hooks import Array
from matchbox.training.fitting import descent
from matchbox.training.fitting.descent import Lesson
from matchbox.training.fitting.selfplay import SAMPLE, Pace, self_play


class Course(NamedTuple):
    pace: Pace
    scale: float
    foresight: float
    """The share of a sample's target that comes from later in its game."""
    passes: int
    decay: float
    """With `smoothing`, for a million samples. More samples need less of both."""
    smoothing: float


COURSES = {
    "chess": Course(Pace(600, 1200), scale=170, foresight=0.8, passes=5, decay=0.8, smoothing=2),
    # Cells that are next to each other are not so on a checkers board.
    "checkers": Course(Pace(500, 500), scale=70, foresight=0.8, passes=10, decay=0.2, smoothing=0),
}
_RATE = 0.004
_MOST_SAMPLES = 12_000_000
"""The newest are kept. They take 200 bytes each."""
_MILLION = 1_000_000


class Generation(NamedTuple):
    samples: int
    error: float


def improve(
    game: str, parent: Path | None, out: Path, positions: int, rng: Random
) -> Iterator[Generation]:
    """Endless generations, each written to `out`. With no parent, the first knows only material."""
    chance = np.random.default_rng(rng.getrandbits(63))
    weights = descent.load_weights(parent) if parent else descent.fresh_weights(chance)
    descent.save_weights(weights, out)
    samples = np.zeros(0, SAMPLE)
    while True:
        played = self_play(game, out, COURSES[game].pace, positions, rng)
        samples = np.concatenate([samples, played], dtype=SAMPLE)[-_MOST_SAMPLES:]
        error = fit(COURSES[game], weights, samples, chance)
        descent.save_weights(weights, out)
        yield Generation(len(samples), error)


def fit(
    course: Course, weights: descent.Weights, samples: Array, chance: np.random.Generator
) -> float:
    scarcity = min(_MILLION / len(samples), 1)
    restraints = course.decay * scarcity, course.smoothing * scarcity
    lesson = Lesson(course.scale, course.passes, _RATE, *restraints)
    targets = descent.targets_of(samples, course.scale, course.foresight)
    return descent.descend(weights, samples, targets, lesson, chance)
