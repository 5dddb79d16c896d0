"""Time controls, and a seat's clock under one."""

import re
from dataclasses import dataclass

from matchbox.db.models import Match, Seat
from matchbox.errors import Refusal

MINUTE, HOUR, DAY = 60, 3600, 86_400
LAG_ALLOWANCE = 3
"""Free seconds at each turn, for the board to reach a phone and the taps to come back."""
LIVE_GRACE, SLOW_GRACE = 2 * MINUTE, DAY
"""The time for a first move in a tournament, after which the player is taken to be absent."""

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
        """Its players come and go. A slow tournament's round is one long clock for each."""
        return self.increment is None or self.seconds > _MAX_MINUTES * MINUTE

    def __str__(self) -> str:
        if not self.is_slow:
            return f"{round(self.seconds / MINUTE, 2):g}+{self.increment}"
        return f"{spell(self.seconds)} {'a move' if self.increment is None else 'each'}"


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


def spell(seconds: float) -> str:
    unit, name = (HOUR, "hour") if seconds % DAY else (DAY, "day")
    if seconds < HOUR:
        unit, name = MINUTE, "minute"
    return f"{round(seconds / unit, 2):g} {name}{'s' * (seconds != unit)}"


def start(seat: Seat, control: TimeControl, now: float) -> None:
    seat.deadline = now + LAG_ALLOWANCE + seat.remaining
    if seat.awaited:
        seat.show_by = min(now + (SLOW_GRACE if control.is_slow else LIVE_GRACE), seat.deadline)


def extend(seat: Seat, seconds: float) -> None:
    seat.remaining += seconds
    seat.deadline = seat.deadline and seat.deadline + seconds
    seat.show_by = seat.show_by and seat.show_by + seconds


def stop(seat: Seat, now: float) -> None:
    if seat.deadline is not None:
        seat.remaining = max(min(seat.remaining, seat.deadline - now), 0)
    seat.deadline = seat.show_by = None


def press(seat: Seat, control: TimeControl, now: float) -> None:
    """Stop the clock after a move, and add what the move earns."""
    stop(seat, now)
    earned = control.increment
    seat.remaining = control.seconds if earned is None else seat.remaining + earned


def _number(text: str) -> float:
    return float(text.replace(",", "."))
