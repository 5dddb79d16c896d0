"""Whether one agent is stronger than another, by the gate's sequential test on paired openings."""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from matchbox.agents.base import Agent
from matchbox.agents.duel import Tally, duel, fresh_start
from matchbox.competition import promotion
from matchbox.competition.promotion import Finding
from matchbox.games.base import Game


class Trial(NamedTuple):
    tally: Tally
    finding: Finding | None
    """None while more games are needed."""


def trial(game: Game, a: Agent, b: Agent, elo: float, rng: Random) -> Iterator[Trial]:
    """How it stands after each pair of games, until the test can tell a gap of `elo` from none."""
    # A pair's gain is A's points a game less B's, so it is twice A's lead on an even score.
    size = 2 / (1 + 10 ** (-elo / 400)) - 1
    points, gains, finding = list[float](), list[float](), None
    while finding is None:
        pair = list(duel(a, b, [fresh_start(game, rng)], 2, rng))
        points += pair
        gains.append(sum(pair) - 1)
        finding = promotion.decide(gains, size)
        yield Trial(Tally.of(points), finding)
