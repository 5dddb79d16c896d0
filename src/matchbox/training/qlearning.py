"""Q-learning: tables that start at zero, and one update for each transition as it happens."""

from collections.abc import Sequence
from random import Random

from matchbox.agents.learners.model import Weights
from matchbox.agents.learners.sense import Sense, Values, Views
from matchbox.agents.learners.tables import Tables
from matchbox.training.recipes import Recipe, stored_count
from matchbox.training.transitions import Transition, Transitions


class QLearner:
    device = "the CPU"

    def __init__(
        self, sense: Sense, recipe: Recipe, stored: Sequence[Transition], seed: int
    ) -> None:
        self.judge = Tables(sense)
        self._recipe, self._stored, self._rng = recipe, stored, Random(seed)

    def values(self, views: Views) -> Values:
        return self.judge.values(views)

    def learn(self, fresh: Transitions, pace: float) -> float:
        if count := stored_count(len(fresh.views), len(self._stored)):
            self._update(Transitions.of(self._rng.choices(self._stored, k=count)), pace)
        return self._update(fresh, pace)

    def begin_from(self, weights: Weights) -> None:
        self.judge.load(weights)

    def snapshot(self) -> Weights:
        return self.judge.weights(exact=True)

    restore = begin_from

    def _update(self, batch: Transitions, pace: float) -> float:
        taken = batch.views, batch.outputs, batch.rewards, batch.discounts
        return self.judge.update(*taken, batch.after, self._recipe.alpha * pace)
