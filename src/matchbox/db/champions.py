"""Queries on the learners' versions, and on which of them plays."""

from collections.abc import Sequence

from sqlalchemy import bindparam, delete, func, select

from matchbox.db.database import Tx
from matchbox.db.models import Match, Seat
from matchbox.db.tournament_models import Entry, Stage, Tournament
from matchbox.db.training_models import Blob, Lineage, ModelVersion

VERSIONS_KEPT = 10

_CHAMPIONS = select(ModelVersion).join(
    Lineage,
    (Lineage.game == ModelVersion.game)
    & (Lineage.learner == ModelVersion.learner)
    & (Lineage.champion == ModelVersion.number),
)
_REIGNING = _CHAMPIONS.where(Lineage.game == bindparam("game"))


async def lineage(tx: Tx, game: str, learner: str) -> Lineage:
    return await tx.get_one(Lineage, (game, learner))


async def lineages(tx: Tx) -> Sequence[Lineage]:
    return (await tx.scalars(select(Lineage).order_by(Lineage.game, Lineage.learner))).all()


async def reigning(tx: Tx, game: str) -> dict[str, ModelVersion]:
    """Each learner's champion."""
    found = await tx.scalars(_REIGNING, {"game": game})
    return {version.learner: version for version in found}


async def version(tx: Tx, game: str, learner: str, number: int) -> ModelVersion:
    return await tx.get_one(ModelVersion, (game, learner, number))


async def history(tx: Tx, game: str, learner: str) -> Sequence[ModelVersion]:
    query = select(ModelVersion).filter_by(game=game, learner=learner)
    return (await tx.scalars(query.order_by(ModelVersion.number))).all()


async def kept_digests(tx: Tx) -> set[str]:
    return set(await tx.scalars(select(ModelVersion.digest).filter_by(kept=True)))


async def add_version(tx: Tx, new: ModelVersion, data: bytes) -> None:
    """Give it the next number."""
    latest = select(func.max(ModelVersion.number)).where(
        ModelVersion.game == new.game, ModelVersion.learner == new.learner
    )
    new.number = (await tx.scalar(latest) or 0) + 1
    tx.add_all([new, Blob(name=new.blob, data=data)])


async def crown(tx: Tx, line: Lineage, number: int) -> None:
    """The old champion's candidate goes, and so do the versions past the limit that nobody uses."""
    line.champion = number
    await drop_candidate(tx, line)
    playing = select(Seat.model_version).join(Match)
    playing = playing.where(Seat.agent == line.learner, Seat.ended_at.is_(None))
    spared = {number, *await tx.scalars(playing.where(Match.game == line.game))}
    entered = select(Entry.model_version).join(Tournament).where(Entry.agent == line.learner)
    running = entered.where(Tournament.game == line.game, Tournament.stage == Stage.RUNNING)
    spared.update(await tx.scalars(running))
    for old in (await history(tx, line.game, line.learner))[:-VERSIONS_KEPT]:
        if old.kept and old.number not in spared:
            old.kept = False
            await delete_blobs(tx, old.blob)


async def drop_candidate(tx: Tx, line: Lineage) -> None:
    line.tries = 0
    await delete_blobs(tx, line.candidate_blob)


async def blob(tx: Tx, name: str) -> bytes | None:
    return await tx.scalar(select(Blob.data).filter_by(name=name))


async def put_blob(tx: Tx, name: str, data: bytes) -> None:
    await delete_blobs(tx, name)
    tx.add(Blob(name=name, data=data))


async def delete_blobs(tx: Tx, *names: str) -> None:
    await tx.execute(delete(Blob).where(Blob.name.in_(names)))
