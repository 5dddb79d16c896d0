"""/admin status."""

import math

import discord

from matchbox.bot import replies, text
from matchbox.bot.client import Bot, Commands, Interaction
from matchbox.bot.commands import place
from matchbox.bot.commands.authority import admin, require_admin
from matchbox.bot.taps import Action, Handler
from matchbox.errors import Refusal
from matchbox.services import health, servers
from matchbox.services.servers import ServerSettings

_MOST_CHANNELS = 8


@admin.command(description="Queues, latency and missing permissions")
@replies.refusing
async def status(interaction: Interaction) -> None:
    await require_admin(interaction)
    bot, server_id = interaction.client, replies.person(interaction).server_id
    found = await replies.patiently(interaction, health.check(bot.core, server_id))
    faults = _permission_faults(interaction, await servers.settings(bot.core, server_id))
    is_crowded = bot.door.is_crowded(server_id)
    engines = "ready" if found.engines_ready else "warming up"
    lines = [
        "## 🟠 Busy: new games are turned away" if is_crowded else "## 🟢 Running",
        "**This server**",
        f"{text.plural(found.live_games, 'game')} going, "
        f"{text.plural(found.undelivered, 'board')} that could not be posted",
        "**Queues, for every server**",
        f"Engines ({engines}): {found.searches} · Emulators: {found.emulations}",
        f"Answers: {bot.door.unanswered} · Chores: {found.chores}",
        f"Training: {text.plural(found.jobs, 'job')}, {text.plural(found.trainers, 'worker')} up",
        f"Turned away since the start: {bot.door.turned_away:,}",
        "**Latency**",
        *_latencies(bot, found.database_seconds),
        "**Permissions**",
        *(faults or ["Nothing is missing."]),
    ]
    await replies.whisper(interaction, "\n".join(lines))


def _latencies(bot: Bot, database: float) -> list[str]:
    gateway = f"{1000 * bot.latency:.0f} ms" if math.isfinite(bot.latency) else "not known yet"
    lines = [f"Discord: {gateway} · Database: {1000 * database:.0f} ms"]
    if bot.door.latency:
        median, worst = bot.door.latency
        lines.append(
            f"A tap, with any agent's reply: {1000 * median:.0f} ms, at worst {worst:.1f} s"
        )
    return lines


def _permission_faults(interaction: Interaction, settings: ServerSettings) -> list[str]:
    """In this channel, and in each that the settings name."""
    server, here = interaction.guild, interaction.channel_id or 0
    needs = {here: place.missing(interaction.app_permissions, place.EVERYTHING)}
    announcing = {settings.daily_channel, settings.promotions_channel} - {None, *settings.channels}
    for channel_id in {*settings.channels, *announcing} - {here}:
        channel = server and server.get_channel(channel_id or 0)
        held = channel.permissions_for(server.me) if server and channel else discord.Permissions()
        wanted = ("view_channel", "send_messages") if channel_id in announcing else place.EVERYTHING
        needs[channel_id or 0] = place.missing(held, wanted)
    faults = [
        f"<#{channel_id}>: {', '.join(names)}" for channel_id, names in needs.items() if names
    ]
    if more := len(faults[_MOST_CHANNELS:]):
        faults[_MOST_CHANNELS:] = [f"and {text.plural(more, 'more channel')}"]
    if role := server and server.get_role(settings.champion_role or 0):
        try:
            place.require_grantable(role)
        except Refusal as refusal:
            faults.append(str(refusal))
    return faults


COMMANDS: Commands = ()
TAPS: dict[Action, Handler] = {}
