"""The dailies: in each server, one secret seed a day for each solo game, and one attempt each."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from itertools import count

from matchbox.db import members, scores
from matchbox.db.database import Tx
from matchbox.db.models import Daily, Member, Status
from matchbox.db.servers import set_announce_at
from matchbox.errors import Refusal
from matchbox.games import GAMES, find_game
from matchbox.games.arcade.contest import solo_position
from matchbox.games.base import Game
from matchbox.services import seating
from matchbox.services.clocks import HOUR, MINUTE, TimeControl
from matchbox.services.core import Core
from matchbox.services.scores import Entry, ranking, today
from matchbox.services.servers import ServerSettings, read_settings
from matchbox.services.views import Person

GRACE = 30 * MINUTE
"""A run that was begun before midnight may go on for this long after it."""
ANNOUNCEMENT_HOUR = 9
_SEALED_FOR = GRACE + HOUR
_TABLE_LENGTH = 10
_DAY = timedelta(days=1)


@dataclass(frozen=True)
class Day:
    """One game's daily, as one member sees it."""

    game: Game
    day: date
    closes_at: float
    entries: list[Entry]
    finishers: int
    attempt: Status | None
    streak: int


@dataclass(frozen=True)
class Announcement:
    channel_id: int
    day: date
    featured: Game
    winners: dict[str, list[Entry]]
    """Yesterday's, by game title."""


async def look(core: Core, person: Person, game_name: str | None) -> Day:
    async with core.db.read() as tx:
        settings = await read_settings(tx, person.server_id)
        day = await today(tx, person.server_id, core.clock())
        game = _choose(settings, day, game_name)
        member = await members.find(tx, person.server_id, person.user_id)
        streak = await streak_of(tx, member, day) if member else 0
        daily = (await scores.dailies(tx, person.server_id, day.toordinal())).get(game.name)
        if daily is None:
            return Day(game, day, _at(settings, day + _DAY), [], 0, None, streak)
        runs = scores.runs_of_daily(daily)
        entries = await ranking(tx, runs, _TABLE_LENGTH, member)
        attempt = await scores.attempt(tx, daily.id, member.id) if member else None
        status = attempt.status if attempt else None
        return Day(game, day, daily.closes_at, entries, await scores.size(tx, runs), status, streak)


async def enter(core: Core, person: Person, game_name: str, channel_ids: tuple[int, ...]) -> int:
    """The number of the member's run at today's daily, which is begun if it has not been."""
    async with core.db.write(person.server_id) as tx:
        settings, now = await read_settings(tx, person.server_id), core.clock()
        settings.require_channel(channel_ids)
        day = await today(tx, person.server_id, now)
        game = _choose(settings, day, game_name)
        daily = (await scores.dailies(tx, person.server_id, day.toordinal())).get(game.name)
        if daily is None:
            await scores.forget_erased(tx, person.server_id, now)
            # Drawn when it is first needed, so that there is nothing to work out in advance.
            daily = Daily(
                server_id=person.server_id,
                game=game.name,
                day=day.toordinal(),
                start=solo_position(game.deal(core.rng)),
                closes_at=_at(settings, day + _DAY),
            )
            tx.add(daily)
        elif _mark(daily, person.user_id) in daily.erased:
            raise Refusal("You have had today's attempt. There is a new one at midnight.")
        member = await members.enrol(tx, person.server_id, person.user_id, person.name)
        if attempt := await scores.attempt(tx, daily.id, member.id):
            return attempt.id
        if now >= daily.closes_at:  # The server has moved to a time zone further west.
            raise Refusal("Today's daily has closed. There is a new one at midnight.")
        clock = TimeControl(round(daily.closes_at + GRACE - now), 0)
        terms = seating.Terms(game, daily.start, clock, channel_ids[0], seats=1)
        table = await seating.set_table(tx, member, terms, now)
        table.match.daily_id, table.match.sealed_until = daily.id, daily.closes_at + _SEALED_FOR
        await seating.begin(table)
        return table.match.id


async def note_erasure(tx: Tx, member: Member, now: float) -> None:
    for daily in await scores.open_dailies(tx, member.id, now):
        daily.erased = [*daily.erased, _mark(daily, member.user_id)]


async def streak_of(tx: Tx, member: Member, day: date) -> int:
    """Days in a row with a finished run at any daily. Today's may be still to come."""
    played = await scores.days_played(tx, member.id)
    last = day.toordinal() - (day.toordinal() not in played)
    return next(length for length in count() if last - length not in played)


async def announcement(core: Core, server_id: int) -> Announcement | None:
    async with core.db.read() as tx:
        settings, day = await read_settings(tx, server_id), await today(tx, server_id, core.clock())
        if not (settings.daily_channel and _solo_games(settings)):
            return None
        winners = {}
        for name, daily in (await scores.dailies(tx, server_id, day.toordinal() - 1)).items():
            leaders = await ranking(tx, scores.runs_of_daily(daily), 3)
            winners[GAMES[name].title] = [entry for entry in leaders if entry.rank == 1]
        winners = {title: entries for title, entries in winners.items() if entries}
        return Announcement(settings.daily_channel, day, _choose(settings, day, None), winners)


async def announced(core: Core, server_id: int) -> None:
    async with core.db.write(server_id) as tx:
        settings, day = await read_settings(tx, server_id), await today(tx, server_id, core.clock())
        following = _at(settings, day + _DAY, ANNOUNCEMENT_HOUR)
        await set_announce_at(tx, server_id, following if settings.daily_channel else None)


def _mark(daily: Daily, user_id: int) -> str:
    return members.erasure_mark(daily.start, user_id)


def _solo_games(settings: ServerSettings) -> list[str]:
    return [name for name in settings.games if GAMES[name].is_contest]


def _choose(settings: ServerSettings, day: date, name: str | None) -> Game:
    """The game that was named, or else the featured one. They take turns."""
    offered = _solo_games(settings)
    if not offered:
        raise Refusal("Dailies are for the solo arcade games, which are off in this server.")
    game = find_game(name or offered[day.toordinal() % len(offered)])
    if game.name not in offered:
        raise Refusal(f"{game.title} has no daily here. Choose from: {', '.join(offered)}.")
    return game


def _at(settings: ServerSettings, day: date, hour: int = 0) -> float:
    return datetime.combine(day, time(hour), settings.zone).timestamp()
