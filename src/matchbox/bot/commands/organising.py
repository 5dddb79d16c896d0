"""/tournament's commands for running one."""

from collections.abc import Awaitable, Callable

import discord
from discord import ButtonStyle, app_commands

from matchbox.bot import replies, text
from matchbox.bot.client import Commands, Interaction
from matchbox.bot.commands import options
from matchbox.bot.commands.authority import require_organiser
from matchbox.bot.commands.tournament import group, look, named, naming_one
from matchbox.bot.post import Post
from matchbox.bot.taps import Action
from matchbox.bot.tournaments import wording
from matchbox.errors import Refusal
from matchbox.services import audit, sitting
from matchbox.services.tournaments import correcting, organising


async def _do(
    interaction: Interaction,
    action: Callable[..., Awaitable[str]],
    which: int | str | None,
    *more: object,
) -> None:
    await require_organiser(interaction)
    if not isinstance(which, int):
        which = await named(interaction, which, under_way=action is not organising.start)
    doing = action(interaction.client.core, replies.person(interaction), which, *more)
    await replies.replace(interaction, Post(await replies.patiently(interaction, doing)))


@naming_one
@group.command(description="Start now, with whoever is ready")
@replies.refusing
async def start(interaction: Interaction, tournament: str | None = None) -> None:
    await _do(interaction, organising.start, tournament)


@naming_one
@group.command(description="Hold the start or the next round. Games under way go on")
@replies.refusing
async def pause(interaction: Interaction, tournament: str | None = None) -> None:
    await _do(interaction, organising.pause, tournament)


@naming_one
@group.command(description="Let a paused tournament go on")
@replies.refusing
async def resume(interaction: Interaction, tournament: str | None = None) -> None:
    await _do(interaction, organising.resume, tournament)


@naming_one
@group.command(description="Add time to the round's clocks, an arena or the sign-up")
@app_commands.describe(by="Such as 5 minutes or 1 day")
@replies.refusing
async def extend(interaction: Interaction, by: str, tournament: str | None = None) -> None:
    await _do(interaction, organising.extend, tournament, by)


@naming_one
@group.command(description="Take a player out, for good")
@app_commands.describe(member="They forfeit any game under way")
@replies.refusing
async def remove(
    interaction: Interaction, member: discord.User, tournament: str | None = None
) -> None:
    await _do(interaction, organising.remove, tournament, member.id)


@naming_one
@group.command(description="End a tournament early, with prizes from the standings")
@replies.refusing
async def end(interaction: Interaction, tournament: str | None = None) -> None:
    question = "End {} now? Games under way become unrated draws, and prizes are given."
    await _ask(interaction, tournament, question, Action.END_TOURNAMENT, "End it")


@naming_one
@group.command(description="Call a tournament off, with no prizes")
@replies.refusing
async def cancel(interaction: Interaction, tournament: str | None = None) -> None:
    question = "Call {} off? Games under way are void, and finished ones keep their ratings."
    await _ask(interaction, tournament, question, Action.CANCEL_TOURNAMENT, "Call it off")


async def _ask(
    interaction: Interaction, tournament: str | None, question: str, action: Action, label: str
) -> None:
    await require_organiser(interaction)
    view = await look(
        interaction, await named(interaction, tournament, under_way=action is Action.END_TOURNAMENT)
    )
    buttons = [action.button(label, view.id, style=ButtonStyle.danger), Action.DISMISS.button("No")]
    await replies.replace(interaction, Post(question.format(wording.title(view)), [buttons]))


async def _end(interaction: Interaction, tournament_id: int) -> None:
    await _do(interaction, organising.end, tournament_id)


async def _cancel(interaction: Interaction, tournament_id: int) -> None:
    await _do(interaction, organising.cancel, tournament_id)


async def _results(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    number, server_id = interaction.namespace.number, replies.person(interaction).server_id
    if not (isinstance(number, int) and 0 < number <= options.LARGEST_NUMBER):
        return []
    try:
        match = (await sitting.view(interaction.client.core, server_id, number)).match
    except Refusal:
        return []
    wins = {match.game.seats[player.seat]: f"{player.name} wins" for player in match.players}
    return options.offer(wins | {correcting.DRAW: "Draw"}, typed)


@group.command(description="Correct a tournament game's result, or decide one that is going")
@app_commands.describe(number="The number on its board", result="Who won, or a draw")
@app_commands.autocomplete(result=_results)
@replies.refusing
async def correct(interaction: Interaction, number: options.GameNumber, result: str) -> None:
    await require_organiser(interaction)
    doing = correcting.correct(interaction.client.core, replies.person(interaction), number, result)
    done = await replies.patiently(interaction, doing)
    changes = ", ".join(
        f"{text.escape(done.match.players[seat].name)} {amount:+}"
        for seat, amount in done.rating_changes.items()
    )
    ratings = f"Ratings: {changes}. Nobody else's changes." if changes else "No rating changes."
    lines = [f"{text.link(done.match)} {text.result(done.match)}", ratings, done.consequence]
    await replies.whisper(interaction, "\n".join(lines))


@group.command(description="What organisers and admins have done lately")
@replies.refusing
async def log(interaction: Interaction) -> None:
    await require_organiser(interaction)
    found = await audit.latest(interaction.client.core, replies.person(interaction).server_id)
    await replies.whisper(interaction, text.audit_log(found))


COMMANDS: Commands = ()
TAPS = {Action.END_TOURNAMENT: _end, Action.CANCEL_TOURNAMENT: _cancel}
