"""Many games played to their ends at once, so that a learner weighs all its moves in one batch."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np

from matchbox.agents.base import Agent
from matchbox.agents.learners.player import tolerance
from matchbox.agents.learners.sense import Sense, Sight, Values, Views, near_best
from matchbox.games.base import Move, State

type Turn = tuple[State, int]
type Player = Callable[[Sequence[Turn], Random], list[Move]]
"""A move for each state and seat."""


class OutOfTime(Exception):
    pass


@dataclass(frozen=True)
class Valuing:
    """A learner, playing as it would play a member."""

    sense: Sense
    values: Callable[[Views], Values]

    def __call__(self, turns: Sequence[Turn], rng: Random) -> list[Move]:
        moves, views = zip(*(self.sense.options(*turn) for turn in turns), strict=True)
        sight, chance = Sight.of(views), np.random.default_rng(rng.getrandbits(63))
        options = sight.by_decision(self.values(sight.views))
        choices = near_best(options, tolerance(self.sense, turns[0][0]), chance)
        return [its[choice] for its, choice in zip(moves, choices.tolist(), strict=True)]


def one_by_one(agent: Agent) -> Player:
    return lambda turns, rng: [agent.choose(*turn, rng).move for turn in turns]


def play_together(
    starts: Sequence[State],
    seatings: Sequence[Sequence[Player]],
    rng: Random,
    rounds: int,
    deadline: float = math.inf,
) -> list[State]:
    """Each game after at most `rounds` moves by each player. `deadline` is a `time.monotonic`."""
    states = list(starts)
    players = list(dict.fromkeys(player for seating in seatings for player in seating))
    for _ in range(rounds):
        if not any(state.due for state in states):
            break
        if time.monotonic() > deadline:
            raise OutOfTime
        for player in players:
            due = [
                (number, seat)
                for number, state in enumerate(states)
                for seat in state.due
                if seatings[number][seat] is player
            ]
            turns = [(states[number].seen_by(seat), seat) for number, seat in due]
            for (number, seat), move in zip(due, player(turns, rng) if due else (), strict=True):
                states[number] = states[number].play(seat, move)
    return states


def points(state: State, seat: int) -> float:
    """A game that was cut short is a draw."""
    return state.outcome.points(seat) if state.outcome else 0.5
