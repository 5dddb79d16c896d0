"""What a server's admins and organisers have done, and what was done to the shared models."""

from typing import NamedTuple

from matchbox.db import audit
from matchbox.services.core import Core

_ENTRIES = 15


class LogEntry(NamedTuple):
    at: float
    user_id: int | None
    text: str


async def latest(core: Core, server_id: int) -> list[LogEntry]:
    async with core.db.read() as tx:
        found = await audit.latest(tx, server_id, _ENTRIES)
    whom = (f"<@{each.subject_id}>" if each.subject_id else "an erased member" for each in found)
    return [
        LogEntry(entry.at, entry.user_id, entry.text.replace("{member}", member))
        for entry, member in zip(found, whom, strict=True)
    ]
