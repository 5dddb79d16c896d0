"""Agents playing each other."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle
from random import Random

from matchbox.agents.base import Agent
from matchbox.games.base import Outcome, State


@dataclass(frozen=True)
class Tally:
    wins: int
    draws: int
    losses: int

    @classmethod
    def of(cls, points: Iterable[float]) -> "Tally":
        points = list(points)
        return cls(points.count(1), points.count(0.5), points.count(0))

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def score(self) -> float:
        return (self.wins + self.draws / 2) / self.games

    def __str__(self) -> str:
        return f"+{self.wins} ={self.draws} -{self.losses} ({self.score:.1%})"


def play_out(state: State, agents: Sequence[Agent], rng: Random) -> Outcome:
    while (outcome := state.outcome) is None:
        seat = state.due[0]
        state = state.play(seat, agents[seat].choose(state, seat, rng).move)
    return outcome


def duel(a: Agent, b: Agent, starts: Iterable[State], games: int, rng: Random) -> Iterator[float]:
    """`a`'s points from each game. Every start is played twice, with the sides swapped."""
    pairings = ((start, seat) for start in cycle(starts) for seat in (0, 1))
    for _, (start, seat) in zip(range(games), pairings, strict=False):
        yield play_out(start, (b, a) if seat else (a, b), rng).points(seat)
