"""/tournament's commands and buttons for members."""

import asyncio

import discord
from discord import ButtonStyle, app_commands

from matchbox.bot import replies, text
from matchbox.bot.client import Commands, Interaction
from matchbox.bot.commands import options
from matchbox.bot.commands.export import send_files
from matchbox.bot.post import Post
from matchbox.bot.taps import Action
from matchbox.bot.tournaments import card, tiebreaks
from matchbox.errors import Refusal
from matchbox.services.tournaments import entering, exporting, finding, views
from matchbox.services.tournaments.views import Overview, Stage

group = app_commands.Group(name="tournament", description="Play in tournaments, or run one")

_STAGES = {Stage.RUNNING: "running", Stage.FINISHED: "finished", Stage.CANCELLED: "called off"}
_MOST_LISTED = 10


async def _tournaments(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    found = await finding.listings(interaction.client.core, replies.person(interaction).server_id)
    labels = {
        f"T{each.id}": f"T{each.id} {each.name} · {_STAGES.get(each.stage, 'open')}"
        for each in found
    }
    return options.offer(labels, typed)


def naming_one[C: options.Command](command: C) -> C:
    app_commands.describe(tournament="Needed only when there are several")(command)
    app_commands.autocomplete(tournament=_tournaments)(command)
    return command


async def named(interaction: Interaction, tournament: str | None, **leaning: bool) -> int:
    server_id = replies.person(interaction).server_id
    return await finding.find(interaction.client.core, server_id, tournament, **leaning)


async def look(interaction: Interaction, tournament_id: int) -> Overview:
    server_id = replies.person(interaction).server_id
    looking = views.look(interaction.client.core, server_id, tournament_id)
    return await replies.patiently(interaction, looking)


@group.command(name="list", description="This server's tournaments")
@replies.refusing
async def list_command(interaction: Interaction) -> None:
    server_id = replies.person(interaction).server_id
    found = (await finding.listings(interaction.client.core, server_id))[:_MOST_LISTED]
    lines = [
        f"{text.jump(f'T{each.id}', server_id, each.channel_id, each.message_id)} "
        f"**{text.escape(each.name)}** · "
        f"{_STAGES.get(each.stage) or f'starts {text.countdown(each.starts_at)}'}"
        for each in found
    ]
    listing = "\n".join(lines) or "None yet. An organiser can start one with /tournament create."
    await replies.whisper(interaction, "", embed=discord.Embed(description=listing))


@naming_one
@group.command(description="A tournament's card, with its standings and buttons")
@replies.refusing
async def show(interaction: Interaction, tournament: str | None = None) -> None:
    view = await look(interaction, await named(interaction, tournament, past=True))
    await replies.replace(interaction, await asyncio.to_thread(card.render, view))


@naming_one
@group.command(description="Join a tournament, check in, or come back to one")
@replies.refusing
async def join(interaction: Interaction, tournament: str | None = None) -> None:
    await _join(interaction, await named(interaction, tournament))


@naming_one
@group.command(description="Leave a tournament, or take a break from it")
@replies.refusing
async def leave(interaction: Interaction, tournament: str | None = None) -> None:
    await _leave(interaction, await named(interaction, tournament, under_way=True))


@naming_one
@group.command(description="Download a tournament's games, and its standings as CSV")
@replies.refusing
async def export(interaction: Interaction, tournament: str | None = None) -> None:
    await _export(interaction, await named(interaction, tournament, past=True))


async def _join(interaction: Interaction, tournament_id: int) -> None:
    member = interaction.user
    roles = [role.id for role in member.roles] if isinstance(member, discord.Member) else []
    joining = entering.join(
        interaction.client.core, replies.person(interaction), tournament_id, roles
    )
    await _answer(interaction, tournament_id, await replies.patiently(interaction, joining))


async def _leave(interaction: Interaction, tournament_id: int) -> None:
    leaving = entering.leave(interaction.client.core, replies.person(interaction), tournament_id)
    await _answer(interaction, tournament_id, await replies.patiently(interaction, leaving))


async def _answer(interaction: Interaction, tournament_id: int, note: str) -> None:
    """A sign-up card that was tapped shows the change at once. The loop redraws any other."""
    tapped = interaction.message
    if tapped and not (tapped.attachments or interaction.response.is_done()):
        core, server_id = interaction.client.core, replies.person(interaction).server_id
        view = await views.sign_up(core, server_id, tournament_id)
        if view and view.message_id == tapped.id:
            await interaction.response.edit_message(**card.render(view).for_editing())
    await replies.whisper(interaction, note)


async def _standings(interaction: Interaction, tournament_id: int, page: int, _label: str) -> None:
    view = await look(interaction, tournament_id)
    if not view.lines:
        raise Refusal("There are no standings until the first round is paired.")
    post = await asyncio.to_thread(card.page, view, page, interaction.user.id)
    await replies.replace(interaction, post)


async def _tiebreak(interaction: Interaction, tournament_id: int) -> None:
    view = await look(interaction, tournament_id)
    if not (own := view.line_of(interaction.user.id)):
        raise Refusal("You are not in these standings.")
    await replies.whisper(interaction, tiebreaks.explain(view, own))


async def _my_game(interaction: Interaction, tournament_id: int) -> None:
    person = replies.person(interaction)
    match = await finding.own_game(interaction.client.core, person, tournament_id)
    if match is None:
        raise Refusal("You have no game in this tournament just now. Each new one pings you.")
    opponent = text.escape(match.opponent(person.user_id).name)
    button = Action.BRING.button("↓ Repost", match.id)
    if match.game.is_contest:
        button = Action.RUN.button("▶ My run", match.id, style=ButtonStyle.success)
    post = Post(f"You are playing {opponent} in {text.link(match)}.", [[button]])
    await replies.whisper(interaction, **post.for_sending())


async def _export(interaction: Interaction, tournament_id: int) -> None:
    await interaction.response.defer(ephemeral=True, thinking=True)
    server_id = replies.person(interaction).server_id
    files = await exporting.export(interaction.client.core, server_id, tournament_id)
    await send_files(interaction, f"Tournament T{tournament_id}", files)


COMMANDS: Commands = (group,)
TAPS = {
    Action.JOIN: _join,
    Action.CHECK_IN: _join,
    Action.LEAVE: _leave,
    Action.STANDINGS: _standings,
    Action.TIEBREAK: _tiebreak,
    Action.MY_GAME: _my_game,
    Action.TOURNAMENT_EXPORT: _export,
}
