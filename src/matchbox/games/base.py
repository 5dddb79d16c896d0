"""What every game offers to the rest of the product."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from random import Random
from typing import Self, TypeAlias

from matchbox.errors import Refusal

Move: TypeAlias = str
"""A move's stored code, such as `e2e4` or `22x15x6`. Typing a code always means that move."""


@dataclass(frozen=True)
class Outcome:
    winner: int | None
    reason: str

    def points(self, seat: int) -> float:
        return 0.5 if self.winner is None else float(self.winner == seat)


@dataclass(frozen=True)
class Choice:
    """Something to tap: a whole move, or a part of one that leads to a further menu."""

    label: str
    value: str
    is_move: bool = True


@dataclass(frozen=True)
class Menu:
    prompt: str
    choices: tuple[Choice, ...]


@dataclass(frozen=True)
class Picture:
    data: bytes
    alt: str
    filename: str = "board.png"


class BadPosition(Refusal):
    pass


class UnreadableMove(Refusal):
    pass


class IllegalMove(Refusal):
    pass


class AmbiguousMove(Refusal):
    """The text fits several moves, or only the start of one."""

    def __init__(self, question: str, choices: Iterable[Choice]) -> None:
        super().__init__(question)
        self.choices = tuple(choices)


class State(ABC):
    """A moment of a game, as an immutable value. Seats are numbered from 0.

    Resigning, draw offers and clocks belong to the match, not here.
    """

    @property
    @abstractmethod
    def due(self) -> tuple[int, ...]:
        """The seats that may move now: none once the game is over."""

    @property
    @abstractmethod
    def outcome(self) -> Outcome | None: ...

    @property
    @abstractmethod
    def position(self) -> str:
        """The text that `Game.start` takes to begin from here."""

    @property
    @abstractmethod
    def key(self) -> str:
        """The same for two states that pose the same problem, however they were reached."""

    @abstractmethod
    def legal_moves(self, seat: int) -> tuple[Move, ...]: ...

    @abstractmethod
    def play(self, seat: int, move: Move) -> Self:
        """The next state. Raises `IllegalMove`."""

    @abstractmethod
    def notation(self, move: Move) -> str:
        """A legal move as players write it."""

    @abstractmethod
    def read_move(self, seat: int, text: str) -> Move:
        """The move that a person typed.

        Raises `UnreadableMove`, `IllegalMove` or `AmbiguousMove`.
        """

    @abstractmethod
    def recap(self, notations: Sequence[str]) -> str:
        """One line for the moves that led here, given the last few or all of them."""

    @abstractmethod
    def menu(self, seat: int, picked: str = "") -> Menu:
        """What `seat` can tap next, after tapping the choice whose value is `picked`."""

    @abstractmethod
    def picture(self, seat: int, picked: str = "") -> Picture:
        """The view from `seat`, marking a picked choice."""

    @abstractmethod
    def diagram(self, seat: int) -> str:
        """The view from `seat`, for a terminal."""

    @abstractmethod
    def snapshot(self) -> bytes:
        """Bytes from which `Game.restore` rebuilds this state without replaying the game."""

    def can_win(self, seat: int) -> bool:
        """False if no legal continuation wins for `seat`, which turns a timeout into a draw."""
        return True


@dataclass(frozen=True)
class Record:
    """A match as it goes into a file. Names and ratings are by seat."""

    event: str
    day: date
    names: tuple[str, ...]
    ratings: tuple[int | None, ...]
    start: str | None
    notations: tuple[str, ...]
    outcome: Outcome | None


@dataclass(frozen=True)
class Game:
    name: str
    title: str
    seats: tuple[str, ...]
    marks: tuple[str, ...]
    """An emoji for each seat."""
    rules_version: int
    start: Callable[[str | None], State]
    """The usual start for None, else a typed position. Raises `BadPosition`."""
    restore: Callable[[bytes], State]
    export: Callable[[Record], str]
    export_suffix: str
    move_examples: str

    def find_seat(self, side: str, rng: Random) -> int:
        """The seat that a person named, or any for `random`."""
        side = side.strip().lower()
        if side == "random":
            return rng.randrange(len(self.seats))
        if side not in self.seats:
            raise Refusal(f"The sides in {self.title} are {', '.join(self.seats)} or random.")
        return self.seats.index(side)

    def replay(self, start: str | None, moves: Iterable[tuple[int, Move]]) -> State:
        state = self.start(start)
        for seat, move in moves:
            state = state.play(seat, move)
        return state
