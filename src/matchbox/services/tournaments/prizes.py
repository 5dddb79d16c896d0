"""Trophies, season points and the champion's role. They go to people, never to agents."""

from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from matchbox.competition import seasons
from matchbox.competition.sheet import places
from matchbox.db import honours, tournaments
from matchbox.db.database import Tx
from matchbox.db.tournament_models import Crown, Entry, Presence, Stage
from matchbox.games.base import Game
from matchbox.services import scores
from matchbox.services.core import Core
from matchbox.services.servers import read_settings
from matchbox.services.tournaments.hall import Hall, redraw
from matchbox.services.views import Person

PODIUM_BONUS = seasons.PODIUM_BONUS
_SEASON_SHOWN = 5


class Trophy(NamedTuple):
    place: int
    tournament: str
    ended_at: float


@dataclass(frozen=True)
class Season:
    name: str
    next_begins: date
    entries: list[scores.Entry]


class RoleChange(NamedTuple):
    user_id: int
    role_id: int
    give: bool


async def award(hall: Hall) -> bool:
    """From the final places, if there are any yet. It can be done again at any time."""
    tournament = hall.tournament
    if tournament.stage is not Stage.FINISHED:
        return False
    played = {
        entry_id
        for each in hall.pairings
        for entry_id, points in (
            (each.first_id, each.first_points),
            (each.second_id, each.second_points),
        )
        if each.played or (each.match_id and points == 1)  # It is no fault to be stood up.
    }
    won = seasons.prizes(
        {e.id: e.place or 0 for e in hall.entries if e.id in played and _may_win(e)}
    )
    for entry in hall.entries:
        entry.prize_place, entry.season_points = won.get(entry.id, (None, None))
    await honours.set_crown_at(hall.tx, tournament.server_id, hall.now)
    if tournament.message_id:
        redraw(tournament, hall.now)
    return True


def _may_win(entry: Entry) -> bool:
    return not (entry.agent or entry.bar_id or entry.presence is Presence.REMOVED)


async def trophies(tx: Tx, member_id: int) -> tuple[Trophy, ...]:
    """The latest first."""
    return tuple(
        Trophy(entry.prize_place, tournament.rules["name"], tournament.ended_at or 0)
        for tournament, entry in reversed(await tournaments.entered_by(tx, member_id))
        if entry.prize_place and entry.prize_place in PODIUM_BONUS
    )


async def present_season(tx: Tx, server_id: int, now: float) -> str:
    return seasons.season_of(await scores.today(tx, server_id, now))


async def season(core: Core, person: Person, game: Game) -> Season:
    """The leaders, then the viewer if they are further down."""
    async with core.db.read() as tx:
        day = await scores.today(tx, person.server_id, core.clock())
        name = seasons.season_of(day)
        points = dict(await honours.season_table(tx, person.server_id, game.name, name))
    table = [
        scores.Entry(place, member.name, points[member], member.user_id == person.user_id)
        for member, place in places(points, points.__getitem__).items()
    ]
    shown = [entry for n, entry in enumerate(table) if n < _SEASON_SHOWN or entry.own]
    return Season(name, seasons.next_season(day), shown)


async def role_changes(core: Core, server_id: int) -> list[RoleChange]:
    """What Discord must be told, so that only the latest champions hold the role.

    Once there is nothing, the chore is no longer owed.
    """
    async with core.db.write(server_id) as tx:
        role_id = (await read_settings(tx, server_id)).champion_role
        champions = await honours.latest_champions(tx, server_id) if role_id else set()
        wanted = {(user_id, role_id or 0) for user_id in champions}
        held = {(crown.user_id, crown.role_id) for crown in await honours.crowns(tx, server_id)}
        if wanted == held:
            await honours.set_crown_at(tx, server_id, None)
        return [RoleChange(*each, give=each in wanted) for each in sorted(wanted ^ held)]


async def role_changed(core: Core, server_id: int, change: RoleChange) -> None:
    async with core.db.write(server_id) as tx:
        if change.give:
            await tx.merge(
                Crown(server_id=server_id, user_id=change.user_id, role_id=change.role_id)
            )
        else:
            await honours.drop_crown(tx, server_id, change.user_id, change.role_id)
