"""Measuring a learner in the course of its training."""

import statistics
from collections.abc import Callable
from random import Random
from typing import NamedTuple

from matchbox.agents import create_agent
from matchbox.agents.learners.model import Subject
from matchbox.agents.learners.player import sense_of
from matchbox.agents.learners.sense import Values, Views
from matchbox.games import GAMES
from matchbox.games.arcade.contest import Contest, solo_position
from matchbox.training.playouts import Valuing, one_by_one, play_together, points
from matchbox.training.recipes import Recipe


class Mark(NamedTuple):
    """The mean score in a solo game, or the percentage against the yardstick."""

    mean: float
    stderr: float


def examine(
    subject: Subject, recipe: Recipe, values: Callable[[Views], Values], rng: Random
) -> Mark:
    game, learner = GAMES[subject.game], Valuing(sense_of(subject), values)
    trials = range(recipe.trials)
    scores: list[float]
    if game.is_contest:
        starts = [game.start(solo_position(game.deal(rng), subject.classic)) for _ in trials]
        ends = play_together(starts, [(learner,) for _ in trials], rng, recipe.longest_trial)
        scores = [end.runs[0].score for end in ends if isinstance(end, Contest)]
    else:
        starts = [game.start(game.deal(rng)) for _ in trials]
        other = one_by_one(create_agent(game, recipe.yardstick))
        seatings = [(other, learner) if number % 2 else (learner, other) for number in trials]
        ends = play_together(starts, seatings, rng, recipe.longest_trial)
        scores = [100 * points(end, number % 2) for number, end in enumerate(ends)]
    return Mark(statistics.fmean(scores), statistics.stdev(scores) / len(scores) ** 0.5)
