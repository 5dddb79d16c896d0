"""Senses small enough to work out by hand."""

import numpy as np

from matchbox.agents.learners.sense import Architecture, Conv, Layout, SoloSense, numbers, pattern
from matchbox.training.transitions import Transition, Transitions


def view(*values):
    """One view for each value."""
    return np.array(values, np.uint8)[:, None]


def table_sense(actions):
    """One table, indexed by the state's number, which must not be 0."""
    return SoloSense(moves=actions, look=None, layout=numbers(1), patterns=(pattern(0),))


def network_sense(actions):
    design = Architecture((Conv(16, 1),), 32)
    return SoloSense(moves=actions, look=None, layout=Layout(1, 1, 1), architecture=design)


def step(state, action, reward, discount, *after, lane=0, follows=False):
    return Transition(view(state), action, reward, discount, view(*after), lane, follows)


def batch(*steps):
    return Transitions.of(steps)
