"""Making a move, by touch or with /move."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from discord import ButtonStyle, app_commands

from matchbox.bot import replies, taps
from matchbox.bot.client import Commands, Interaction
from matchbox.bot.commands import options, runs
from matchbox.bot.courier import is_on_board
from matchbox.bot.post import Post
from matchbox.bot.taps import Action
from matchbox.errors import Refusal
from matchbox.games.base import Move
from matchbox.services import play, sitting, thinking, typed
from matchbox.services.table import Stale
from matchbox.services.views import View


async def _suggestions(interaction: Interaction, text: str) -> list[app_commands.Choice[str]]:
    core, person = interaction.client.core, replies.person(interaction)
    try:
        reading = await typed.suggest(core, person, interaction.channel_id or 0, text)
    except Refusal:
        return []
    return options.offer(
        {
            f"{each.choice.value} #{each.view.match.id}": _label(reading, each, person.user_id)
            for each in reading.candidates
        }
    )


@app_commands.command(description="Type your move")
@app_commands.describe(
    move="Such as e4 or O-O in chess, 11-15 in checkers, and l4 f2 in an arcade game"
)
@app_commands.autocomplete(move=_suggestions)
@replies.refusing
async def move(interaction: Interaction, move: str) -> None:
    core, person = interaction.client.core, replies.person(interaction)
    reading = await typed.read(core, person, interaction.channel_id or 0, move)
    if reading.question is None:
        (only,) = reading.candidates
        make = runs.tap if only.view.match.game.is_contest else _move
        await make(interaction, only.view.match.id, only.revision, only.choice.value)
        return
    buttons = [
        (Action.TAP if each.view.match.game.is_contest else Action.MOVE).button(
            _label(reading, each, person.user_id),
            *(each.view.match.id, each.revision, each.choice.value),
            style=ButtonStyle.success,
        )
        for each in reading.candidates
    ]
    view = taps.layout(taps.in_rows(buttons)[: taps.ROWS])
    await replies.whisper(interaction, reading.question, view=view)


def _label(reading: typed.Reading, candidate: typed.Candidate, user_id: int) -> str:
    match = candidate.view.match
    if not reading.names_games:
        return candidate.choice.label
    whom = "daily" if match.is_daily else f"vs {match.opponent(user_id).name}"
    return f"{candidate.choice.label} · #{match.id} {match.game.title} {whom}"


@asynccontextmanager
async def _refreshing_if_stale(
    interaction: Interaction, match_id: int, revision: int
) -> AsyncIterator[None]:
    """A stale tap may mean that the board is behind, so its answer is a fresh one."""
    try:
        yield
    except Stale:
        bot = interaction.client
        view = await sitting.view(bot.core, replies.person(interaction).server_id, match_id)
        # Redrawing a board that is current would take the piece out of the mover's hand.
        current = any(
            p.due and not p.is_agent and p.revision == revision for p in view.match.players
        )
        if is_on_board(interaction, view.match) and not current:
            await bot.courier.preview(interaction, view)
        raise


async def _pick(interaction: Interaction, match_id: int, revision: int, picked: str) -> None:
    bot = interaction.client
    async with _refreshing_if_stale(interaction, match_id, revision):
        view = await play.consider(bot.core, replies.person(interaction), match_id, revision)
    await bot.courier.preview(interaction, view, picked)


async def _move(interaction: Interaction, match_id: int, revision: int, code: str) -> None:
    try:
        await _commit(interaction, match_id, revision, code, confirmed=False)
    except play.Unconfirmed as unconfirmed:
        view = unconfirmed.view
        if is_on_board(interaction, view.match):
            await interaction.client.courier.preview(interaction, view, code, confirming=True)
        else:
            await _propose(interaction, view, code, "Play **{}**?", "Confirm")


async def _confirm(interaction: Interaction, match_id: int, revision: int, code: str) -> None:
    await _commit(interaction, match_id, revision, code, confirmed=True)


async def _choose(interaction: Interaction, match_id: int, revision: int, _menu: int) -> None:
    await _move(interaction, match_id, revision, "".join(taps.selected(interaction)))


async def _commit(
    interaction: Interaction, match_id: int, revision: int, code: Move, confirmed: bool
) -> None:
    bot, person = interaction.client, replies.person(interaction)
    async with _refreshing_if_stale(interaction, match_id, revision):
        view = await play.move(bot.core, person, match_id, revision, code, confirmed)
    await bot.courier.show(interaction, view, f"You played **{view.recent[-1]}**.")


async def _hint(interaction: Interaction, match_id: int) -> None:
    await interaction.response.defer(ephemeral=True, thinking=True)
    view, code = await thinking.hint(interaction.client.core, replies.person(interaction), match_id)
    await _propose(interaction, view, code, "💡 Try **{}**.", "Play it")


async def _propose(interaction: Interaction, view: View, code: Move, text: str, yes: str) -> None:
    """Show a move privately on the board, with a button that makes it."""
    mover = next(p for p in view.match.players if p.user_id == interaction.user.id)
    buttons = [
        Action.CONFIRM.button(yes, view.match.id, mover.revision, code, style=ButtonStyle.success),
        Action.DISMISS.button("No"),
    ]
    picture = view.state.picture(mover.seat, code)
    post = Post(text.format(view.state.notation(code)), [buttons], [picture])
    await replies.whisper(interaction, **post.for_sending())


COMMANDS: Commands = (move,)
TAPS = {
    Action.PICK: _pick,
    Action.MOVE: _move,
    Action.CONFIRM: _confirm,
    Action.CHOOSE: _choose,
    Action.HINT: _hint,
}
