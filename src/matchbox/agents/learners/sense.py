"""How a learner sees a game.

A view is a row of bytes: a grid of cells, then a few dials. A solo game has one view, and a value
for each control. A board game has a view of what each legal move leads to, and a value for each
view. Either way a decision's options are its views' values in order, so one learner serves both.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from matchbox.games.arcade.contest import Contest
from matchbox.games.base import Move, State

type Views = NDArray[np.uint8]
type Values = NDArray[np.float32]
type Integers = NDArray[np.integer[Any]]


class Sight(NamedTuple):
    """The views of several decisions, end to end, and how many each has."""

    views: Views
    counts: Integers

    @classmethod
    def of(cls, decisions: Sequence[Views]) -> Sight:
        return cls(np.concatenate(decisions), np.array([len(views) for views in decisions]))

    @property
    def starts(self) -> Integers:
        return np.cumsum(self.counts) - self.counts

    def by_decision(self, values: Values) -> Values:
        """A row of options for each decision. Any that it lacks are masked with minus infinity."""
        present = np.arange(self.counts.max()) < self.counts[:, None]
        rows = np.full((*present.shape, values.shape[1]), -np.inf, np.float32)
        rows[present] = values
        return rows.reshape(len(rows), -1)


def near_best(options: Values, tolerance: float, chance: np.random.Generator) -> Integers:
    """In each row, any one of the options that are within `tolerance` of the best."""
    good = options >= options.max(axis=1, keepdims=True) - tolerance
    choices: Integers = (good * (1 + chance.random(options.shape))).argmax(axis=1)
    return choices


@dataclass(frozen=True)
class Layout:
    """A byte is eight planes, or with `grey` one brightness."""

    rows: int
    columns: int
    depth: int
    """Bytes in a cell."""
    dials: int = 0
    grey: bool = False

    @property
    def grid_size(self) -> int:
        return self.rows * self.columns * self.depth

    @property
    def size(self) -> int:
        return self.grid_size + self.dials

    def cell(self, row: int, column: int, layer: int = 0) -> int:
        return (row * self.columns + column) * self.depth + layer

    def dial(self, number: int) -> int:
        return self.grid_size + number


class Conv(NamedTuple):
    channels: int
    kernel: int = 3
    stride: int = 1
    padding: int = 0


@dataclass(frozen=True)
class Architecture:
    convs: tuple[Conv, ...]
    hidden: int
    normalised: bool = False
    by_rows: bool = False
    """Average each row after the convolutions, so that a pattern is learned once for all files."""


class Part(NamedTuple):
    """Some bits of one of a view's bytes."""

    offset: int
    mask: int = 255


class Pattern(NamedTuple):
    """An n-tuple: the bytes that pick a row of a small table. It is silent if they are all zero."""

    parts: tuple[Part, ...]
    context: Part = Part(0, 0)
    """A further byte of the key, which does not break the silence."""
    shared: str = ""
    """Patterns that give the same name use one table."""


@dataclass(frozen=True, kw_only=True)
class Sense(ABC):
    layout: Layout
    architecture: Architecture | None = None
    patterns: tuple[Pattern, ...] = ()
    tolerance: float = 0.002
    """Moves whose values are this near to the best are equally likely."""
    version: int = 1
    """Raise it with any change that would make an earlier model see wrongly."""

    @property
    @abstractmethod
    def outputs(self) -> int:
        """Values for each view."""

    @abstractmethod
    def options(self, state: State, seat: int) -> tuple[Sequence[Move], Views]: ...


@dataclass(frozen=True, kw_only=True)
class SoloSense(Sense):
    moves: tuple[Move, ...]
    look: Callable[[Any], Views]
    """A machine's one view, as a batch of one."""
    mortal: bool = True
    """If not, the game ends only because its time is up."""

    @property
    def outputs(self) -> int:
        return len(self.moves)

    def options(self, state: State, seat: int) -> tuple[Sequence[Move], Views]:
        assert isinstance(state, Contest)
        return self.moves, self.look(state.machine(seat))


def numbers(count: int) -> Layout:
    """For a view that is only dials."""
    return Layout(0, 0, 0, count)


def pattern(*parts: int | tuple[int, int]) -> Pattern:
    """From offsets, each with a mask if it needs one."""
    return Pattern(tuple(Part(*part) if isinstance(part, tuple) else Part(part) for part in parts))
