"""/profile."""

import asyncio
from collections import Counter
from collections.abc import Sequence

import discord
from discord import app_commands

from matchbox.bot import charts, replies, text
from matchbox.bot.client import Commands, Interaction
from matchbox.bot.post import Post
from matchbox.bot.taps import Action, Handler
from matchbox.services import standings
from matchbox.services.standings import Career
from matchbox.services.tournaments import prizes
from matchbox.services.views import Summary

_LATEST_TROPHIES = 5
_RESULTS = {1: "Won", 0.5: "Drew", 0: "Lost"}


@app_commands.command(description="Ratings, records and recent games")
@app_commands.describe(member="By default, you")
@replies.refusing
async def profile(interaction: Interaction, member: discord.Member | None = None) -> None:
    person = replies.person(interaction, member)
    await interaction.response.defer()
    found = await standings.profile(interaction.client.core, person)
    embed = discord.Embed(description=f"## {text.escape(person.name)}", colour=text.EMBED_COLOUR)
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


COMMANDS: Commands = (profile,)
TAPS: dict[Action, Handler] = {}
