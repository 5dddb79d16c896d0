"""Queries on standings and the rating ledger."""

from collections.abc import Sequence

from sqlalchemy import Select, func, or_, select, tuple_

from matchbox.db.database import Tx
from matchbox.db.models import RatingChange, Seat, Standing


async def standing(tx: Tx, member_id: int, game: str) -> Standing | None:
    return await tx.get(Standing, (member_id, game))


async def page(tx: Tx, server_id: int, game: str, offset: int, limit: int) -> Sequence[Standing]:
    order = (Standing.rating.desc(), Standing.member_id.desc())
    # Skipping rows in the index alone keeps a late page as quick as the first.
    ids = select(Standing.member_id).filter_by(server_id=server_id, game=game).order_by(*order)
    on_page = Standing.member_id.in_(ids.offset(offset).limit(limit))
    return (
        await tx.scalars(select(Standing).where(on_page).filter_by(game=game).order_by(*order))
    ).all()


def _count(server_id: int, game: str) -> Select[int]:
    return select(func.count()).where(Standing.server_id == server_id, Standing.game == game)


async def table_size(tx: Tx, server_id: int, game: str) -> int:
    return await tx.scalar(_count(server_id, game)) or 0


async def rank(tx: Tx, own: Standing) -> int:
    above = tuple_(Standing.rating, Standing.member_id) > (own.rating, own.member_id)
    return 1 + (await tx.scalar(_count(own.server_id, own.game).where(above)) or 0)


async def ledger(tx: Tx, member_id: int) -> Sequence[RatingChange]:
    query = select(RatingChange).filter_by(member_id=member_id).order_by(RatingChange.id)
    return (await tx.scalars(query)).all()


async def curve(tx: Tx, member_id: int, game: str, limit: int) -> list[tuple[float, float]]:
    """The rating before and after each of the latest games, oldest first."""
    query = select(RatingChange.before, RatingChange.after).filter_by(
        member_id=member_id, game=game
    )
    latest = query.order_by(RatingChange.at.desc(), RatingChange.id.desc()).limit(limit)
    return [(before, after) for before, after in await tx.execute(latest)][::-1]


async def changes_against(
    tx: Tx, member_id: int, game: str, opponent: Seat, since: float
) -> list[float]:
    """Oldest first. Erased opponents count as every person, or erasure would reset the limit."""
    same = Seat.agent == opponent.agent
    if not opponent.agent:
        same &= or_(Seat.member_id == opponent.member_id, Seat.member_id.is_(None))
    changes = await tx.scalars(
        select(RatingChange.after - RatingChange.before)
        .join(Seat, (Seat.match_id == RatingChange.match_id) & (Seat.number != RatingChange.seat))
        .where(RatingChange.member_id == member_id, RatingChange.game == game)
        .where(RatingChange.at > since, same)
        .order_by(RatingChange.id)
    )
    return list(changes)
