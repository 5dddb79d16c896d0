"""What an emulator offers to contests, pictures and agents."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from typing import Any, ClassVar, NamedTuple, Self

from matchbox.games.base import Menu, Move
from matchbox.games.canvas import Canvas

CONTEST_TAPS = 60
CONTEST_LIVES = 3


class Shot(NamedTuple):
    """One frame of an animation."""

    screen: Canvas
    score: int
    lives: int


class Machine(ABC):
    """A solo game in progress. Unlike a `State` it is mutable, so copy it to keep it."""

    def __init__(self, seed: int, lives: int) -> None:
        self.seed = seed
        self.lives = lives
        self.score = self.steps = 0
        self.over = False

    @property
    def idle(self) -> bool:
        """Whether play is waiting for a serve."""
        return False

    @abstractmethod
    def press(self, move: Move, film: list[Shot] | None = None) -> None:
        """Play one move, adding its frames to `film`."""

    @abstractmethod
    def branches(self) -> Iterator[tuple[Move, Self]]:
        """The moves that a lookahead should weigh, each with a copy that has played it."""

    @abstractmethod
    def screen(self) -> Canvas: ...

    @abstractmethod
    def still(self) -> tuple[Canvas, str]:
        """The screen enlarged and marked with where things are heading, and the same in words."""

    @abstractmethod
    def save(self) -> dict[str, Any]:
        """What JSON can hold, for `Cabinet.load`."""

    def diagram(self) -> str:
        return self.still()[1]

    def copy(self) -> Self:
        return copy.copy(self)

    def reseeded(self, seed: int) -> Self:
        """A copy whose luck is drawn afresh, so that looking ahead cannot see the future."""
        twin = self.copy()
        twin.seed = seed
        return twin

    def shot(self) -> Shot:
        return Shot(self.screen(), self.score, self.lives)


class Cabinet(ABC):
    """One solo game under one set of rules. Nothing is emulated or imported before `boot`."""

    animation_scale: ClassVar[int]
    replay_scale: ClassVar[int]
    frame_ms: ClassVar[int]

    def __init__(self, name: str, classic: bool, labels: Mapping[Move, str]) -> None:
        self.name = name
        self.classic = classic
        self.labels = labels

    @property
    @abstractmethod
    def palette(self) -> bytes: ...

    @abstractmethod
    def boot(self, seed: int) -> Machine: ...

    @abstractmethod
    def load(self, saved: dict[str, Any]) -> Machine: ...

    @abstractmethod
    def menu(self) -> Menu: ...

    @abstractmethod
    def read_moves(self, text: str) -> list[Move]:
        """The taps in lower-case text. Raises `UnreadableMove` or `IllegalMove`."""

    def spell(self, move: Move) -> str:
        """Its label in plain letters, for a picture."""
        return move

    @abstractmethod
    def slips(self, move: Move) -> list[Move]:
        """What someone who meant `move` might misjudge it as."""
