"""Which tournament a command means, and a member's game in one."""

import re
from typing import NamedTuple

from matchbox.db import matches, members, tournaments
from matchbox.db.tournament_models import Stage, Tournament
from matchbox.errors import Refusal
from matchbox.services.core import Core
from matchbox.services.views import Person, Summary

_MOST_ENDED = 25


class Listing(NamedTuple):
    id: int
    name: str
    stage: Stage
    starts_at: float
    channel_id: int
    message_id: int | None

    @classmethod
    def of(cls, row: Tournament) -> Listing:
        name = row.rules["name"]
        return cls(row.id, name, row.stage, row.starts_at, row.channel_id, row.message_id)

    @property
    def is_active(self) -> bool:
        return self.stage in tournaments.ACTIVE


async def listings(core: Core, server_id: int) -> list[Listing]:
    """Those that are running or to come, soonest first, and then the latest that have ended."""
    async with core.db.read() as tx:
        active = await tournaments.latest(tx, server_id, tournaments.ACTIVE)
        ended = await tournaments.latest(tx, server_id, tournaments.ENDED, _MOST_ENDED)
    return list(map(Listing.of, (*reversed(active), *ended)))


async def find(
    core: Core, server_id: int, text: str | None, *, past: bool = False, under_way: bool = False
) -> int:
    """By number or name. With neither, the only one, or with `past` the last to have begun.

    With `under_way`, a recurring tournament means the one that is running and not the next.
    """
    wanted = " ".join((text or "").casefold().split())
    if numbered := re.fullmatch(r"(?:#|t|tournament )?(\d{1,9})", wanted):
        return int(numbered[1])
    known = await listings(core, server_id)
    named = [each for each in known if wanted in each.name.casefold()]
    if past:
        begun = [each for each in named if each.stage in (Stage.RUNNING, Stage.FINISHED)]
        named = [each for each in begun if each.is_active] or begun[:1] or named
    found = [each for each in named if each.is_active] or named[: bool(wanted or past)]
    found = [each for each in found if each.name.casefold() == wanted] or found
    if under_way and len({each.name for each in found}) == 1:
        found = [each for each in found if each.stage is Stage.RUNNING] or found
    if len(found) > 1:
        raise Refusal("Several tournaments fit. Pick one in the tournament option.")
    if not (found or wanted):
        raise Refusal("No tournament is on. An organiser can start one with /tournament create.")
    if not found:
        raise Refusal("There is no such tournament. /tournament list shows them.")
    return found[0].id


async def own_game(core: Core, person: Person, tournament_id: int) -> Summary | None:
    async with core.db.read() as tx:
        member = await members.find(tx, person.server_id, person.user_id)
        found = await matches.open_for(tx, member.id) if member else ()
        return next(
            (Summary.of(each) for each in found if each.tournament_id == tournament_id), None
        )
