"""/play and /challenge, and the buttons that start a game."""

import discord
from discord import app_commands

from matchbox.bot import replies
from matchbox.bot.client import Commands, Interaction
from matchbox.bot.commands import options
from matchbox.bot.commands.place import new_board_channels
from matchbox.bot.commands.runs import open_run
from matchbox.bot.taps import Action
from matchbox.errors import Refusal
from matchbox.services import lobby
from matchbox.services.views import Status, View


def _with_terms[C: options.Command](command: C) -> C:
    """The options that /play and /challenge share."""
    app_commands.describe(
        game="By default, the one you played last",
        side="By default, a random one",
        clock="Minutes plus increment (10+5), or time for each move. By default, 1 day a move",
        rated="By default, yes. Casual games allow hints and takebacks",
        position="Start a casual game from a FEN, or in an arcade game from a seed",
    )(command)
    app_commands.autocomplete(game=options.games, side=options.sides, clock=options.clocks)(command)
    return command


@_with_terms
@app_commands.command(description="Play against the computer, starting now")
@app_commands.describe(opponent="By default, a level near your rating")
@app_commands.autocomplete(opponent=options.opponents)
@replies.refusing
async def play(
    interaction: Interaction,
    game: str | None = None,
    opponent: str | None = None,
    side: str | None = None,
    clock: str | None = None,
    rated: bool | None = None,
    position: str | None = None,
) -> None:
    request = lobby.Request(
        await new_board_channels(interaction), game, side, clock, rated, position
    )
    await _play(interaction, request, opponent)


@_with_terms
@app_commands.command(description="Invite a member, or anyone, to a game")
@app_commands.describe(member="Leave this out to let anyone accept")
@replies.refusing
async def challenge(
    interaction: Interaction,
    member: discord.Member | None = None,
    game: str | None = None,
    side: str | None = None,
    clock: str | None = None,
    rated: bool | None = None,
    position: str | None = None,
) -> None:
    if member and member.bot:
        raise Refusal("Bots cannot accept challenges. For a game against me, use /play.")
    bot, guest = interaction.client, replies.person(interaction, member) if member else None
    request = lobby.Request(
        await new_board_channels(interaction), game, side, clock, rated, position
    )
    view = await lobby.challenge(bot.core, replies.person(interaction), request, guest)
    await _open(interaction, view)


async def _open(interaction: Interaction, view: View) -> None:
    await interaction.client.courier.open(interaction, view)
    if view.match.game.is_contest and view.match.status is Status.LIVE:
        await open_run(interaction, view.match.id)


async def _play(interaction: Interaction, request: lobby.Request, agent: str | None) -> None:
    bot = interaction.client
    view = await lobby.play_agent(bot.core, replies.person(interaction), request, agent)
    await _open(interaction, view)


async def _play_button(interaction: Interaction) -> None:
    await _play(interaction, lobby.Request(await new_board_channels(interaction)), None)


async def _accept(interaction: Interaction, match_id: int) -> None:
    bot = interaction.client
    bot.door.require_room(interaction)
    view = await lobby.accept(bot.core, replies.person(interaction), match_id)
    await _open(interaction, view)


async def _decline(interaction: Interaction, match_id: int) -> None:
    bot = interaction.client
    view = await lobby.decline(bot.core, replies.person(interaction), match_id)
    await bot.courier.show(interaction, view, "The challenge is off.")


async def _rematch(interaction: Interaction, match_id: int) -> None:
    bot, channels = interaction.client, await new_board_channels(interaction)
    view = await lobby.rematch(bot.core, replies.person(interaction), match_id, channels)
    await _open(interaction, view)


COMMANDS: Commands = (play, challenge)
TAPS = {
    Action.PLAY: _play_button,
    Action.ACCEPT: _accept,
    Action.DECLINE: _decline,
    Action.REMATCH: _rematch,
}
