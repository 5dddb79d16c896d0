"""Queries on the work that is owed, and on the heartbeats that say when to excuse it."""

from collections.abc import Collection
from enum import StrEnum
from functools import cache
from typing import Any

from sqlalchemy import (
    ColumnElement,
    SQLColumnExpression,
    bindparam,
    delete,
    literal,
    select,
    union_all,
    update,
)

from matchbox.db.database import Tx
from matchbox.db.models import Heartbeat, Match, Seat, Server
from matchbox.db.tournament_models import Stage, Tournament
from matchbox.db.training_models import Bulletin

_BATCH = 1000
"""Of each kind. It is well over a tournament's round, so that one cannot hide other servers'."""


class Chore(StrEnum):
    EXPIRE = "expire"
    THINK = "think"
    DELIVER = "deliver"
    PING = "ping"
    ANNOUNCE = "announce"
    """A server's own chore, with 0 for its match."""
    REPORT = "report"
    """With a bulletin in place of a match."""
    ADVANCE = "advance"
    """With a tournament in place of a match, as is SHOW."""
    SHOW = "show"
    CROWN = "crown"
    """A server's own chore."""


_TIMES = (
    (Chore.EXPIRE, Seat.deadline),
    (Chore.EXPIRE, Seat.show_by),
    (Chore.EXPIRE, Match.expires_at),
    (Chore.THINK, Seat.think_at),
    (Chore.DELIVER, Match.deliver_at),
    (Chore.PING, Seat.ping_at),
    (Chore.ANNOUNCE, Server.announce_at),
    (Chore.REPORT, Bulletin.deliver_at),
    (Chore.ADVANCE, Tournament.wake_at),
    (Chore.SHOW, Tournament.deliver_at),
    (Chore.CROWN, Server.crown_at),
)
_OWNERS: dict[Any, tuple[Any, Any]] = {
    Server: (Server.id, literal(0)),
    Bulletin: (Bulletin.server_id, Bulletin.id),
    Tournament: (Tournament.server_id, Tournament.id),
}


def _shard(server_id: SQLColumnExpression[int], shard_count: int) -> ColumnElement[int]:
    return server_id // (1 << 22) % shard_count


@cache
def _due_query(shard_count: int) -> Any:
    parts = []
    for chore, time in _TIMES:
        server, match = _OWNERS.get(time.class_, (Match.server_id, Match.id))
        query = select(literal(chore.value), server, match)
        if time.class_ is Seat:
            query = query.select_from(Seat).join(Match)
        ours = _shard(server, shard_count).in_(bindparam("shards", expanding=True))
        query = query.where(time <= bindparam("now"), ours).order_by(time).limit(_BATCH)
        parts.append(query.subquery().select())
    return union_all(*parts)


async def due(
    tx: Tx, now: float, shards: Collection[int], shard_count: int
) -> list[tuple[Chore, int, int]]:
    """Each chore whose time has come, with its server and match."""
    rows = await tx.execute(_due_query(shard_count), {"now": now, "shards": list(shards)})
    return list(dict.fromkeys((Chore(chore), server, match) for chore, server, match in rows))


async def beat(tx: Tx, shard: int, now: float) -> float | None:
    """Record a heartbeat, and return the one before it."""
    row = await tx.get(Heartbeat, shard)
    if row:
        before, row.at = row.at, now
        return before
    tx.add(Heartbeat(shard=shard, at=now))
    return None


async def reshard(tx: Tx, shard_count: int) -> None:
    """After a change in their number, servers have moved, so each takes the oldest heartbeat."""
    beats = (await tx.scalars(select(Heartbeat.at))).all()
    if beats and len(beats) != shard_count:
        await tx.execute(delete(Heartbeat))
        tx.add_all(Heartbeat(shard=shard, at=min(beats)) for shard in range(shard_count))


async def postpone(tx: Tx, shard: int, shard_count: int, seconds: float, now: float) -> None:
    """Move back a shard's deadlines, and owe a redraw of the boards that count down in minutes."""
    ours = _shard(Match.server_id, shard_count) == shard
    running = select(Seat.match_id).where(Seat.deadline.is_not(None))
    in_shard = select(Match.id).where(Match.id == Seat.match_id, ours).exists()
    ticking = update(Tournament).where(
        _shard(Tournament.server_id, shard_count) == shard, Tournament.paused_at.is_(None)
    )
    for statement in (
        ticking.where(Tournament.stage == Stage.CHECK_IN).values(
            starts_at=Tournament.starts_at + seconds, deliver_at=now
        ),
        ticking.where(
            Tournament.stage == Stage.RUNNING, Tournament.closes_at > now - seconds
        ).values(closes_at=Tournament.closes_at + seconds, deliver_at=now),
        update(Seat)
        .where(Seat.deadline.is_not(None), in_shard)
        .values(deadline=Seat.deadline + seconds, show_by=Seat.show_by + seconds),
        update(Match)
        .where(Match.expires_at.is_not(None), ours)
        .values(expires_at=Match.expires_at + seconds),
        update(Match)
        .where(Match.sealed_until > now - seconds, ours)
        .values(sealed_until=Match.sealed_until + seconds),
        update(Match)
        .where(Match.id.in_(running), Match.clock_increment.is_not(None), ours)
        .values(deliver_at=now),
    ):
        await tx.execute(statement.execution_options(synchronize_session=False))
