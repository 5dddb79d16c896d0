"""Barring a cheat from a server's rated games, tournaments and tables, and lifting the bar."""

from dataclasses import dataclass

from matchbox.db import audit, bars, matches, members
from matchbox.db.database import Tx
from matchbox.db.models import Member
from matchbox.db.tournament_models import Bar
from matchbox.errors import Refusal
from matchbox.services.adjusting import rebalance
from matchbox.services.core import Core
from matchbox.services.finishing import expel, void
from matchbox.services.table import Table
from matchbox.services.tournaments import entering, prizes
from matchbox.services.tournaments.hall import Hall
from matchbox.services.views import Person


@dataclass(frozen=True)
class Redress:
    """What a bar gave back to others, or what lifting it took."""

    games: int
    rating: int
    tournaments: int


async def bar(core: Core, admin: Person, user_id: int) -> Redress:
    await core.uptime.vouch_for(admin.server_id)
    async with core.db.write(admin.server_id) as tx:
        if await bars.find(tx, admin.server_id, user_id):
            raise Refusal("That member is already barred. /admin unbar lifts it.")
        new = Bar(server_id=admin.server_id, user_id=user_id, at=core.clock())
        tx.add(new)
        if member := await members.find(tx, admin.server_id, user_id):
            await _stop_play(core, tx, member)
            await bars.mark(tx, new, member.id)
        audit.record(tx, new.at, "barred {member}", admin.server_id, admin.user_id, user_id)
        return await _redress(tx, new, core.clock(), lifting=False)


async def unbar(core: Core, admin: Person, user_id: int) -> Redress:
    async with core.db.write(admin.server_id) as tx:
        if not (old := await bars.find(tx, admin.server_id, user_id)):
            raise Refusal("That member is not barred.")
        text = "lifted the bar on {member}"
        audit.record(tx, core.clock(), text, admin.server_id, admin.user_id, user_id)
        return await _redress(tx, old, core.clock(), lifting=True)


async def _stop_play(core: Core, tx: Tx, member: Member) -> None:
    await entering.leave_all(tx, member, core.clock())
    for match in await matches.open_for(tx, member.id):
        if match.has_stakes:
            table = await Table.of(core, tx, match, core.clock())
            if match.tournament_id:
                await expel(table, member.id, "disqualification")
            else:
                await void(table, "a player was barred")


async def _redress(tx: Tx, bar: Bar, now: float, *, lifting: bool) -> Redress:
    played, entered = await bars.rated_opposition(tx, bar), await bars.tournament_ids(tx, bar)
    if lifting:
        await bars.lift(tx, bar)
    amounts = [each for by_seat in await rebalance(tx, played, now) for each in by_seat.values()]
    finished = 0
    for tournament_id in entered:
        finished += await prizes.award(await Hall.load(tx, bar.server_id, tournament_id, now))
    return Redress(len(amounts), round(abs(sum(amounts))), finished)
