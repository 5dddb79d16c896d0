"""Measuring a learner by many games at once, played as it would play a member."""

import statistics
from collections.abc import Callable
from random import Random
from typing import NamedTuple

import numpy as np

from matchbox.agents import create_agent
from matchbox.agents.learners.model import Subject
from matchbox.agents.learners.player import sense_of, tolerance
from matchbox.agents.learners.sense import Sight, Values, Views, near_best
from matchbox.games import GAMES
from matchbox.games.arcade.contest import CLASSIC, SOLO, Contest
from matchbox.games.base import State
from matchbox.training.recipes import Recipe


class Mark(NamedTuple):
    """The mean score in a solo game, or the percentage against the yardstick."""

    mean: float
    stderr: float


def examine(
    subject: Subject, recipe: Recipe, values: Callable[[Views], Values], rng: Random
) -> Mark:
    game, sense = GAMES[subject.game], sense_of(subject)
    if game.is_contest:
        rules = CLASSIC if subject.classic else SOLO
        states = [game.start(f"{game.deal(rng)} {rules}") for _ in range(recipe.trials)]
    else:
        states = [game.start(game.deal(rng)) for _ in range(recipe.trials)]
    seats = [0 if game.is_contest else number % 2 for number in range(recipe.trials)]
    opponent = create_agent(game, recipe.yardstick or "random")
    chance = np.random.default_rng(rng.getrandbits(63))

    for _ in range(recipe.longest_trial):
        for number, (state, seat) in enumerate(zip(states, seats, strict=True)):
            if (other := 1 - seat) in state.due:
                move = opponent.choose(state.seen_by(other), other, rng).move
                states[number] = state.play(other, move)
        live = [number for number, state in enumerate(states) if state.due]
        if not live:
            break
        moves, views = zip(*(sense.options(states[n], seats[n]) for n in live), strict=True)
        sight = Sight.of(views)
        options = sight.by_decision(values(sight.views))
        choices = near_best(options, tolerance(sense, states[live[0]]), chance)
        for number, its_moves, choice in zip(live, moves, choices.tolist(), strict=True):
            states[number] = states[number].play(seats[number], its_moves[choice])

    scores = list(map(_score, states, seats, strict=True))
    return Mark(statistics.fmean(scores), statistics.stdev(scores) / len(scores) ** 0.5)


def _score(state: State, seat: int) -> float:
    if isinstance(state, Contest):
        return state.runs[seat].score
    return 100 * state.outcome.points(seat) if state.outcome else 50
