"""What is owed: deadlines to act on, boards to deliver and pings to send."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from matchbox.db import matches, owed
from matchbox.db.models import Status
from matchbox.db.owed import Chore as Chore
from matchbox.errors import Refusal
from matchbox.services import clocks, pings
from matchbox.services.core import Core
from matchbox.services.finishing import end_if_overdue
from matchbox.services.servers import read_settings
from matchbox.services.sitting import acting, noting, writing
from matchbox.services.table import Table
from matchbox.services.views import Person, Player, Summary, View

_LONGEST_RETRY = clocks.HOUR


class BoardStays(Refusal):
    """Two members' board leaves its channel only once a delivery there has failed."""


class Spot(NamedTuple):
    channel_id: int
    message_id: int


@dataclass(frozen=True)
class Ping:
    match: Summary
    player: Player
    replaces: int | None
    """This player's last ping in the match, which is now clutter."""


async def due(core: Core, shards: Collection[int]) -> list[tuple[Chore, int, int]]:
    """Beat for the connected shards, then list their chores by kind, server and match."""
    core.pool.mend()
    core.emulators.mend()
    for shard in shards:
        await core.uptime.beat(shard)
    async with core.db.read() as tx:
        chores = await owed.due(tx, core.clock(), shards, core.uptime.shard_count)
    return [chore for chore in chores if chore[0] is not Chore.THINK or core.pool.ready]


async def expire(core: Core, server_id: int, match_id: int) -> View | None:
    async with writing(core, server_id, match_id) as table:
        return table.view() if await end_if_overdue(table) else None


async def delivered(core: Core, shown: Summary, posted: Spot | None = None) -> Spot | None:
    """The match's message now shows `shown`. If that is still the latest, the clocks start.

    `posted` is a new message that takes over. The one that it replaces is returned.
    """
    async with noting(core, shown.server_id, shown.id) as table:
        match, replaced = table.match, None
        if posted:
            if match.message_id not in (None, posted.message_id):
                replaced = Spot(match.channel_id, match.message_id or 0)
            match.channel_id, match.message_id = posted
        match.delivery_failures = 0
        if match.version != shown.version:
            match.deliver_at = table.now
            return replaced
        match.deliver_at = None
        _start_clocks(table)
        return replaced


def _start_clocks(table: Table) -> None:
    for seat in table.match.seats:
        if seat.due and not seat.agent:
            table.match.expires_at = None
            if seat.deadline is None:
                clocks.start(seat, table.clock, table.now)
                pings.announce_turn(table, seat)


async def previewed(core: Core, shown: Summary) -> None:
    """Like `delivered`, but for a redraw that usually changes nothing and so needs no write."""
    async with core.db.read() as tx:
        is_current = await matches.is_delivered(tx, shown.id, shown.version)
    if not is_current:
        await delivered(core, shown)


async def undelivered(core: Core, shown: Summary, *, retry: bool) -> None:
    """Try again later, or else leave the board for a player to bring back with /games."""
    async with writing(core, shown.server_id, shown.id) as table:
        match = table.match
        match.delivery_failures += 1
        pause = min(2 ** min(match.delivery_failures, 20), _LONGEST_RETRY)
        match.deliver_at = table.now + pause if retry else None


async def may_move_board(
    core: Core, person: Person, match_id: int, channel_ids: tuple[int, ...]
) -> View:
    """The match, if this player may post its board again in this channel."""
    async with acting(core, person, match_id) as table:
        seat, match = table.seat_of(person), table.match
        if match.daily_id or (table.game.is_contest and match.ended_at):
            raise Refusal("That game has no board to bring back.")
        if match.channel_id != channel_ids[0]:
            (await read_settings(table.tx, person.server_id)).require_channel(channel_ids)
            # Or a player could carry it off to where the opponent cannot see their clock run.
            shared = match.status is Status.LIVE and table.opponent(seat).member
            if shared and match.message_id and not match.delivery_failures:
                raise BoardStays(f"Your opponent expects this board in <#{match.channel_id}>.")
        return table.view()


async def take_pings(core: Core, server_id: int, match_id: int) -> list[Ping]:
    """Each ping is handed out once: a lost one does less harm than a repeated one."""
    async with writing(core, server_id, match_id) as table:
        match, found = Summary.of(table.match), []
        for seat in table.match.seats:
            if seat.ping_at is not None and seat.ping_at <= table.now:
                seat.ping_at = None
                pings.remind_later(table, seat)
                if seat.member:
                    found.append(Ping(match, match.players[seat.number], seat.ping_message_id))
        return found


async def pinged(core: Core, ping: Ping, message_id: int) -> None:
    async with writing(core, ping.match.server_id, ping.match.id) as table:
        table.match.seats[ping.player.seat].ping_message_id = message_id
