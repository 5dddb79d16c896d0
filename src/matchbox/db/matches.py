"""Queries on matches and their moves."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import batched
from typing import Any

from sqlalchemy import Select, bindparam, delete, exists, func, select
from sqlalchemy.orm import aliased, defer

from matchbox.db.database import Tx
from matchbox.db.models import Match, Member, Move, Review, Seat, Status

_IDS_PER_QUERY = 500

# These run for every tap or move, so they are built once.
_BY_ID = select(Match).filter_by(id=bindparam("id"), server_id=bindparam("server_id"))
_NOTATIONS_FROM = (
    select(Move.notation)
    .where(
        Move.match_id == bindparam("id"), Move.ply.between(bindparam("first"), bindparam("last"))
    )
    .order_by(Move.ply)
)
_DELIVERED = select(Match.id).filter_by(
    id=bindparam("id"), version=bindparam("version"), deliver_at=None, delivery_failures=0
)
_OPEN_FOR = (
    select(Match).join(Seat).where(Seat.member_id == bindparam("member"), Seat.ended_at.is_(None))
)
_POSITIONS_DUE = (
    select(Match.id, Match.game, Match.position_key)
    .join(Seat)
    .join(Member)
    .where(Member.user_id == bindparam("user"), Seat.ended_at.is_(None), Seat.due)
    .where(Match.status == Status.LIVE, Match.plies >= bindparam("ply"))
    .where(Match.rated | Match.tournament_id.is_not(None))
)


async def get(tx: Tx, server_id: int, match_id: int) -> Match | None:
    """Asking by server too means that no forged id reaches another server's match."""
    found = await tx.scalars(_BY_ID, {"id": match_id, "server_id": server_id})
    return found.unique().one_or_none()


async def is_delivered(tx: Tx, match_id: int, version: int) -> bool:
    return await tx.scalar(_DELIVERED, {"id": match_id, "version": version}) is not None


async def last_notations(tx: Tx, match: Match, count: int) -> list[str]:
    """Not a move that has been made since `match` was read, which its position would not show."""
    plies = {"first": match.plies - count, "last": match.plies - 1}
    return list(await tx.scalars(_NOTATIONS_FROM, {"id": match.id, **plies}))


async def moves(tx: Tx, match_id: int) -> Sequence[Move]:
    return (await tx.scalars(select(Move).filter_by(match_id=match_id).order_by(Move.ply))).all()


async def moves_of(tx: Tx, match_ids: Collection[int]) -> dict[int, list[tuple[int, str, str]]]:
    """For each match, every move's seat, code and notation."""
    found = defaultdict(list)
    for batch in batched(match_ids, _IDS_PER_QUERY, strict=False):
        query = select(Move.match_id, Move.seat, Move.code, Move.notation)
        query = query.where(Move.match_id.in_(batch)).order_by(Move.match_id, Move.ply)
        for match_id, seat, code, notation in await tx.execute(query):
            found[match_id].append((seat, code, notation))
    return found


async def drop_moves(tx: Tx, match_id: int, first_ply: int) -> None:
    await tx.execute(delete(Move).where(Move.match_id == match_id, Move.ply >= first_ply))


def _of(member_id: int) -> Select[Match]:
    return select(Match).join(Seat).where(Seat.member_id == member_id)


async def _all(tx: Tx, query: Select[Match]) -> Sequence[Match]:
    return (await tx.scalars(query)).unique().all()


async def open_for(tx: Tx, member_id: int) -> Sequence[Match]:
    """A member's challenges and live matches, oldest first."""
    found = (await tx.scalars(_OPEN_FOR, {"member": member_id})).unique()
    return sorted(found, key=lambda match: match.id)


def _live(server_id: int) -> Select[Match]:
    return select(Match).filter_by(server_id=server_id, ended_at=None, status=Status.LIVE)


async def live_in(tx: Tx, server_id: int) -> Sequence[Match]:
    return await _all(tx, _live(server_id))


async def count_live(tx: Tx, server_id: int) -> tuple[int, int]:
    """A server's live matches, and those of them whose last delivery failed."""
    counts = func.count(Match.id), func.count(Match.id).filter(Match.delivery_failures > 0)
    live, failing = (await tx.execute(_live(server_id).with_only_columns(*counts))).one()
    return live, failing


async def all_for(tx: Tx, member_id: int) -> Sequence[Match]:
    return await _all(tx, _of(member_id).options(defer(Match.snapshot)).order_by(Seat.match_id))


async def history(
    tx: Tx, member_id: int, limit: int | None = None, game: str | None = None
) -> Sequence[Match]:
    """A member's finished matches, latest first, without their snapshots."""
    query = _of(member_id).where(Match.status == Status.FINISHED).options(defer(Match.snapshot))
    if game:
        query = query.where(Match.game == game)
    return await _all(tx, query.order_by(Seat.match_id.desc()).limit(limit))


async def tallies(tx: Tx, member_id: int) -> list[tuple[str, str | None, bool, float, int]]:
    """Finished matches counted by game, opposing agent (None for a person), rated and points."""
    other = aliased(Seat)
    groups = (Match.game, other.agent, Match.rated, Seat.points)
    rows = await tx.execute(
        select(*groups, func.count())
        .select_from(Seat)
        .join(Match)
        .join(other, (other.match_id == Seat.match_id) & (other.number != Seat.number))
        .where(Seat.member_id == member_id, Seat.points.is_not(None))
        .group_by(*groups)
    )
    return [(game, agent, rated, points or 0, n) for game, agent, rated, points, n in rows]


async def agent_results(
    tx: Tx, server_id: int, game: str, most: int
) -> dict[tuple[str | None, float], int]:
    """A server's latest matches, counted by agent and by the points that it took."""
    ids = select(Match.id).filter_by(server_id=server_id, game=game).order_by(Match.id.desc())
    rows = await tx.execute(
        select(Seat.agent, Seat.points, func.count())
        .where(Seat.match_id.in_(ids.limit(most)))
        .where(Seat.agent.is_not(None), Seat.points.is_not(None))
        .group_by(Seat.agent, Seat.points)
    )
    return {(agent, points or 0): count for agent, points, count in rows}


async def count_finished(tx: Tx, member_id: int) -> int:
    finished = _of(member_id).where(Match.status == Status.FINISHED)
    return await tx.scalar(finished.with_only_columns(func.count(Match.id))) or 0


async def veterans(tx: Tx, member_ids: Collection[int], game: str) -> set[int]:
    """Those of these members who have finished this game before."""
    played = select(Seat.number).join(Match).where(Seat.member_id == Member.id)
    played = played.where(Match.game == game, Match.status == Status.FINISHED)
    return set(await tx.scalars(select(Member.id).where(Member.id.in_(member_ids), exists(played))))


async def has_played_line(tx: Tx, member_id: int, line_hash: str) -> bool:
    played = _of(member_id).where(Match.line_hash == line_hash, Match.rated)
    return bool(await tx.scalar(select(exists(played.with_only_columns(Match.id)))))


async def episodes_given(tx: Tx, member_id: int, game: str, since: float) -> int:
    given = _of(member_id).where(Seat.ended_at > since, Seat.gave_episode, Match.game == game)
    return await tx.scalar(given.with_only_columns(func.count(Match.id))) or 0


async def positions_due(tx: Tx, user_id: int, from_ply: int) -> list[tuple[int, str, str | None]]:
    """The id, game and position of each match with stakes where someone is due, in any server."""
    rows = await tx.execute(_POSITIONS_DUE, {"user": user_id, "ply": from_ply})
    return [(match_id, game, key) for match_id, game, key in rows]


async def reviews_of(tx: Tx, match_ids: Collection[int]) -> dict[int, list[Any]]:
    found = await tx.scalars(select(Review).where(Review.match_id.in_(match_ids)))
    return {review.match_id: review.assessments for review in found}
