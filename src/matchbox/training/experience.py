"""Where transitions come from: fresh play, and the episodes that matches have left."""

from collections.abc import Iterable, Iterator, Sequence
from random import Random
from typing import NamedTuple, Protocol

from matchbox.agents.learners.board import BoardSense
from matchbox.agents.learners.model import Subject
from matchbox.agents.learners.player import sense_of
from matchbox.agents.learners.sense import Sight, SoloSense
from matchbox.games import GAMES
from matchbox.games.arcade.contest import Contest, cabinet_of
from matchbox.games.base import Move
from matchbox.training.board import BoardArena, replay_game
from matchbox.training.recipes import Recipe
from matchbox.training.solo import SoloArena, replay_runs
from matchbox.training.transitions import Transition


class Episode(NamedTuple):
    start: str | None
    actions: Sequence[tuple[int, Move]]


class Arena(Protocol):
    """Many games at once, in each of which the learner is due."""

    def sight(self) -> Sight: ...

    def step(self, options: Sequence[int], greedy: Sequence[bool]) -> list[Transition]:
        """Take one option in each game. A lane has at most two of the transitions, in order."""


def open_arena(subject: Subject, recipe: Recipe, rng: Random) -> Arena:
    game, sense = GAMES[subject.game], sense_of(subject)
    if isinstance(sense, BoardSense):
        return BoardArena(game, sense, recipe, rng)
    assert isinstance(sense, SoloSense)
    return SoloArena(cabinet_of(game, subject.classic), sense, recipe, rng)


def expand(subject: Subject, recipe: Recipe, episodes: Iterable[Episode]) -> Iterator[Transition]:
    game, sense = GAMES[subject.game], sense_of(subject)
    for position, actions in episodes:
        start = game.start(position)
        if isinstance(sense, BoardSense):
            yield from replay_game(start, actions, sense, recipe)
        else:
            assert isinstance(start, Contest) and isinstance(sense, SoloSense)
            yield from replay_runs(start, actions, sense, recipe)
