"""/admin's commands for setting a server up."""

from typing import Any

import discord
from discord import app_commands

from matchbox.bot import replies, taps
from matchbox.bot.client import Commands, Interaction
from matchbox.bot.commands import options
from matchbox.bot.commands.authority import admin, require_admin, require_manager
from matchbox.bot.commands.place import (
    announcing_choice,
    announcing_menu,
    board_channels,
    role_menu,
)
from matchbox.bot.post import Post
from matchbox.bot.taps import Action, Item
from matchbox.games import GAMES, installed_games
from matchbox.services import servers
from matchbox.timezones import matching_timezones


async def _timezones(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    return options.offer({name: name for name in matching_timezones(typed)})


@admin.command(
    description="See and change the channels, threads, games, daily post, admin role and time zone"
)
@app_commands.describe(threads="Give each game a thread", timezone="A city, such as Europe/Paris")
@app_commands.autocomplete(timezone=_timezones)
@replies.refusing
async def settings(
    interaction: Interaction, threads: bool | None = None, timezone: str | None = None
) -> None:
    given = {"threads": threads, "timezone": timezone}
    await _change(interaction, **{key: value for key, value in given.items() if value is not None})


@admin.command(name="play-button", description="Post a Play button, to pin in this channel")
@replies.refusing
async def play_button(interaction: Interaction) -> None:
    await require_admin(interaction)
    found = await servers.settings(interaction.client.core, replies.person(interaction).server_id)
    found.require_channel(await board_channels(interaction))
    await interaction.response.send_message(
        "## Fancy a game?\nOne tap starts the game you played last, at a level that suits you.",
        view=taps.layout([[Action.PLAY.button("Play", style=discord.ButtonStyle.success)]]),
    )
    await replies.whisper(interaction, "Pin that message. Its button never expires.")


async def _change(interaction: Interaction, **changes: Any) -> None:
    await require_admin(interaction)
    core, person = interaction.client.core, replies.person(interaction)
    found = await servers.change_settings(core, person.server_id, person.user_id, **changes)
    lines = [
        "## Settings",
        f"**Channels:** {', '.join(f'<#{channel}>' for channel in found.channels) or 'any'}",
        f"**Boards:** {'a thread for each game' if found.threads else 'in the channel'}",
        f"**Games:** {', '.join(GAMES[name].title for name in found.games)}",
        f"**Daily announcement:** {f'<#{found.daily_channel}>' if found.daily_channel else 'off'}",
        f"**Time zone:** `{found.timezone}`",
        f"**Admin role:** {f'<@&{found.admin_role}>' if found.admin_role else 'none'}",
        "-# Change the time zone with this command's timezone option. To let the admin role see "
        "/admin, allow it under Server Settings, Integrations.",
    ]
    await replies.replace(interaction, Post("\n".join(lines), _panel(found)))


def _panel(found: servers.ServerSettings) -> list[list[Item]]:
    channels: Item = discord.ui.ChannelSelect(
        custom_id=Action.SET_CHANNELS.id(),
        placeholder="Games may start in any channel",
        channel_types=[discord.ChannelType.text],
        default_values=[discord.Object(channel) for channel in found.channels],
        min_values=0,
        max_values=taps.MENU_LENGTH,
    )
    games: Item = discord.ui.Select(
        custom_id=Action.SET_GAMES.id(),
        options=[
            discord.SelectOption(label=GAMES[name].title, value=name, default=name in found.games)
            for name in installed_games()
        ],
        max_values=len(installed_games()),
    )
    daily = announcing_menu(Action.SET_DAILY, "The daily is not announced", found.daily_channel)
    role = role_menu(Action.SET_ROLE, "Admin role", found.admin_role)
    label = "Stop using threads" if found.threads else "Use threads"
    threads = Action.SET_THREADS.button(label, int(not found.threads))
    return [[channels], [games], [daily], [role], [threads]]


async def _set_channels(interaction: Interaction) -> None:
    await _change(interaction, channels=[int(channel) for channel in taps.selected(interaction)])


async def _set_games(interaction: Interaction) -> None:
    enabled = taps.selected(interaction)
    await _change(
        interaction, disabled_games=[name for name in installed_games() if name not in enabled]
    )


async def _set_daily(interaction: Interaction) -> None:
    await require_admin(interaction)
    channel_id = announcing_choice(interaction)
    await _change(interaction, daily_channel=channel_id)


async def _set_role(interaction: Interaction) -> None:
    require_manager(interaction)
    await _change(interaction, admin_role=next(map(int, taps.selected(interaction)), None))


async def _set_threads(interaction: Interaction, threads: int) -> None:
    await _change(interaction, threads=bool(threads))


COMMANDS: Commands = (admin,)
TAPS = {
    Action.SET_CHANNELS: _set_channels,
    Action.SET_GAMES: _set_games,
    Action.SET_THREADS: _set_threads,
    Action.SET_DAILY: _set_daily,
    Action.SET_ROLE: _set_role,
}
