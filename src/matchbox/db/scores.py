"""Queries on arcade scores: the best of each week and of all time, and the dailies."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Select, Text, cast, func, select, update

from matchbox.db import bars
from matchbox.db.database import Tx
from matchbox.db.models import Daily, HighScore, Match, Member, Seat

ALL_TIME = 0

type Runs = Select[Any, Any, Any]
"""A query for runs, each a member, score and steps."""


async def high_score(tx: Tx, member_id: int, game: str, week: int) -> HighScore | None:
    return await tx.get(HighScore, (member_id, game, week))


async def high_scores_of(tx: Tx, member_id: int) -> Sequence[HighScore]:
    return (await tx.scalars(select(HighScore).filter_by(member_id=member_id))).all()


def best_of_week(server_id: int, game: str, week: int) -> Runs:
    columns = HighScore.member_id, HighScore.score, HighScore.steps
    best = select(*columns).filter_by(server_id=server_id, game=game, week=week)
    return best.where(HighScore.member_id.not_in(bars.member_ids(server_id)))


def runs_of_daily(daily: Daily) -> Runs:
    runs = select(Seat.member_id, Seat.score, Seat.steps).join(Match)
    runs = runs.where(Seat.member_id.not_in(bars.member_ids(daily.server_id)))
    return runs.where(Match.daily_id == daily.id, Seat.score.is_not(None), Seat.member_id > 0)


async def leaders(tx: Tx, table: Runs, limit: int) -> list[tuple[Member, int, int]]:
    """Each member with their score and steps, best first."""
    columns = table.selected_columns
    top = table.order_by(columns.score.desc(), columns.steps).limit(limit).subquery()
    query = select(Member, top.c.score, top.c.steps).join(top, top.c.member_id == Member.id)
    rows = await tx.execute(query.order_by(top.c.score.desc(), top.c.steps, Member.id))
    return [(member, score, steps) for member, score, steps in rows]


async def place(tx: Tx, table: Runs, member_id: int) -> tuple[int, int] | None:
    """A member's rank and score. Equal runs share a rank."""
    columns = table.selected_columns
    own = (await tx.execute(table.where(columns.member_id == member_id))).first()
    if own is None:
        return None
    level = (columns.score == own.score) & (columns.steps < own.steps)
    return 1 + await size(tx, table.where((columns.score > own.score) | level)), own.score


async def size(tx: Tx, table: Runs) -> int:
    return await tx.scalar(select(func.count()).select_from(table.subquery())) or 0


async def dailies(tx: Tx, server_id: int, day: int) -> dict[str, Daily]:
    found = await tx.scalars(select(Daily).filter_by(server_id=server_id, day=day))
    return {daily.game: daily for daily in found}


async def open_dailies(tx: Tx, member_id: int, now: float) -> Sequence[Daily]:
    """Those that a member has entered and that have not closed."""
    entered = select(Daily).join(Match).join(Seat).where(Seat.member_id == member_id)
    return (await tx.scalars(entered.where(Daily.closes_at > now))).all()


async def forget_erased(tx: Tx, server_id: int, now: float) -> None:
    closed = update(Daily).where(Daily.server_id == server_id, Daily.closes_at <= now)
    await tx.execute(closed.where(cast(Daily.erased, Text) != "[]").values(erased=[]))


async def attempt(tx: Tx, daily_id: int, member_id: int) -> Match | None:
    query = select(Match).join(Seat).where(Match.daily_id == daily_id, Seat.member_id == member_id)
    return (await tx.scalars(query)).unique().one_or_none()


async def days_played(tx: Tx, member_id: int) -> set[int]:
    played = select(Daily.day).join(Match).join(Seat).where(Seat.member_id == member_id)
    return set(await tx.scalars(played.where(Seat.steps > 0)))
