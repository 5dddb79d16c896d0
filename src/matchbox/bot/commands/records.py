"""/leaderboard, /profile and /export."""

import asyncio
import io
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

import discord
from discord import app_commands

from matchbox.bot import charts, replies, text
from matchbox.bot.client import Commands, Interaction
from matchbox.bot.commands import options
from matchbox.bot.post import Post
from matchbox.bot.taps import Action
from matchbox.games import find_game
from matchbox.games.base import Game
from matchbox.services import exports, scores, standings
from matchbox.services.standings import Career, Leaderboard, Row
from matchbox.services.tournaments import prizes
from matchbox.services.views import Summary

_COLOUR = 0xB88C64
_LATEST_TROPHIES = 5
_RESULTS = {1: "Won", 0.5: "Drew", 0: "Lost"}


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
    best = discord.Embed(title="Best scores", colour=_COLOUR)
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
        colour=_COLOUR,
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


@app_commands.command(description="Ratings, records and recent games")
@app_commands.describe(member="By default, you")
@replies.refusing
async def profile(interaction: Interaction, member: discord.Member | None = None) -> None:
    person = replies.person(interaction, member)
    await interaction.response.defer()
    found = await standings.profile(interaction.client.core, person)
    embed = discord.Embed(description=f"## {text.escape(person.name)}", colour=_COLOUR)
    for career in found.careers:
        embed.add_field(name=career.game.title, value=_career(career), inline=False)
    if found.trophies:
        embed.add_field(name="Trophies", value=_trophies(found.trophies), inline=False)
    if found.streak:
        embed.add_field(name="Daily streak", value=f"🔥 {text.plural(found.streak, 'day')}")
    recent = "\n".join(_recent(match, person.user_id) for match in found.recent)
    embed.add_field(
        name="Recent games", value=recent or "None yet. /play starts one.", inline=False
    )
    pictures = []
    if curves := {career.game.title: career.curve for career in found.careers if career.curve}:
        pictures.append(await asyncio.to_thread(charts.rating_chart, curves))
        embed.set_image(url=f"attachment://{pictures[0].filename}")
    await interaction.edit_original_response(**Post("", (), pictures, [embed]).for_editing())


def _trophies(trophies: Sequence[prizes.Trophy]) -> str:
    counts = sorted(Counter(trophy.place for trophy in trophies).items())
    lines = [
        f"{text.place(place)} {text.escape(name)} · <t:{int(at)}:d>"
        for place, name, at in trophies[:_LATEST_TROPHIES]
    ]
    totals = "In all: " + " ".join(f"{text.place(place)} {count}" for place, count in counts)
    return "\n".join(lines + [totals] * (len(trophies) > _LATEST_TROPHIES))


def _career(career: Career) -> str:
    lines = ["No rated games yet"]
    if row := career.row:
        rating = text.rating(row.rating, row.provisional)
        lines = [f"**{rating}** · rank {row.rank} · {text.plural(row.games, 'rated game')}"]
    if career.best_score:
        lines.append(f"Best score: {career.best_score}")
    if career.best_beaten:
        lines.append(f"🏅 Highest level beaten: {career.best_beaten}")
    for name, score in career.scores.items():
        lines.append(f"vs {name}: {score.wins}W {score.draws}D {score.losses}L")
    return "\n".join(lines)


def _recent(match: Summary, user_id: int) -> str:
    if match.is_daily:
        return f"`#{match.id}` Scored {match.players[0].score} · Daily {match.game.title}"
    opponent = match.opponent(user_id)
    own = match.players[1 - opponent.seat]
    verdict = _RESULTS[match.outcome.points(own.seat)] if match.outcome else ""
    change = "" if own.rating_change is None else f" ({own.rating_change:+})"
    return f"`#{match.id}` {verdict} vs {text.escape(opponent.name)} · {match.game.title}{change}"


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


COMMANDS: Commands = (leaderboard, profile, export)
TAPS = {
    Action.LEADERBOARD: _turn_page,
    Action.EXPORT: _export_one,
    Action.EXPORT_ANNOTATED: export_annotated,
}
