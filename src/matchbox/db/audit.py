"""The audit log."""

from collections.abc import Sequence

from sqlalchemy import select, update

from matchbox.db.database import INSTALLATION, Tx
from matchbox.db.training_models import AuditEntry


def record(
    tx: Tx,
    now: float,
    text: str,
    server_id: int = INSTALLATION,
    user_id: int | None = None,
    subject_id: int | None = None,
) -> None:
    tx.add(
        AuditEntry(at=now, server_id=server_id, user_id=user_id, text=text, subject_id=subject_id)
    )


async def latest(tx: Tx, server_id: int, most: int) -> Sequence[AuditEntry]:
    """A server's own entries, and those that touch every server."""
    query = select(AuditEntry).where(AuditEntry.server_id.in_((server_id, INSTALLATION)))
    return (await tx.scalars(query.order_by(AuditEntry.id.desc()).limit(most))).all()


async def by(tx: Tx, user_id: int) -> Sequence[AuditEntry]:
    query = select(AuditEntry).filter_by(user_id=user_id).order_by(AuditEntry.id)
    return (await tx.scalars(query)).all()


async def forget(tx: Tx, user_id: int) -> None:
    await tx.execute(update(AuditEntry).filter_by(user_id=user_id).values(user_id=None))
    await tx.execute(update(AuditEntry).filter_by(subject_id=user_id).values(subject_id=None))
