"""What both learners learn from."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from matchbox.agents.learners.sense import Integers, Sight, Values, Views

NO_LANE = 0


class Transition(NamedTuple):
    view: Views
    """With `output`, the option that was taken. A batch of one."""
    output: int
    reward: float
    discount: float
    """0 when nothing that follows counts."""
    after: Views
    """The views at the same player's next decision."""
    lane: int = NO_LANE
    """One player's line of play."""
    follows: bool = False
    """It carries on from the lane's last transition, by a move that was not exploratory."""


class Transitions(NamedTuple):
    """The same, as arrays."""

    views: Views
    outputs: Integers
    rewards: Values
    discounts: Values
    after: Sight
    lanes: Integers
    follows: NDArray[np.bool_]

    @classmethod
    def of(cls, transitions: Sequence[Transition]) -> Transitions:
        views, outputs, rewards, discounts, after, lanes, follows = zip(*transitions, strict=True)
        return cls(
            np.concatenate(views),
            np.array(outputs),
            np.array(rewards, np.float32),
            np.array(discounts, np.float32),
            Sight.of(after),
            np.array(lanes),
            np.array(follows),
        )

    def each(self) -> list[Transition]:
        views, after = self.views[:, None], np.split(self.after.views, self.after.starts[1:])
        numbers = self.outputs.tolist(), self.rewards.tolist(), self.discounts.tolist()
        order = self.lanes.tolist(), self.follows.tolist()
        return list(map(Transition, views, *numbers, after, *order, strict=True))
