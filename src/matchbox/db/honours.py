"""Queries on what tournaments have awarded: season points and the champion's role."""

from collections.abc import Sequence

from sqlalchemy import bindparam, delete, func, select, update

from matchbox.db.database import Tx
from matchbox.db.models import Member, Server
from matchbox.db.tournament_models import Crown, Entry, Stage, Tournament

_POINTS = func.sum(Entry.season_points)
_SEASON = (
    select(Member, _POINTS)
    .select_from(Tournament)
    .join(Entry)
    .join(Member)
    .where(Tournament.server_id == bindparam("server"), Tournament.game == bindparam("game"))
    .where(Tournament.season == bindparam("season"))
    .where(Tournament.stage == Stage.FINISHED, Entry.season_points > 0)
    .group_by(Member.id)
    .order_by(_POINTS.desc(), Member.id)
)


async def season_table(tx: Tx, server_id: int, game: str, season: str) -> list[tuple[Member, int]]:
    """Each member with their points, best first."""
    rows = await tx.execute(_SEASON, {"server": server_id, "game": game, "season": season})
    return [(member, points or 0) for member, points in rows]


async def latest_champions(tx: Tx, server_id: int) -> set[int]:
    """The Discord ids of whoever won the server's last tournament that had a winner."""
    won = select(Tournament.id).join(Entry).where(Entry.prize_place == 1)
    won = won.where(Tournament.server_id == server_id, Tournament.stage == Stage.FINISHED)
    last = await tx.scalar(won.order_by(Tournament.ended_at.desc(), Tournament.id.desc()).limit(1))
    winners = select(Member.user_id).join(Entry).where(Entry.prize_place == 1)
    return set(await tx.scalars(winners.where(Entry.tournament_id == last)))


async def crowns(tx: Tx, server_id: int) -> Sequence[Crown]:
    return (await tx.scalars(select(Crown).filter_by(server_id=server_id))).all()


async def drop_crown(tx: Tx, server_id: int, user_id: int, role_id: int) -> None:
    await tx.execute(delete(Crown).filter_by(server_id=server_id, user_id=user_id, role_id=role_id))


async def set_crown_at(tx: Tx, server_id: int, time: float | None) -> None:
    await tx.execute(update(Server).filter_by(id=server_id).values(crown_at=time))
