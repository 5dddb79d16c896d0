"""Time controls, and a seat's clock under one."""

import re
from dataclasses import dataclass

from matchbox.db.models import Match, Seat
from matchbox.errors import Refusal

MINUTE, HOUR, DAY = 60, 3600, 86_400
LAG_ALLOWANCE = 3
"""Free seconds at each turn, for the board to reach a phone and the taps to come back."""

_MAX_MINUTES, _MAX_INCREMENT, _MAX_DAYS = 180, 180, 7
_NUMBER = r"(\d{1,4}(?:[.,]\d{1,2})?)"
_FAST = re.compile(_NUMBER + r"(?:m|mins?|minutes?)?(?:[+|/](\d{1,4})(?:s|secs?|seconds?)?)?")
_SLOW = re.compile(_NUMBER + r"(h|hrs?|hours?|d|days?)(?:(?:a|per|/)move)?")


@dataclass(frozen=True)
class TimeControl:
    """`seconds` for the game with an `increment` after each move, or with None for each move."""

    seconds: int
    increment: int | None = None

    @classmethod
    def of(cls, match: Match) -> TimeControl:
        return cls(match.clock_seconds, match.clock_increment)

    @classmethod
    def parse(cls, text: str) -> TimeControl:
        bare = "".join(text.lower().split())
        if bare == "relaxed":
            return RELAXED
        if found := _FAST.fullmatch(bare):
            control = cls(round(_number(found[1]) * MINUTE), int(found[2] or 0))
            within = MINUTE <= control.seconds <= _MAX_MINUTES * MINUTE
            if within and (control.increment or 0) <= _MAX_INCREMENT:
                return control
        elif found := _SLOW.fullmatch(bare):
            control = cls(round(_number(found[1]) * (HOUR if found[2][0] == "h" else DAY)))
            if HOUR <= control.seconds <= _MAX_DAYS * DAY:
                return control
        raise Refusal(
            f"Give the clock as minutes plus increment, like 10+5 (from 1+0 to {_MAX_MINUTES}+"
            f"{_MAX_INCREMENT}), or as time for each move, from 1 hour to {_MAX_DAYS} days."
        )

    @property
    def is_slow(self) -> bool:
        return self.increment is None

    def __str__(self) -> str:
        if not self.is_slow:
            return f"{self.seconds / MINUTE:g}+{self.increment}"
        unit, name = (HOUR, "hour") if self.seconds % DAY else (DAY, "day")
        return f"{self.seconds / unit:g} {name}{'s' * (self.seconds != unit)} a move"


RELAXED = TimeControl(DAY)
SUGGESTED = (
    RELAXED,
    TimeControl(5 * MINUTE, 5),
    TimeControl(10 * MINUTE, 10),
    TimeControl(30 * MINUTE, 20),
    TimeControl(HOUR),
    TimeControl(8 * HOUR),
    TimeControl(3 * DAY),
)


def start(seat: Seat, now: float) -> None:
    seat.deadline = now + LAG_ALLOWANCE + seat.remaining


def stop(seat: Seat, now: float) -> None:
    if seat.deadline is not None:
        seat.remaining = max(min(seat.remaining, seat.deadline - now), 0)
    seat.deadline = None


def press(seat: Seat, control: TimeControl, now: float) -> None:
    """Stop the clock after a move, and add what the move earns."""
    stop(seat, now)
    earned = control.increment
    seat.remaining = control.seconds if earned is None else seat.remaining + earned


def _number(text: str) -> float:
    return float(text.replace(",", "."))
