"""/leaderboard."""

from dataclasses import replace

import discord
from discord import app_commands

from matchbox.bot import replies, text
from matchbox.bot.client import Commands, Interaction
from matchbox.bot.commands import options
from matchbox.bot.post import Post
from matchbox.bot.taps import Action
from matchbox.games import find_game
from matchbox.games.base import Game
from matchbox.services import scores, standings
from matchbox.services.standings import Leaderboard, Row
from matchbox.services.tournaments import prizes


@app_commands.command(description="This server's ratings and best scores")
@app_commands.describe(game="By default, the one you played last")
@app_commands.autocomplete(game=options.games)
@replies.refusing
async def leaderboard(interaction: Interaction, game: str | None = None) -> None:
    chosen = await options.chosen_game(interaction, game)
    await interaction.response.send_message(**(await _page(interaction, chosen, 1)).for_sending())


async def _turn_page(interaction: Interaction, game: str, page: int, _button: str) -> None:
    """The public table stays put. Each member pages through a private one, with their own row."""
    await replies.replace(interaction, await _page(interaction, find_game(game), page))


async def _page(interaction: Interaction, game: Game, page: int) -> Post:
    core, person = interaction.client.core, replies.person(interaction)
    post = _table(await standings.leaderboard(core, person, game, page))
    best = discord.Embed(title="Best scores", colour=text.EMBED_COLOUR)
    for period, entries in (await scores.best_scores(core, person, game)).items():
        best.add_field(name=period, value=text.score_table(entries) or "None yet")
    season = await prizes.season(core, person, game)
    embeds = [best] * bool(best.fields) + [_season(season)] * bool(season.entries)
    return replace(post, embeds=embeds)


def _season(season: prizes.Season) -> discord.Embed:
    bonus = ", ".join(map(str, prizes.PODIUM_BONUS.values()))
    return discord.Embed(
        title=f"Tournament season {season.name}",
        description=text.score_table(season.entries),
        colour=text.EMBED_COLOUR,
    ).set_footer(
        text=f"1 for playing, 1 for each member you finish above, and {bonus} for the podium. "
        f"Resets on {text.day(season.next_begins)}."
    )


def _table(table: Leaderboard) -> Post:
    own, game = table.own, table.game.name
    lines = [f"## {table.game.title} leaderboard"]
    lines += [_line(row, row == own) for row in table.rows]
    if own and own not in table.rows:
        lines += ["", _line(own, True)]
    if not own:
        lines.append("\nPlay a rated game with /play to get on the table.")
    lines.append(f"-# Page {table.page} of {table.pages} · ? provisional · 🤖 fixed rating")
    if table.pages == 1:
        return Post("\n".join(lines))
    own_page = -(-(own.rank or 1) // standings.PAGE_SIZE) if own else table.page
    targets = {"← Back": table.page - 1, "Next →": table.page + 1, "Find me": own_page}
    buttons = [
        Action.LEADERBOARD.button(
            label, game, page, place, disabled=page == table.page or not 1 <= page <= table.pages
        )
        for place, (label, page) in enumerate(targets.items())
    ]
    return Post("\n".join(lines), [buttons])


def _line(row: Row, own: bool) -> str:
    if row.rank is None:
        return f"-# 🤖 {row.name} · {row.rating}"
    name, rating = text.escape(row.name), text.rating(row.rating, row.provisional)
    place = text.place(row.rank)
    return f"{place} {name} · **{rating}** · {text.plural(row.games, 'game')}{' ◀' * own}"


COMMANDS: Commands = (leaderboard,)
TAPS = {Action.LEADERBOARD: _turn_page}
