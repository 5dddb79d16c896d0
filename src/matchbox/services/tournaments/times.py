"""Starts and lengths of time, as people type them.

Text that could mean several times gives them all, and the organiser is asked. The date libraries
guess instead, and read "tomorrow 7.30pm" or "Friday 20:00", typed on a Friday, wrongly.
"""

import calendar
import contextlib
import re
import unicodedata
from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from itertools import count
from typing import NamedTuple

from matchbox.errors import Refusal
from matchbox.services.clocks import DAY, HOUR, MINUTE

FURTHEST_DAYS = 90
_LONGEST_TEXT = 100
_ADVICE = "Try: in 30 minutes, 20:00, Friday 8pm, 14 March 19:30, or every Friday at 20:00."

_UNITS = {"m": MINUTE, "h": HOUR, "d": DAY, "w": 7 * DAY}
_AMOUNT = r"(\d{1,5}(?:\.\d{1,2})?) ?(m(?:ins?|inutes?)?|h(?:rs?|ours?)?|d(?:ays?)?|w(?:eeks?)?)"
_FILLER = re.compile(r"\b(?:at|on|the|of|this|and|starting|from now|o['’]?clock)\b|[,@]")
_CLOCK = re.compile(
    r"(?:^| )(?:(?P<word>noon|midday|midnight)"
    r"|(?P<hour>\d\d?)(?:[:.h](?P<minute>[0-5]\d)(?::00)?|(?P<h>h))? ?(?:(?P<half>[ap])\.?m?\.?)?)"
    r"(?= |$)"
)
_NUMERIC_DATE = re.compile(r"(\d{1,4})[-/.](\d\d?)(?:[-/.](\d{1,4}))?\.?")
_PARTS_OF_DAY, _DAWN = ("morning", "afternoon", "evening", "night"), 6
_WEEKDAYS = [name.lower() for name in calendar.Day.__members__]
_MONTHS = [name.lower() for name in calendar.Month.__members__]


class Repeat(NamedTuple):
    days: int
    at: str
    """The time on the wall clock."""

    def after(self, planned: float, now: float, zone: tzinfo) -> float:
        """By the calendar, so that an hour which is skipped or repeated still gives one start."""
        first, at = datetime.fromtimestamp(planned, zone).date(), time.fromisoformat(self.at)
        days = (first + timedelta(self.days * n) for n in count(1))
        return next(t for day in days if (t := datetime.combine(day, at, zone).timestamp()) > now)


class Start(NamedTuple):
    at: float
    repeat: Repeat | None = None


def read_length(text: str) -> int:
    """In seconds. A bare number is minutes."""
    bare = _tidy(text).removeprefix("+")
    if seconds := _length(f"{bare}m" if bare.isdecimal() else bare):
        return seconds
    raise Refusal("Give a length of time, such as 10 minutes, 2 hours or 1 day.")


def read_start(text: str, now: float, zone: tzinfo) -> list[Start]:
    """Every start that `text` may mean, soonest first."""
    readings = set(_readings(_tidy(text), now, zone))
    if not readings:
        raise Refusal(f"I could not read that as a day and a time. {_ADVICE}")
    if not (ahead := [start for start in readings if start.at > now]):
        raise Refusal(f"That time has passed, in this server's time zone ({zone}).")
    if not (near := [start for start in ahead if start.at <= now + FURTHEST_DAYS * DAY]):
        raise Refusal(f"A tournament can start up to {FURTHEST_DAYS} days from now.")
    return sorted(near, key=lambda start: start.at)


def _tidy(text: str) -> str:
    if len(text) > _LONGEST_TEXT:
        raise Refusal(f"That is too long to be a time. {_ADVICE}")
    text = re.sub(r"(?<=\d),(?=\d\d? ?[hd])", ".", unicodedata.normalize("NFKC", text).lower())
    return " ".join(_FILLER.sub(" ", text).split()).removesuffix(".")


def _length(text: str) -> int:
    """0 if it is not one."""
    text = re.sub(r"\b(?:an?|one) ", "1 ", re.sub(r"\bhalf an? ", "0.5 ", text))
    text = re.sub(r"(?<=\dh)([0-5]\d)$", r"\1m", text)
    if not re.fullmatch(f"(?:{_AMOUNT} ?)+", text):
        return 0
    return round(sum(float(n) * _UNITS[unit[0]] for n, unit in re.findall(_AMOUNT, text)))


def _readings(text: str, now: float, zone: tzinfo) -> Iterator[Start]:
    if stamp := re.fullmatch(r"<t:(\d{1,11})(?::\w)?>", text):
        yield Start(int(stamp[1]))
    if seconds := MINUTE if text == "now" else _length(text.removeprefix("in ")):
        yield Start(now + seconds)
    if text.startswith("every ") and _length(text.removeprefix("every ")):
        raise Refusal(
            "A tournament can recur every day or every week, such as: every day at 20:00."
        )
    if text.endswith(("utc", "gmt")):
        text, zone, fixed_zone = text[:-3].strip(), UTC, zone is not UTC and str(zone) != "UTC"
    else:
        fixed_zone = False
    today = datetime.fromtimestamp(now, zone).date()
    text = re.sub(r"(?<=\d\d-\d\d)t(?=\d)", " ", text)
    for clock in _CLOCK.finditer(text):
        words = f"{text[: clock.start()]} {text[clock.end() :]}".split()
        part = next((word for word in words if word in (*_PARTS_OF_DAY, "tonight")), "")
        words = [word for word in words if word not in _PARTS_OF_DAY]
        every, words = _recurrence(words)
        if every and fixed_zone:
            raise Refusal("A tournament recurs in this server's time zone, so leave out UTC.")
        for at, days_later in _clock_times(clock, part):
            for days in _days(words, today):
                # Of the days that one reading allows, the first that is still to come.
                times = [datetime.combine(d + timedelta(days_later), at, zone) for d in days]
                chosen = next((t for t in times if t.timestamp() > now), times[0])
                yield Start(chosen.timestamp(), Repeat(every, at.isoformat()) if every else None)


def _recurrence(words: list[str]) -> tuple[int, list[str]]:
    """The days between starts, or 0, and the words that are left."""
    rest = [word for word in words if word not in ("every", "each", "daily", "weekly")]
    if rest != words:
        rest = [word for word in rest if word != "day"]
        weekly = bool(rest) or "weekly" in words
        return 7 if weekly else 1, [word for word in rest if word != "week"]
    return 7 * any(word.endswith("days") and word[:-1] in _WEEKDAYS for word in words), words


def _clock_times(clock: re.Match[str], part_of_day: str) -> list[tuple[time, int]]:
    """Each with the days that it lies after the day named: Friday's midnight is on Saturday."""
    if clock["word"]:
        return [(time(0), 1) if clock["word"] == "midnight" else (time(12), 0)]
    hour, minute, half = int(clock["hour"]), int(clock["minute"] or 0), clock["half"]
    if hour > 12:
        hours = [hour] if half != "a" and hour <= 24 else []
    elif part_of_day.endswith("night") and half != "p" and hour % 12 < _DAWN:
        hours = [24 + hour % 12]
    elif half or part_of_day:
        hours = [hour % 12 + 12 * (half == "p" if half else part_of_day != "morning")]
    else:
        hours = [hour] if clock["h"] or clock["hour"][0] == "0" else [hour % 12, hour % 12 + 12]
    return [(time(each % 24, minute), each // 24) for each in hours]


def _days(words: list[str], today: date) -> list[list[date]]:
    """A list for each reading, of the days that would fit it."""
    match words:
        case []:
            return [[today, today + timedelta(1)]]
        case ["today" | "tonight"]:
            return [[today]]
        case ["tomorrow" | "tmrw" | "tmr"]:
            return [[today + timedelta(1)]]
        case [name] | ["next", name] if (weekday := _among(_WEEKDAYS, name)) is not None:
            first = today + timedelta((weekday - today.weekday()) % 7)
            weeks = [first, first + timedelta(7)]
            if len(words) == 1:
                return [weeks]
            return [[day] for day in weeks if day != today]
    weekday = _among(_WEEKDAYS, words[0])
    readings = []
    for year, month, day in _dates(words if weekday is None else words[1:]):
        fitting = []
        for each in [year % 100 + 2000] if year else [today.year, today.year + 1]:
            with contextlib.suppress(ValueError):
                fitting.append(date(each, month, day))
        if fitting := [each for each in fitting if weekday in (None, each.weekday())]:
            readings.append(fitting)
    return readings


def _dates(words: list[str]) -> list[tuple[int, int, int]]:
    """Year or 0, month and day. Any of them may be out of range."""
    if len(words) == 1 and (found := _NUMERIC_DATE.fullmatch(words[0])):
        a, b, c = (int(part or 0) for part in found.groups())
        return [(a, b, c)] if len(found[1]) == 4 else [(c, b, a), (c, a, b)]
    year = int(words[2]) if len(words) == 3 and re.fullmatch(r"20\d\d", words[2]) else 0
    if len(words) != 2 + bool(year):
        return []
    return [
        (year, month + 1, int(day[1]))
        for name, number in (words[:2], words[1::-1])
        if (month := _among(_MONTHS, name)) is not None
        and (day := re.fullmatch(r"(\d\d?)(?:st|nd|rd|th|\.)?", number))
    ]


def _among(names: list[str], word: str) -> int | None:
    word = word.removesuffix(".").removesuffix("s")
    return next((n for n, name in enumerate(names) if word[2:] and name.startswith(word)), None)
