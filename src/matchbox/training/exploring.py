"""Epsilon-greedy choice, for many games at once."""

import numpy as np
from numpy.typing import NDArray

from matchbox.agents.learners.sense import Integers, Values, near_best
from matchbox.training.recipes import Recipe


class Explorer:
    """An exploratory move may be held for a while, as a road is never crossed by dithering."""

    def __init__(self, recipe: Recipe, chance: np.random.Generator) -> None:
        self._chance, self._longest = chance, recipe.persistence
        self._held = np.zeros(recipe.environments, np.int64)
        self._left = np.zeros(recipe.environments, np.int64)

    def choose(self, options: Values, epsilon: float) -> tuple[Integers, NDArray[np.bool_]]:
        """Each row's choice, and whether it is the greedy one."""
        chance, count = self._chance, len(options)
        # Holds are begun less often, so that about `epsilon` of all decisions explore.
        mean = (1 + self._longest) / 2
        begins = (self._left == 0) & (
            chance.random(count) * (mean - epsilon * (mean - 1)) < epsilon
        )
        anything = chance.integers(np.isfinite(options).sum(axis=1).clip(1))
        self._held = np.where(begins, anything, self._held)
        self._left = np.where(begins, chance.integers(1, self._longest + 1, count), self._left)
        best = near_best(options, 0, chance)
        choices = np.where(self._left > 0, self._held, best)
        self._left = np.maximum(self._left - 1, 0)
        return choices, choices == best
