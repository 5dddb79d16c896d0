"""Agents playing each other, or by themselves."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from random import Random

from matchbox.agents.base import Agent
from matchbox.games.arcade.contest import Contest, Run, solo_position
from matchbox.games.base import Game, State

_OPENING_PLIES = 4


@dataclass(frozen=True)
class Tally:
    wins: int
    draws: int
    losses: int

    @classmethod
    def of(cls, points: Iterable[float]) -> Tally:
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


def play_out(state: State, agents: Sequence[Agent], rng: Random) -> State:
    while state.due:
        seat = state.due[0]
        state = state.play(seat, agents[seat].choose(state.seen_by(seat), seat, rng).move)
    return state


def dealt(game: Game, rng: Random) -> Iterator[State]:
    """Endless starts, each on a new seed if the game has them."""
    while True:
        yield game.start(game.deal(rng))


def fresh_starts(game: Game, rng: Random) -> Iterator[State]:
    while True:
        yield fresh_start(game, rng)


def fresh_start(game: Game, rng: Random, solo: bool = False) -> State:
    """A new seed, or in a game that has none, a few moves at random."""
    if seed := game.deal(rng):
        return game.start(solo_position(seed) if solo else seed)
    state = game.start(None)
    for _ in range(_OPENING_PLIES):
        state = state.play(state.due[0], rng.choice(state.legal_moves(state.due[0])))
    return state if state.due else fresh_start(game, rng)


def duel(a: Agent, b: Agent, starts: Iterable[State], games: int, rng: Random) -> Iterator[float]:
    """`a`'s points from each game. A start that has sides is played from both."""
    pairings = (
        (start, seat)
        for start in cycle(starts)
        for seat in ((0,) if isinstance(start, Contest) else (0, 1))
    )
    for start, seat in islice(pairings, games):
        outcome = play_out(start, (b, a) if seat else (a, b), rng).outcome
        assert outcome
        yield outcome.points(seat)


def solo_runs(game: Game, agent: Agent, classic: bool, rng: Random) -> Iterator[Run]:
    """Endless finished runs of a solo game. One `rng` deals every agent the same seeds."""
    luck = Random(rng.getrandbits(63))
    while True:
        start = game.start(solo_position(game.deal(rng), classic))
        end = play_out(start, [agent], luck)
        assert isinstance(end, Contest)
        yield end.runs[0]
