"""Queries on standings and the rating ledger."""

import math
from collections.abc import Collection, Sequence
from typing import NamedTuple

from sqlalchemy import Double, Integer, bindparam, func, or_, select, tuple_

from matchbox.db import bars
from matchbox.db.database import Tx
from matchbox.db.models import RatingChange, Seat, Standing
from matchbox.db.tournament_models import Adjustment

# Building a query costs more than running it, so those of a leaderboard's page are built once.
_BEST_FIRST = (Standing.rating.desc(), Standing.member_id.desc())
_TABLE = (
    select(Standing.member_id)
    .filter_by(server_id=bindparam("server"), game=bindparam("game"))
    .where(Standing.member_id.not_in(bars.member_ids(bindparam("server"))))
)
_SIZE = _TABLE.with_only_columns(func.count())
_ABOVE = _SIZE.where(
    tuple_(Standing.rating, Standing.member_id)
    > tuple_(bindparam("rating", type_=Double), bindparam("id", type_=Integer))
)
# Skipping rows in the index alone keeps a late page as quick as the first.
_ON_PAGE = _TABLE.order_by(*_BEST_FIRST).offset(bindparam("offset")).limit(bindparam("limit"))
_PAGE = (
    select(Standing)
    .where(Standing.member_id.in_(_ON_PAGE), Standing.game == bindparam("game"))
    .order_by(*_BEST_FIRST)
)


class Change(NamedTuple):
    """What a match did to a member's rating at first, and the sum of its adjustments since."""

    original: float
    adjusted: float


async def standing(tx: Tx, member_id: int, game: str) -> Standing | None:
    return await tx.get(Standing, (member_id, game))


async def standings(tx: Tx, member_ids: Collection[int], game: str) -> dict[int, Standing]:
    query = select(Standing).where(Standing.member_id.in_(member_ids), Standing.game == game)
    return {found.member_id: found for found in await tx.scalars(query)}


async def page(tx: Tx, server_id: int, game: str, offset: int, limit: int) -> Sequence[Standing]:
    asked = {"server": server_id, "game": game, "offset": offset, "limit": limit}
    return (await tx.scalars(_PAGE, asked)).all()


async def table_size(tx: Tx, server_id: int, game: str) -> int:
    return await tx.scalar(_SIZE, {"server": server_id, "game": game}) or 0


async def rank(tx: Tx, own: Standing) -> int:
    asked = {"server": own.server_id, "game": own.game, "rating": own.rating, "id": own.member_id}
    return 1 + (await tx.scalar(_ABOVE, asked) or 0)


async def ledger(tx: Tx, member_id: int) -> Sequence[RatingChange]:
    query = select(RatingChange).filter_by(member_id=member_id).order_by(RatingChange.id)
    return (await tx.scalars(query)).all()


async def adjustments(tx: Tx, member_id: int) -> Sequence[Adjustment]:
    query = select(Adjustment).filter_by(member_id=member_id).order_by(Adjustment.id)
    return (await tx.scalars(query)).all()


async def changes_in(tx: Tx, match_ids: Collection[int]) -> dict[tuple[int, int], Change]:
    """By match and seat."""
    first = select(RatingChange.after - RatingChange.before).where(
        RatingChange.match_id == Seat.match_id, RatingChange.seat == Seat.number
    )
    since = select(func.sum(Adjustment.amount)).where(
        Adjustment.member_id == Seat.member_id, Adjustment.match_id == Seat.match_id
    )
    query = select(Seat.match_id, Seat.number, first.scalar_subquery(), since.scalar_subquery())
    rows = await tx.execute(query.where(Seat.match_id.in_(match_ids)))
    return {(match, seat): Change(first or 0, since or 0) for match, seat, first, since in rows}


async def curve(tx: Tx, member_id: int, game: str, limit: int) -> list[tuple[float, float]]:
    """The rating before and after each of the latest games, oldest first."""
    query = select(RatingChange.before, RatingChange.after).filter_by(
        member_id=member_id, game=game
    )
    latest = query.order_by(RatingChange.at.desc(), RatingChange.id.desc()).limit(limit)
    return [(before, after) for before, after in await tx.execute(latest)][::-1]


async def changes_against(
    tx: Tx, member_id: int, game: str, opponent: Seat, since: float, until: float = math.inf
) -> list[float]:
    """Oldest first. Erased opponents count as every person, or erasure would reset the limit."""
    same = Seat.agent == opponent.agent
    if not opponent.agent:
        same &= or_(Seat.member_id == opponent.member_id, Seat.member_id.is_(None))
    changes = await tx.scalars(
        select(RatingChange.after - RatingChange.before)
        .join(Seat, (Seat.match_id == RatingChange.match_id) & (Seat.number != RatingChange.seat))
        .where(RatingChange.member_id == member_id, RatingChange.game == game)
        .where(RatingChange.at > since, RatingChange.at < until, same)
        .order_by(RatingChange.id)
    )
    return list(changes)
