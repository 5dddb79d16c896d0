"""What the training loop asks of a learner."""

from collections.abc import Sequence
from typing import Protocol, SupportsFloat

from matchbox.agents.learners.model import Subject, Weights
from matchbox.agents.learners.player import Judge, sense_of
from matchbox.agents.learners.sense import Values, Views
from matchbox.training.recipes import Recipe
from matchbox.training.transitions import Transition, Transitions


class Learner(Protocol):
    @property
    def device(self) -> object:
        """Where it trains, in words."""

    @property
    def judge(self) -> Judge: ...

    def values(self, views: Views) -> Values: ...

    def learn(self, fresh: Transitions, pace: float) -> SupportsFloat:
        """`pace` is the share of the recipe's learning rate to use.

        Returns the loss. A GPU may still be at work, and then reading the loss waits for it.
        """

    def begin_from(self, weights: Weights) -> None: ...

    def snapshot(self) -> Weights:
        """All that `restore` needs to carry on, but for the replay memory."""

    def restore(self, snapshot: Weights) -> None: ...


def create_learner(
    subject: Subject, recipe: Recipe, stored: Sequence[Transition], seed: int
) -> Learner:
    """Q-learning loads no torch."""
    if subject.learner == "qlearning":
        from matchbox.training.qlearning import QLearner

        return QLearner(sense_of(subject), recipe, stored, seed)
    from matchbox.training.device import best_device
    from matchbox.training.dqn import DeepQLearner

    return DeepQLearner(sense_of(subject), recipe, stored, seed, best_device())
