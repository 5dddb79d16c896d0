"""An agent that plays by a model's Q-values, with no search."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random
from typing import Protocol

import numpy as np

from matchbox.agents.base import Decision
from matchbox.agents.learners.model import BadModel, Model, Subject, Weights, starter_path
from matchbox.agents.learners.sense import Sense, Values, Views, near_best
from matchbox.agents.learners.senses import sense_for
from matchbox.games.base import State
from matchbox.games.board import BoardState

_OPENING_PLIES = 8
_OPENING_LATITUDE = 4


class Judge(Protocol):
    """Tables or a network."""

    def values(self, views: Views) -> Values: ...

    def weights(self, exact: bool = False) -> Weights: ...

    def load(self, weights: Weights) -> None: ...


class Learned:
    def __init__(self, subject: Subject, path: Path | None = None) -> None:
        """By default, from the starter model."""
        self._sense = sense_of(subject)
        self._judge = open_judge(subject, path or starter_path(subject))

    def choose(self, state: State, seat: int, rng: Random) -> Decision:
        moves, views = self._sense.options(state, seat)
        values = self._judge.values(views).reshape(1, -1)
        chance = np.random.default_rng(rng.getrandbits(63))
        choice = near_best(values, tolerance(self._sense, state), chance)[0]
        by_move = dict(zip(moves, values[0].tolist(), strict=True))
        return Decision(moves[choice], round(100 * by_move[moves[choice]]), values=by_move)


def tolerance(sense: Sense, state: State) -> float:
    """Wider in the opening, so that no one memorised line wins every time."""
    opening = isinstance(state, BoardState) and state.ply < _OPENING_PLIES
    return sense.tolerance * (_OPENING_LATITUDE if opening else 1)


def sense_of(subject: Subject) -> Sense:
    return sense_for(subject.game, subject.classic, subject.learner)


def open_judge(subject: Subject, path: Path) -> Judge:
    judge = _blank_judge(subject, sense_of(subject))
    with fitting(path):
        judge.load(open_model(subject, path).weights)
    return judge


def open_model(subject: Subject, path: Path) -> Model:
    """Raises `BadModel` unless it sees the game as this Matchbox shows it."""
    model, version = Model.load(path, subject), sense_of(subject).version
    if model.card.encoder != version:
        raise BadModel(
            f"{path} was trained on encoder {model.card.encoder}, and this Matchbox has encoder "
            f"{version}. Delete it, and train again."
        )
    return model


@contextmanager
def fitting(path: Path) -> Iterator[None]:
    """Around loading a file's weights, which may be a checkpoint's or another design's."""
    try:
        yield
    except LookupError, ValueError, RuntimeError:
        raise BadModel(f"The weights in {path} do not fit this learner.") from None


def _blank_judge(subject: Subject, sense: Sense) -> Judge:
    if subject.learner == "qlearning":
        from matchbox.agents.learners.tables import Tables

        return Tables(sense)
    import torch

    from matchbox.agents.learners.network import Network

    torch.set_num_threads(1)  # One small batch gains nothing from more.
    return Network(sense)
