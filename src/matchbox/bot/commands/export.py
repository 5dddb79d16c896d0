"""/export."""

import io
from collections.abc import Iterable

import discord
from discord import app_commands

from matchbox.bot import replies
from matchbox.bot.client import Commands, Interaction
from matchbox.bot.commands import options
from matchbox.bot.taps import Action
from matchbox.games import find_game
from matchbox.services import exports


@app_commands.command(description="Download games as PGN, PDN or JSON, with a CSV of results")
@app_commands.describe(
    game="By default, all of your games",
    number="One game, by the number on its board",
    annotated="Include the review's scores and better moves",
)
@app_commands.autocomplete(game=options.games)
@replies.refusing
async def export(
    interaction: Interaction,
    game: str | None = None,
    number: options.GameNumber | None = None,
    annotated: bool = False,
) -> None:
    if number and annotated:
        await export_annotated(interaction, number)
        return
    if number:
        await _export_one(interaction, number)
        return
    await interaction.response.defer(ephemeral=True)
    name = find_game(game).name if game else None
    core, person = interaction.client.core, replies.person(interaction)
    files = await exports.own_matches(core, person, name, annotated)
    note = f"Your finished games in this server, up to the latest {exports.MOST_GAMES:,}."
    note += " Those that have been reviewed are annotated." * annotated
    await send_files(interaction, note, files)


async def export_annotated(interaction: Interaction, match_id: int) -> None:
    await interaction.response.defer(ephemeral=True, thinking=True)
    core, person = interaction.client.core, replies.person(interaction)
    file = await exports.annotated_match(core, person, match_id)
    await send_files(interaction, f"Game #{match_id}, annotated", [file])


async def _export_one(interaction: Interaction, match_id: int) -> None:
    server_id = replies.person(interaction).server_id
    file = await exports.one_match(interaction.client.core, server_id, match_id)
    await send_files(interaction, f"Game #{match_id}", [file])


async def send_files(interaction: Interaction, note: str, files: Iterable[exports.File]) -> None:
    uploads = [discord.File(io.BytesIO(file.data), file.name) for file in files]
    await replies.whisper(interaction, note, files=uploads)


COMMANDS: Commands = (export,)
TAPS = {
    Action.EXPORT: _export_one,
    Action.EXPORT_ANNOTATED: export_annotated,
}
