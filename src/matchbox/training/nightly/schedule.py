"""When the night is, and how its time is shared out. The bot publishes this for every worker."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import date, datetime, time, timedelta
from functools import cache
from importlib.metadata import version
from typing import NamedTuple
from zoneinfo import ZoneInfo

from matchbox.db import facts
from matchbox.db.database import Tx
from matchbox.db.revisions import schema_revision

SECONDS_A_GAME = 30 * 60
_FEWEST_GAMES = 2
_PLAYED_WEIGHT = 2
_LEARNER_WEIGHTS = {"dqn": 3, "qlearning": 1}


@dataclass(frozen=True)
class Schedule:
    at: str
    """The local time, as HH:MM:SS."""
    zone: str
    seconds: float
    manual_seconds: float
    """For all the runs that admins ask for in a day."""
    games: list[str]

    @property
    def cron(self) -> str:
        at = time.fromisoformat(self.at)
        return f"{at.second} {at.minute} {at.hour} * * *"

    def latest_night(self, now: float) -> date:
        """By the wall clock, so that an hour which is skipped or repeated still gives one night."""
        local = datetime.fromtimestamp(now, ZoneInfo(self.zone))
        return local.date() - timedelta(local.time() < time.fromisoformat(self.at))

    def next_start(self, now: float) -> float:
        day = self.latest_night(now) + timedelta(1)
        start = datetime.combine(day, time.fromisoformat(self.at), ZoneInfo(self.zone))
        return start.timestamp()


class Need(NamedTuple):
    game: str
    learner: str
    new_episodes: int
    trained_at: float


def allot(needs: Sequence[Need], seconds: float) -> list[tuple[Need, float]]:
    """The night's jobs in order, each with its seconds.

    The games played most come first. The last place goes to whichever has waited longest.
    """
    new, trained_at = dict[str, int](), dict[str, float]()
    for need in needs:
        new[need.game] = max(new.get(need.game, 0), need.new_episodes)
        trained_at[need.game] = min(trained_at.get(need.game, need.trained_at), need.trained_at)
    places = max(int(seconds // SECONDS_A_GAME), _FEWEST_GAMES)
    ranked = sorted(new, key=lambda game: (-new[game], trained_at[game]))
    games = ranked[: places - 1] + sorted(ranked[places - 1 :], key=trained_at.__getitem__)[:1]
    weights = {
        need: weight * (_PLAYED_WEIGHT if new[game] else 1)
        for learner, weight in _LEARNER_WEIGHTS.items()
        for game in games
        for need in needs
        if (need.game, need.learner) == (game, learner)
    }
    return [(need, seconds * weight / sum(weights.values())) for need, weight in weights.items()]


@cache
def release() -> str:
    """A worker serves only a bot that says the same."""
    return f"{version('matchbox')}, schema {schema_revision()}"


async def publish(tx: Tx, schedule: Schedule) -> None:
    await facts.put(tx, "schedule", json.dumps(asdict(schedule)))
    await facts.put(tx, "release", release())


async def published_schedule(tx: Tx) -> Schedule:
    return Schedule(**json.loads(await facts.get(tx, "schedule") or ""))


async def published_release(tx: Tx) -> str | None:
    return await facts.get(tx, "release")
