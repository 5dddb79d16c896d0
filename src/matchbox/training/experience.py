"""Where transitions come from: fresh play, and the episodes that matches have left."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import NamedTuple, Protocol

from matchbox.agents.learners.board import BoardSense
from matchbox.agents.learners.model import Subject
from matchbox.agents.learners.player import sense_of
from matchbox.agents.learners.sense import Sight, SoloSense
from matchbox.errors import Refusal
from matchbox.games import GAMES
from matchbox.games.arcade.contest import Contest, cabinet_of
from matchbox.games.base import Move
from matchbox.training.board import BoardArena, replay_game
from matchbox.training.recipes import Recipe
from matchbox.training.shelf import Shelf
from matchbox.training.solo import SoloArena, replay_runs
from matchbox.training.transitions import Transition


class Episode(NamedTuple):
    start: str | None
    actions: Sequence[tuple[int, Move]]
    id: int = 0


@dataclass
class Stored:
    transitions: list[Transition] = field(default_factory=list)
    played: list[int] = field(default_factory=list)
    """The ids of the episodes that they came from."""
    unplayable: int = 0
    """Episodes that these rules refuse. None of such a one is used."""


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


def expand(
    subject: Subject, recipe: Recipe, episodes: Iterable[Episode], cache: Path | None = None
) -> Stored:
    """As many of the episodes as the recipe has room for, in order."""
    stored, terms = Stored(), (subject, sense_of(subject).version, recipe)
    shelf = Shelf(cache, terms) if cache else None
    for episode in episodes:
        if len(stored.transitions) >= recipe.most_stored:
            break
        transitions = shelf.take(episode) if shelf else None
        if transitions is None:
            try:
                transitions = list(_replay(subject, recipe, episode))
            except Refusal, ValueError:
                stored.unplayable += 1
                continue
            if shelf:
                shelf.put(episode, transitions)
        stored.transitions += transitions
        stored.played.append(episode.id)
    if shelf:
        shelf.prune()
    return stored


def _replay(subject: Subject, recipe: Recipe, episode: Episode) -> Iterator[Transition]:
    start, sense = GAMES[subject.game].start(episode.start), sense_of(subject)
    if isinstance(sense, BoardSense):
        return replay_game(start, episode.actions, sense, recipe)
    assert isinstance(start, Contest) and isinstance(sense, SoloSense)
    return replay_runs(start, episode.actions, sense, recipe)
