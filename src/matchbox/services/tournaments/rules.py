"""A tournament's rules: as its organiser typed them, and as they are stored."""

import re
from dataclasses import asdict, dataclass, field
from typing import Any

from matchbox.agents.roster import OPPONENTS, find_opponent
from matchbox.competition.sheet import Format as Format
from matchbox.errors import Refusal
from matchbox.games.base import Game
from matchbox.services.clocks import DAY, MINUTE, TimeControl
from matchbox.services.tournaments.times import Repeat

MOST_ENTRANTS = 512
MOST_IN_ROUND_ROBIN = 24
LONGEST_NAME = 60
LIMITS = {
    "size": (2, MOST_ENTRANTS),
    "days": (1, 14),
    "rounds": (1, 15),
    "best_of": (1, 9),
    "minutes": (5, 720),
    "min_rating": (0, 4000),
    "max_rating": (0, 4000),
}
FORMAT_LABELS = {
    Format.SWISS: "Swiss",
    Format.ROUND_ROBIN: "Round robin",
    Format.DOUBLE_ROUND_ROBIN: "Double round robin",
    Format.KNOCKOUT: "Knockout",
    Format.ARENA: "Arena",
}
ALL_AGENTS = "all"
_USUAL_CLOCK = TimeControl(5 * MINUTE, 5)
_USUAL_ARENA_MINUTES = 45
_FORMAT_OPTIONS = {"rounds": Format.SWISS, "best_of": Format.KNOCKOUT, "minutes": Format.ARENA}
_FORMAT_ALIASES = {"rr": "roundrobin", "ko": "knockout", "singleelimination": "knockout"}
_AGENT_NAME = re.compile(
    r"(?:minimax[\s:_-]{0,3})?(?:level[\s:_-]{0,3})?(?:\d+|max|full(?: strength)?)"
    r"|q\W?learn\w+|\w[\w:]*"
)
"""A space parts two agents, except inside a name such as "level 3" or "Q learning"."""


@dataclass(frozen=True)
class Wishes:
    """The options of /tournament create. None means the default."""

    game: str | None = None
    name: str | None = None
    format: str | None = None
    start: str | None = None
    clock: str | None = None
    days: int | None = None
    rounds: int | None = None
    best_of: int | None = None
    minutes: int | None = None
    rated: bool = True
    size: int | None = None
    min_rating: int | None = None
    max_rating: int | None = None
    established: bool = False
    role_id: int | None = None
    agents: str | None = None


@dataclass(frozen=True)
class Rules:
    """Stored as one JSON object, so a new rule needs only a default."""

    name: str
    clock: TimeControl
    format: Format | None = None
    """With `rounds`, None to suit the field."""
    rounds: int | None = None
    days: int | None = None
    best_of: int = 1
    minutes: int = _USUAL_ARENA_MINUTES
    rated: bool = True
    size: int = MOST_ENTRANTS
    min_rating: int | None = None
    max_rating: int | None = None
    established: bool = False
    role_id: int | None = None
    agents: list[str] = field(default_factory=list)
    repeat: Repeat | None = None
    typed_start: str = ""

    @classmethod
    def of(cls, stored: dict[str, Any]) -> Rules:
        format, repeat = stored["format"], stored["repeat"]
        typed: dict[str, Any] = {
            "clock": TimeControl(**stored["clock"]),
            "format": format and Format(format),
            "repeat": repeat and Repeat(*repeat),
        }
        return cls(**stored | typed)

    def stored(self) -> dict[str, Any]:
        return asdict(self)


def settle(wishes: Wishes, game: Game) -> Rules:
    for option, (low, high) in LIMITS.items():
        if (value := getattr(wishes, option)) is not None and not low <= value <= high:
            raise Refusal(f"The option {option} goes from {low} to {high}.")
    name = " ".join((wishes.name or "").split()) or f"{game.title} tournament"
    if len(name) > LONGEST_NAME:
        raise Refusal(f"A name can have up to {LONGEST_NAME} characters.")
    if wishes.max_rating is not None and (wishes.min_rating or 0) > wishes.max_rating:
        raise Refusal("The lowest rating is above the highest, so nobody could join.")
    format, clock, agents = _format(wishes), _clock(wishes, game), _agents(wishes.agents or "")
    if format is Format.ARENA and clock.is_slow:
        raise Refusal("An arena is played live. Leave out days, and give a clock like 5+5.")
    all_meet = format in (Format.ROUND_ROBIN, Format.DOUBLE_ROUND_ROBIN)
    largest = MOST_IN_ROUND_ROBIN if all_meet else MOST_ENTRANTS
    if (size := wishes.size or largest) > largest:
        raise Refusal(f"A round robin takes up to {largest} players. For more, choose Swiss.")
    if len(agents) >= size:
        raise Refusal("The agents would fill every place. Raise the size, or enter fewer.")
    return Rules(
        name,
        clock,
        format,
        wishes.rounds,
        wishes.days,
        wishes.best_of or 1,
        wishes.minutes or _USUAL_ARENA_MINUTES,
        wishes.rated,
        size,
        wishes.min_rating,
        wishes.max_rating,
        wishes.established,
        wishes.role_id,
        agents,
        typed_start=(wishes.start or "").strip(),
    )


def _format(wishes: Wishes) -> Format | None:
    """An option that only one format has chooses it."""
    chosen = _find_format(wishes.format) if wishes.format else None
    for option, format in _FORMAT_OPTIONS.items():
        if getattr(wishes, option) is not None:
            if chosen not in (None, format):
                raise Refusal(
                    f"The option {option} is only for the format {FORMAT_LABELS[format]}."
                )
            chosen = format
    return chosen


def _find_format(text: str) -> Format:
    bare = re.sub(r"[\W_]", "", text.lower())
    for format in Format:
        if format.replace("_", "") == _FORMAT_ALIASES.get(bare, bare):
            return format
    raise Refusal(f"There is no such format. Choose from: {', '.join(FORMAT_LABELS.values())}.")


def _clock(wishes: Wishes, game: Game) -> TimeControl:
    """The players share a round's days, so that no game is ever cut off and adjudicated."""
    if not wishes.days:
        return TimeControl.parse(wishes.clock) if wishes.clock else _USUAL_CLOCK
    if wishes.clock:
        raise Refusal("Give days or a clock, not both. The days of a round are its players' clock.")
    return TimeControl(wishes.days * DAY // (1 if game.is_contest else 2), 0)


def _agents(text: str) -> list[str]:
    if text.strip().lower() == ALL_AGENTS:
        return list(OPPONENTS)
    names = _AGENT_NAME.findall(text.lower())
    chosen = {find_opponent(name) for name in names if name not in ("and", "none")}
    return [name for name in OPPONENTS if name in chosen]
