"""A tournament as its arbiter's sheet: who is in it, and what has been played."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto
from typing import Any


class Format(StrEnum):
    SWISS = auto()
    ROUND_ROBIN = auto()
    DOUBLE_ROUND_ROBIN = auto()
    KNOCKOUT = auto()
    ARENA = auto()


class Tiebreak(StrEnum):
    BUCHHOLZ_CUT = auto()
    BUCHHOLZ = auto()
    SONNEBORN_BERGER = auto()
    HEAD_TO_HEAD = auto()
    WINS = auto()
    FEWER_GAMES = auto()


class NoPairing(Exception):
    """Rounds remain, but none can be played. Its text says why."""


@dataclass(frozen=True)
class Bout:
    """One game, or with no `second` a bye. `first` has the side that starts."""

    round: int
    first: int
    second: int | None
    points: tuple[float, float] | None = None
    """None while the game goes on."""
    played: bool = False
    """False for a bye or a forfeit."""
    leg: int = 1
    """Which game of a knockout tie."""

    @classmethod
    def bye(cls, round: int, entrant: int) -> Bout:
        return cls(round, entrant, None, (1, 0))

    @property
    def players(self) -> tuple[int, ...]:
        return (self.first,) if self.second is None else (self.first, self.second)

    def points_of(self, entrant: int) -> float:
        return self.points[entrant != self.first] if self.points else 0


@dataclass(frozen=True)
class Sheet:
    format: Format
    entrants: tuple[int, ...]
    """The top seed first."""
    bouts: tuple[Bout, ...] = ()
    """In the order that they were paired."""
    away: frozenset[int] = frozenset()
    rounds: int = 0
    best_of: int = 1
    agents: frozenset[int] = frozenset()
    resting: frozenset[int] = frozenset()
    """In an arena, those who finished so lately that a new opponent is worth waiting for."""

    @property
    def round(self) -> int:
        return self.bouts[-1].round if self.bouts else 0

    @property
    def present(self) -> list[int]:
        return [entrant for entrant in self.entrants if entrant not in self.away]

    @property
    def playing(self) -> set[int]:
        return {each for bout in self.bouts if bout.points is None for each in bout.players}

    def unless_away(self, bout: Bout) -> Bout:
        """A game that is due cannot be put off, so whoever is away forfeits it."""
        if bout.points or self.away.isdisjoint(bout.players):
            return bout
        first, second = (float(player not in self.away) for player in bout.players)
        return replace(bout, points=(first, second))

    def tally(self, value: Callable[[Bout, int], float]) -> dict[int, float]:
        """For each entrant, the sum of a value over their finished bouts."""
        totals = dict.fromkeys(self.entrants, 0.0)
        for bout in self.bouts:
            for entrant in bout.players if bout.points else ():
                totals[entrant] += value(bout, entrant)
        return totals


@dataclass(frozen=True)
class Line:
    """An entrant's line of the standings. Those whom nothing separates share a place."""

    entrant: int
    place: int
    points: float
    tiebreaks: dict[Tiebreak, float] = field(default_factory=dict)
    """In the order that they apply."""


def places[T](items: Iterable[T], merit: Callable[[T], Any]) -> dict[T, int]:
    """Best first, with equals sharing a place: 1, 2, 2, 4."""
    first_with: dict[Any, int] = {}
    ranked = sorted(items, key=merit, reverse=True)
    return {item: first_with.setdefault(merit(item), n) for n, item in enumerate(ranked, 1)}
