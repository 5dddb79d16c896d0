"""Queries on barred members, and on the games and entries that a bar marks."""

from collections.abc import Sequence
from itertools import batched

from sqlalchemy import BindParameter, Select, bindparam, select, update
from sqlalchemy.orm import aliased, defer

from matchbox.db.database import Tx
from matchbox.db.models import Match, Member, Seat
from matchbox.db.tournament_models import Bar, Entry

_BAR = select(Bar).filter_by(server_id=bindparam("server_id"), user_id=bindparam("user_id"))
_barred = aliased(Member)
_BARRED_IDS = select(_barred.id).join(
    Bar, (Bar.server_id == _barred.server_id) & (Bar.user_id == _barred.user_id)
)


async def find(tx: Tx, server_id: int, user_id: int) -> Bar | None:
    return await tx.scalar(_BAR, {"server_id": server_id, "user_id": user_id})


async def everywhere(tx: Tx, user_id: int) -> Sequence[Bar]:
    return (await tx.scalars(select(Bar).filter_by(user_id=user_id))).all()


def member_ids(server_id: int | BindParameter[int]) -> Select[int]:
    """For leaving them off a table."""
    return _BARRED_IDS.where(Bar.server_id == server_id)


async def mark(tx: Tx, bar: Bar, member_id: int) -> None:
    for table in (Seat, Entry):
        await tx.execute(update(table).filter_by(member_id=member_id).values(bar_id=bar.id))


async def lift(tx: Tx, bar: Bar) -> None:
    for table in (Seat, Entry):
        await tx.execute(update(table).filter_by(bar_id=bar.id).values(bar_id=None))
    await tx.delete(bar)


async def rated_opposition(tx: Tx, bar: Bar) -> list[Match]:
    """The marked matches that changed another member's rating."""
    other = aliased(Seat)
    ids = select(Seat.match_id).join(other, other.match_id == Seat.match_id)
    ids = ids.where(Seat.bar_id == bar.id, other.number != Seat.number, other.member_id > 0)
    found: list[Match] = []
    for batch in batched(await tx.scalars(ids), 500, strict=False):
        query = select(Match).where(Match.id.in_(batch), Match.rated).options(defer(Match.snapshot))
        found += (await tx.scalars(query)).unique()
    return found


async def tournament_ids(tx: Tx, bar: Bar) -> list[int]:
    return list(await tx.scalars(select(Entry.tournament_id).filter_by(bar_id=bar.id).distinct()))
