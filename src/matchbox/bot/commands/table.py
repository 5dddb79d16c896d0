"""/games, and the buttons under a board that are not moves."""

from collections.abc import Awaitable, Callable

from discord import ButtonStyle, app_commands

from matchbox.bot import replies, taps, text
from matchbox.bot.client import Commands, Interaction
from matchbox.bot.commands.place import board_channels
from matchbox.bot.post import Post
from matchbox.bot.taps import Action
from matchbox.services import chores, play, sitting
from matchbox.services.core import Core
from matchbox.services.views import Person, Status, Summary, View

_MOST_LISTED = 25
_MESSAGE_LENGTH = 1900


@app_commands.command(description="List your games, and bring a board back down")
@replies.refusing
async def games(interaction: Interaction) -> None:
    person = replies.person(interaction)
    matches = [view.match for view in await play.open_matches(interaction.client.core, person)]
    if not matches:
        start = taps.layout([[Action.PLAY.button("Play", style=ButtonStyle.success)]])
        await replies.whisper(interaction, "You have no games going.", view=start)
        return
    matches.sort(key=lambda match: match.status is not Status.LIVE)
    matches = matches[:_MOST_LISTED]
    lines = [f"{text.link(match)} {_describe(match, person.user_id)}" for match in matches]
    if sum(map(len, lines)) > _MESSAGE_LENGTH:
        lines = [f"#{match.id} {_describe(match, person.user_id)}" for match in matches]
    buttons = [_button(match, person.user_id) for match in matches]
    listing = "\n".join(lines)[:_MESSAGE_LENGTH] + "\n-# ↓ reposts a board here, and ▶ opens a run."
    await replies.whisper(interaction, listing, view=taps.layout(taps.in_rows(buttons)))


def _button(match: Summary, user_id: int) -> taps.Item:
    own = match.player(user_id)
    if match.game.is_contest and own and own.due:
        return Action.RUN.button(f"▶ #{match.id}", match.id, style=ButtonStyle.success)
    return Action.BRING.button(f"↓ #{match.id}", match.id)


def _describe(match: Summary, user_id: int) -> str:
    own = next(player for player in match.players if player.user_id == user_id)
    if match.status is Status.INVITED:
        state = "challenge"
    elif own.due:
        state = f"**your move** {text.countdown(own.deadline) if own.deadline else ''}"
    else:
        state = "their move"
    return f"{match.game.title} {text.against(match, own)} · {state}"


async def _bring(interaction: Interaction, match_id: int) -> None:
    bot, channels = interaction.client, await board_channels(interaction)
    person = replies.person(interaction)
    try:
        view = await chores.may_move_board(bot.core, person, match_id, channels)
    except chores.BoardStays:
        # Its channel may have gone without anyone noticing. A delivery finds out.
        await bot.courier.redraw(await sitting.view(bot.core, person.server_id, match_id))
        view = await chores.may_move_board(bot.core, person, match_id, channels)
    await bot.courier.post_reply(interaction, view)


def _acting(service: Callable[[Core, Person, int], Awaitable[View]], note: str) -> taps.Handler:
    async def handler(interaction: Interaction, match_id: int) -> None:
        view = await service(interaction.client.core, replies.person(interaction), match_id)
        await interaction.client.courier.show(interaction, view, note)

    return handler


async def _takeback(interaction: Interaction, match_id: int, plies: int) -> None:
    bot = interaction.client
    view = await play.ask_takeback(bot.core, replies.person(interaction), match_id, plies)
    await bot.courier.show(interaction, view, "You asked for a takeback.")


def _asking(question: str, action: Action, label: str) -> taps.Handler:
    """For a button that would end the game at once."""

    async def handler(interaction: Interaction, match_id: int) -> None:
        view = await play.as_player(interaction.client.core, replies.person(interaction), match_id)
        opponent = text.escape(view.match.opponent(interaction.user.id).name)
        await replies.confirm(
            interaction,
            question.format(opponent),
            action.button(label, match_id, style=ButtonStyle.danger),
        )

    return handler


async def _dismiss(interaction: Interaction) -> None:
    await replies.replace(interaction, Post("Nothing has changed."))


COMMANDS: Commands = (games,)
TAPS = {
    Action.BRING: _bring,
    Action.ASK_RESIGN: _asking("Resign against {}?", Action.RESIGN, "Resign"),
    Action.ASK_DRAW: _asking("Offer {} a draw? It answers at once.", Action.DRAW, "Offer a draw"),
    Action.DISMISS: _dismiss,
    Action.TAKEBACK: _takeback,
    Action.RESIGN: _acting(play.resign, "You resigned."),
    Action.ABORT: _acting(play.abort, "You aborted the game."),
    Action.DRAW: _acting(play.offer_draw, "You offered a draw."),
    Action.ACCEPT_DRAW: _acting(play.accept_draw, "You accepted the draw."),
    Action.ALLOW_TAKEBACK: _acting(play.allow_takeback, "You allowed the takeback."),
}
