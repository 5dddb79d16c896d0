"""What every game offers to the rest of the product."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from enum import Enum, auto
from functools import cached_property
from importlib.util import find_spec
from random import Random
from typing import NamedTuple, Self

from matchbox.errors import Refusal

type Move = str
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
    enabled: bool = True


@dataclass(frozen=True)
class Menu:
    prompt: str
    choices: tuple[Choice, ...]
    row_lengths: tuple[int, ...] = ()
    """For a controller. By default the choices just fill the rows."""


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
    def weighed(self, seat: int, values: Mapping[Move, float], played: Move) -> tuple[Picture, ...]:
        """This position, with the values that an agent in `seat` gave to its moves."""

    @abstractmethod
    def diagram(self, seat: int) -> str:
        """The view from `seat`, for a terminal."""

    @abstractmethod
    def snapshot(self) -> bytes:
        """Bytes from which `Game.restore` rebuilds this state without replaying the game."""

    def read_moves(self, seat: int, text: str) -> tuple[Move, ...]:
        """Like `read_move`, in a game that lets several be typed at once."""
        return (self.read_move(seat, text),)

    def pictures(self, seat: int, picked: str = "") -> tuple[Picture, ...]:
        """`picture`, after an animation of how it came about if the game has one."""
        return (self.picture(seat, picked),)

    def seen_by(self, seat: int) -> Self:
        """Without the other seat's secret choice. This is all that an agent is given."""
        return self

    def can_win(self, seat: int) -> bool:
        """False if no legal continuation wins for `seat`, which turns a timeout into a draw."""
        return True


class Played(NamedTuple):
    seat: int
    code: Move
    notation: str


@dataclass(frozen=True)
class Record:
    """A match as it goes into a file. Names and ratings are by seat."""

    event: str
    game: str
    day: date
    names: tuple[str, ...]
    ratings: tuple[int | None, ...]
    start: str | None
    moves: Sequence[Played]
    outcome: Outcome | None
    round: str | None = None


class Style(Enum):
    TURNS = auto()
    SIMULTANEOUS = auto()
    """One shared board, and each choice is secret until both are made."""
    CONTEST = auto()
    """A private solo run for each seat. Its states are `Contest`s, and playing one emulates."""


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
    guide: str
    """The rules that a first-time player may not know, in a few sentences."""
    style: Style = Style.TURNS
    deal: Callable[[Random], str | None] = lambda rng: None
    """The position for a new match, where chance decides it."""
    extra: tuple[str, str] | None = None
    """The optional install that it needs, and a module that this brings."""

    @property
    def is_contest(self) -> bool:
        return self.style is Style.CONTEST

    @cached_property
    def installed(self) -> bool:
        return self.extra is None or find_spec(self.extra[1]) is not None

    def require_installed(self) -> None:
        if self.extra and not self.installed:
            raise Refusal(
                f"{self.title} is not installed. Whoever runs Matchbox can add it, from its "
                f"folder, with: pip install '.[{self.extra[0]}]'"
            )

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
