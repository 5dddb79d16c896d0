"""Queries on a server's own row."""

from typing import Any

from sqlalchemy import bindparam, select, update

from matchbox.db.database import Tx
from matchbox.db.models import Server

_SETTINGS = select(Server.settings).filter_by(id=bindparam("server"))


async def server_settings(tx: Tx, server_id: int) -> dict[str, Any]:
    return await tx.scalar(_SETTINGS, {"server": server_id}) or {}


async def set_server_settings(tx: Tx, server_id: int, settings: dict[str, Any]) -> None:
    await tx.merge(Server(id=server_id, settings=settings))


async def set_announce_at(tx: Tx, server_id: int, time: float | None) -> None:
    await tx.execute(update(Server).filter_by(id=server_id).values(announce_at=time))
