"""/daily."""

from discord import ButtonStyle, app_commands

from matchbox.bot import contest, replies, text
from matchbox.bot.client import Commands, Interaction
from matchbox.bot.commands import options
from matchbox.bot.commands.place import board_channels
from matchbox.bot.commands.runs import open_run
from matchbox.bot.post import Post
from matchbox.bot.taps import Action
from matchbox.services import daily
from matchbox.services.views import Status


@app_commands.command(name="daily", description="Today's arcade run: one seed, one attempt each")
@app_commands.describe(game="By default, today's featured game")
@app_commands.autocomplete(game=options.solo_games)
@replies.refusing
async def daily_command(interaction: Interaction, game: str | None = None) -> None:
    await _show(interaction, game or "")


async def _show(interaction: Interaction, game: str) -> None:
    day = await daily.look(interaction.client.core, replies.person(interaction), game)
    lines = [f"## Daily {day.game.title} · {text.day(day.day)}"]
    lines.append(text.score_table(day.entries) or "Nobody has finished yet.")
    if day.streak:
        lines.append(f"🔥 Your streak: {text.plural(day.streak, 'day')}")
    finished = f", {day.finishers:,} finished" if day.finishers else ""
    lines.append(
        f"-# {contest.terms()} One attempt each{finished}. Closes {text.countdown(day.closes_at)}."
    )
    label = {None: "Play", Status.LIVE: "Continue"}.get(day.attempt, "See my run")
    button = Action.PLAY_DAILY.button(label, day.game.name, style=ButtonStyle.success)
    await replies.whisper(interaction, **Post("\n".join(lines), [[button]]).for_sending())


async def _play(interaction: Interaction, game: str) -> None:
    core, channels = interaction.client.core, await board_channels(interaction)
    await open_run(
        interaction, await daily.enter(core, replies.person(interaction), game, channels)
    )


COMMANDS: Commands = (daily_command,)
TAPS = {Action.DAILY: _show, Action.PLAY_DAILY: _play}
