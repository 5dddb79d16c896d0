"""Queries on people."""

import hashlib
from collections.abc import Collection, Sequence

from sqlalchemy import bindparam, delete, exists, select

from matchbox.db.database import Tx
from matchbox.db.models import Member, OptOut

_MEMBER = select(Member).filter_by(server_id=bindparam("server"), user_id=bindparam("user"))


async def find(tx: Tx, server_id: int, user_id: int) -> Member | None:
    return await tx.scalar(_MEMBER, {"server": server_id, "user": user_id})


async def enrol(tx: Tx, server_id: int, user_id: int, name: str) -> Member:
    member = await find(tx, server_id, user_id) or Member(server_id=server_id, user_id=user_id)
    member.name = name
    tx.add(member)
    await tx.flush()
    return member


async def everywhere(tx: Tx, user_id: int) -> Sequence[Member]:
    return (await tx.scalars(select(Member).filter_by(user_id=user_id).order_by(Member.id))).all()


async def erase(tx: Tx, member: Member) -> None:
    await tx.execute(delete(Member).filter_by(id=member.id))


def erasure_mark(salt: str | float, user_id: int) -> str:
    """Kept in place of an erased member's id, by something that they may enter only once."""
    return hashlib.sha256(f"{salt} {user_id}".encode()).hexdigest()


async def any_opted_out(tx: Tx, user_ids: Collection[int]) -> bool:
    return bool(await tx.scalar(select(exists().where(OptOut.user_id.in_(user_ids)))))


async def set_opted_out(tx: Tx, user_id: int, opted_out: bool) -> None:
    if opted_out:
        await tx.merge(OptOut(user_id=user_id))
    else:
        await tx.execute(delete(OptOut).filter_by(user_id=user_id))
