"""Arcade scores: keeping each member's best, and ranking runs."""

from dataclasses import dataclass
from datetime import date, datetime

from matchbox.db import members, scores
from matchbox.db.database import Tx
from matchbox.db.models import HighScore, Match, Member
from matchbox.games.base import Game
from matchbox.services.core import Core
from matchbox.services.servers import read_settings
from matchbox.services.views import Person

_BEST_SHOWN = 5


@dataclass(frozen=True)
class Entry:
    rank: int
    name: str
    score: int
    own: bool = False


async def today(tx: Tx, server_id: int, now: float) -> date:
    return datetime.fromtimestamp(now, (await read_settings(tx, server_id)).zone).date()


async def keep_best(tx: Tx, match: Match, now: float) -> None:
    """Only once a match and its round are over, or the table would give a run away."""
    for seat in match.seats:
        if not (seat.member and seat.score and seat.steps):
            continue
        for week in (scores.ALL_TIME, _week(await today(tx, match.server_id, now))):
            best = await scores.high_score(tx, seat.member.id, match.game, week) or HighScore(
                member_id=seat.member.id, game=match.game, week=week, score=0, steps=0
            )
            if (seat.score, -seat.steps) > (best.score, -best.steps):
                best.server_id, best.score, best.steps = match.server_id, seat.score, seat.steps
                tx.add(best)


async def best_scores(core: Core, person: Person, game: Game) -> dict[str, list[Entry]]:
    """By period. Empty for a game that has no scores."""
    if not game.is_contest:
        return {}
    async with core.db.read() as tx:
        member = await members.find(tx, person.server_id, person.user_id)
        this_week = _week(await today(tx, person.server_id, core.clock()))
        return {
            period: await ranking(
                tx, scores.best_of_week(person.server_id, game.name, week), _BEST_SHOWN, member
            )
            for period, week in (("This week", this_week), ("All time", scores.ALL_TIME))
        }


async def ranking(
    tx: Tx, runs: scores.Runs, limit: int, viewer: Member | None = None
) -> list[Entry]:
    """The leaders, then the viewer if they are further down."""
    leaders = await scores.leaders(tx, runs, limit)
    results = [leader[1:] for leader in leaders]
    entries = [
        Entry(1 + results.index((score, steps)), member.name, score, member is viewer)
        for member, score, steps in leaders
    ]
    is_listed = any(entry.own for entry in entries)
    if viewer and not is_listed and (own := await scores.place(tx, runs, viewer.id)):
        entries.append(Entry(own[0], viewer.name, own[1], own=True))
    return entries


def _week(day: date) -> int:
    """Its Monday."""
    return day.toordinal() - day.weekday()
