"""Autocompletes that several commands share. A member can still type what was never offered."""

from collections.abc import Mapping
from typing import Any

from discord import app_commands
from discord.app_commands import Choice

from matchbox.bot import replies
from matchbox.bot.client import Interaction
from matchbox.bot.taps import MENU_LENGTH
from matchbox.errors import Refusal
from matchbox.games import GAMES, find_game
from matchbox.games.base import Game
from matchbox.services import lobby, servers
from matchbox.services.clocks import SUGGESTED, TimeControl

type Command = app_commands.Command[Any, ..., Any]
LARGEST_NUMBER = 999_999_999
GameNumber = app_commands.Range[int, 1, LARGEST_NUMBER]


def offer(labels: Mapping[str, str], typed: str = "") -> list[Choice[str]]:
    """Choices from labels by value, narrowed to those that contain what was typed."""
    typed = typed.strip().lower()
    return [
        Choice(name=label[:100], value=value)
        for value, label in labels.items()
        if typed in label.lower() or typed in value.lower()
    ][:MENU_LENGTH]


async def chosen_game(interaction: Interaction, name: str | None) -> Game:
    if name:
        return find_game(name)
    return await lobby.usual_game(interaction.client.core, replies.person(interaction))


async def games(interaction: Interaction, typed: str) -> list[Choice[str]]:
    return offer({game.name: game.title for game in await _enabled(interaction)}, typed)


async def solo_games(interaction: Interaction, typed: str) -> list[Choice[str]]:
    enabled = await _enabled(interaction)
    return offer({game.name: game.title for game in enabled if game.is_contest}, typed)


async def opponents(interaction: Interaction, typed: str) -> list[Choice[str]]:
    return offer(
        await lobby.opponents(interaction.client.core, await _game_so_far(interaction)), typed
    )


async def sides(interaction: Interaction, typed: str) -> list[Choice[str]]:
    names = (*(await _game_so_far(interaction)).seats, "random")
    return offer({name: name.title() for name in names}, typed)


async def clocks(interaction: Interaction, typed: str) -> list[Choice[str]]:
    try:
        own = str(TimeControl.parse(typed))
    except Refusal:
        return offer({str(control): str(control) for control in SUGGESTED}, typed)
    return offer({own: own} | {str(c): str(c) for c in SUGGESTED if str(c).startswith(typed)})


async def _enabled(interaction: Interaction) -> list[Game]:
    found = await servers.settings(interaction.client.core, replies.person(interaction).server_id)
    return [GAMES[name] for name in found.games]


async def _game_so_far(interaction: Interaction) -> Game:
    try:
        return await chosen_game(interaction, interaction.namespace.game)
    except Refusal:
        return await chosen_game(interaction, None)
