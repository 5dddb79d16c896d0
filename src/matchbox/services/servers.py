"""A server's settings, and the little that the installation itself remembers."""

import zoneinfo
from dataclasses import asdict, dataclass, field, replace
from functools import cache
from typing import Any

from matchbox.db import members
from matchbox.db.database import INSTALLATION, Tx
from matchbox.errors import Refusal
from matchbox.games import installed_games
from matchbox.services.core import Core


@dataclass(frozen=True)
class ServerSettings:
    """Stored as one JSON object, so a new setting needs only a default."""

    channels: list[int] = field(default_factory=list)
    """Where games may start. Empty means anywhere."""
    threads: bool = False
    disabled_games: list[str] = field(default_factory=list)
    """Kept this way round so that a newly added game starts out enabled."""
    timezone: str = "UTC"
    daily_channel: int | None = None
    """Where each day's featured game and yesterday's winners are posted."""

    @property
    def games(self) -> list[str]:
        return [name for name in installed_games() if name not in self.disabled_games]

    @property
    def zone(self) -> zoneinfo.ZoneInfo:
        return zoneinfo.ZoneInfo(self.timezone)

    def require_channel(self, channel_ids: tuple[int, ...]) -> None:
        """`channel_ids` is a channel, followed by its parent if it is a thread."""
        if self.channels and not set(channel_ids) & set(self.channels):
            allowed = ", ".join(f"<#{channel}>" for channel in self.channels)
            raise Refusal(f"In this server, games are played in {allowed}.")


async def read_settings(tx: Tx, server_id: int) -> ServerSettings:
    return ServerSettings(**await members.server_settings(tx, server_id))


async def settings(core: Core, server_id: int) -> ServerSettings:
    async with core.db.read() as tx:
        return await read_settings(tx, server_id)


async def change_settings(core: Core, server_id: int, **changes: Any) -> ServerSettings:
    if "timezone" in changes:
        changes["timezone"] = _find_timezone(changes["timezone"])
    async with core.db.write(server_id) as tx:
        before = await read_settings(tx, server_id)
        changed = replace(before, **changes)
        if not changed.games:
            raise Refusal("Leave at least one game on.")
        await members.set_server_settings(tx, server_id, asdict(changed))
        if changed.daily_channel != before.daily_channel:
            await members.set_announce_at(tx, server_id, core.clock())
        return changed


def matching_timezones(text: str) -> list[str]:
    """`new york` finds America/New_York."""
    wanted = _comparable(text)
    return [name for name in _timezones() if wanted in _comparable(name)]


async def recall(core: Core, name: str) -> str | None:
    async with core.db.read() as tx:
        return await members.fact(tx, name)


async def remember(core: Core, name: str, value: str) -> None:
    async with core.db.write(INSTALLATION) as tx:
        await members.set_fact(tx, name, value)


def _find_timezone(text: str) -> str:
    wanted, found = _comparable(text), matching_timezones(text)
    exact = [name for name in found if _comparable(name) == wanted]
    cities = [name for name in found if _comparable(name).endswith(f"/{wanted}")]
    if len(exact or cities) != 1:
        raise Refusal("Name the time zone by its city, like Europe/Paris, or pick from the list.")
    return (exact or cities)[0]


def _comparable(name: str) -> str:
    return "_".join(name.lower().split())


@cache
def _timezones() -> list[str]:
    # Etc/GMT+2 is two hours *behind* Greenwich, and EST never has summer time. Cities are safe.
    cities = (n for n in zoneinfo.available_timezones() if "/" in n and not n.startswith("Etc/"))
    return ["UTC", *sorted(cities)]
