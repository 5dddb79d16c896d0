"""Queries on tournaments, their entries and their pairings."""

from collections.abc import Collection, Sequence

from sqlalchemy import func, select
from sqlalchemy.orm import defer

from matchbox.db.database import Tx
from matchbox.db.models import Match
from matchbox.db.tournament_models import Entry, Pairing, Stage, Tournament

ACTIVE = (Stage.OPEN, Stage.CHECK_IN, Stage.RUNNING)
ENDED = (Stage.FINISHED, Stage.CANCELLED)


async def get(tx: Tx, server_id: int, tournament_id: int) -> Tournament | None:
    """Asking by server too means that no forged id reaches another server's tournament."""
    return await tx.scalar(select(Tournament).filter_by(id=tournament_id, server_id=server_id))


async def latest(
    tx: Tx, server_id: int, stages: Collection[Stage], most: int | None = None
) -> Sequence[Tournament]:
    query = select(Tournament).where(
        Tournament.server_id == server_id, Tournament.stage.in_(stages)
    )
    order = func.coalesce(Tournament.ended_at, Tournament.starts_at).desc()
    return (await tx.scalars(query.order_by(order).limit(most))).all()


async def entries(tx: Tx, tournament_id: int) -> list[Entry]:
    query = select(Entry).filter_by(tournament_id=tournament_id)
    return list(await tx.scalars(query.order_by(Entry.id)))


async def entries_by_id(tx: Tx, entry_ids: Collection[int]) -> Sequence[Entry]:
    return (await tx.scalars(select(Entry).where(Entry.id.in_(entry_ids)))).all()


async def entered_by(tx: Tx, member_id: int) -> list[tuple[Tournament, Entry]]:
    query = select(Tournament, Entry).join(Entry).where(Entry.member_id == member_id)
    return [(tournament, entry) for tournament, entry in await tx.execute(query.order_by(Entry.id))]


async def pairings(tx: Tx, tournament_id: int) -> list[Pairing]:
    query = select(Pairing).filter_by(tournament_id=tournament_id).order_by(Pairing.id)
    return list(await tx.scalars(query))


async def pairing_of(tx: Tx, match_id: int) -> Pairing | None:
    return await tx.scalar(select(Pairing).filter_by(match_id=match_id))


async def live_matches(tx: Tx, tournament_id: int) -> Sequence[Match]:
    query = select(Match).where(Match.tournament_id == tournament_id, Match.ended_at.is_(None))
    return (await tx.scalars(query.order_by(Match.id))).unique().all()


async def sealed_matches(tx: Tx, tournament_id: int) -> Sequence[Match]:
    """Those that are over, and still secret."""
    query = select(Match).where(Match.tournament_id == tournament_id, Match.sealed_until > 0)
    return (await tx.scalars(query.where(Match.ended_at.is_not(None)))).unique().all()


async def finished_matches(tx: Tx, tournament_id: int) -> list[tuple[Match, int, int]]:
    """Each that was played, with its round and leg."""
    query = select(Match, Pairing.round, Pairing.leg).join(Pairing).options(defer(Match.snapshot))
    query = query.where(Pairing.tournament_id == tournament_id, Pairing.played).order_by(Pairing.id)
    return [(match, round, leg) for match, round, leg in (await tx.execute(query)).unique()]


async def seed_of(tx: Tx, tournament_id: int, round: int, leg: int) -> str | None:
    query = select(Match.start).join(Pairing).where(Pairing.tournament_id == tournament_id)
    return await tx.scalar(query.where(Pairing.round == round, Pairing.leg == leg).limit(1))


async def live_in_channel(tx: Tx, server_id: int, channel_id: int) -> Sequence[Match]:
    running = select(Tournament.id).filter_by(server_id=server_id, stage=Stage.RUNNING)
    query = select(Match).where(Match.tournament_id.in_(running), Match.ended_at.is_(None))
    return (await tx.scalars(query.where(Match.channel_id == channel_id))).unique().all()
