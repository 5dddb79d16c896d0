"""A server's settings."""

import zoneinfo
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from matchbox.db import audit, honours
from matchbox.db.database import Tx
from matchbox.db.servers import server_settings, set_announce_at, set_server_settings
from matchbox.errors import Refusal
from matchbox.games import installed_games
from matchbox.games.base import Game
from matchbox.services.core import Core
from matchbox.timezones import find_timezone

_AUDITED = {
    "admin_role": ("the admin role", "<@&{}>"),
    "promotions_channel": ("the promotions channel", "<#{}>"),
    "organiser_role": ("the organiser role", "<@&{}>"),
    "champion_role": ("the champion's role", "<@&{}>"),
}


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
    promotions_channel: int | None = None
    admin_role: int | None = None
    """Its members may use /admin, besides those with Manage Server."""
    organiser_role: int | None = None
    champion_role: int | None = None
    tournament_threads: bool = True
    suspended: bool = False
    """The bot has been removed from the server."""

    @property
    def games(self) -> list[str]:
        return [name for name in installed_games() if name not in self.disabled_games]

    @property
    def zone(self) -> zoneinfo.ZoneInfo:
        return zoneinfo.ZoneInfo(self.timezone)

    def require_game(self, game: Game) -> None:
        if game.name not in self.games:
            raise Refusal(f"{game.title} is switched off in this server.")

    def require_channel(self, channel_ids: tuple[int, ...]) -> None:
        """`channel_ids` is a channel, followed by its parent if it is a thread."""
        if self.channels and not set(channel_ids) & set(self.channels):
            allowed = ", ".join(f"<#{channel}>" for channel in self.channels)
            raise Refusal(f"In this server, games are played in {allowed}.")


async def read_settings(tx: Tx, server_id: int) -> ServerSettings:
    return ServerSettings(**await server_settings(tx, server_id))


async def settings(core: Core, server_id: int) -> ServerSettings:
    async with core.db.read() as tx:
        return await read_settings(tx, server_id)


async def change_settings(
    core: Core, server_id: int, user_id: int | None = None, **changes: Any
) -> ServerSettings:
    if "timezone" in changes:
        changes["timezone"] = find_timezone(changes["timezone"])
        if not changes["timezone"]:
            raise Refusal(
                "Name the time zone by its city, like Europe/Paris, or pick from the list."
            )
    async with core.db.write(server_id) as tx:
        before = await read_settings(tx, server_id)
        changed = replace(before, **changes)
        if not changed.games:
            raise Refusal("Leave at least one game on.")
        await set_server_settings(tx, server_id, asdict(changed))
        if changed.daily_channel != before.daily_channel:
            await set_announce_at(tx, server_id, core.clock())
        if changed.champion_role != before.champion_role:
            await honours.set_crown_at(tx, server_id, core.clock())
        for name, value in changes.items():
            if name in _AUDITED and value != getattr(before, name):
                label, mention = _AUDITED[name]
                text = f"set {label} to {mention.format(value) if value else 'none'}"
                audit.record(tx, core.clock(), text, server_id, user_id)
        return changed
