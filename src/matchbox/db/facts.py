"""Queries on the installation's own facts."""

from sqlalchemy import select

from matchbox.db.database import Tx
from matchbox.db.models import Fact


async def get(tx: Tx, name: str) -> str | None:
    return await tx.scalar(select(Fact.value).filter_by(name=name))


async def put(tx: Tx, name: str, value: str) -> None:
    await tx.merge(Fact(name=name, value=value))
