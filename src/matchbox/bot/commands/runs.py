"""Playing a private run: the controller's buttons."""

from discord import ButtonStyle

from matchbox.bot import contest, replies, taps
from matchbox.bot.client import Commands, Interaction
from matchbox.bot.post import Post
from matchbox.bot.taps import Action
from matchbox.services import play, runs
from matchbox.services.table import Stale


async def open_run(interaction: Interaction, match_id: int) -> None:
    screen = await runs.reopen(interaction.client.core, replies.person(interaction), match_id)
    await replies.whisper(interaction, **contest.controller(screen).for_sending())


async def tap(interaction: Interaction, match_id: int, revision: int, moves: str) -> None:
    bot, person = interaction.client, replies.person(interaction)
    try:
        screen = await runs.tap(bot.core, person, match_id, revision, moves.split(" "))
    except Stale:
        # An older controller, or a double tap. Either way, this one catches up.
        await replies.replace(
            interaction, contest.controller(await runs.reopen(bot.core, person, match_id))
        )
        return
    await replies.replace(interaction, contest.controller(screen))
    if screen.run.over:
        await bot.courier.redraw(screen.view)


async def _ask_stop(interaction: Interaction, match_id: int) -> None:
    view = await play.consider(interaction.client.core, replies.person(interaction), match_id, None)
    question, action, label = (
        "End your run now, with the score you have?",
        Action.STOP,
        "End my run",
    )
    if view.may_abort(interaction.user.id):
        question, action, label = "Call this game off? You have not begun.", Action.ABORT, "Abort"
    buttons = [
        action.button(label, match_id, style=ButtonStyle.danger),
        Action.DISMISS.button("Keep playing"),
    ]
    await replies.whisper(interaction, question, view=taps.layout([buttons]))


async def _stop(interaction: Interaction, match_id: int) -> None:
    bot, person = interaction.client, replies.person(interaction)
    view = await runs.stop(bot.core, person, match_id)
    await replies.replace(
        interaction, contest.controller(await runs.reopen(bot.core, person, match_id))
    )
    await bot.courier.redraw(view)


async def _replay(interaction: Interaction, match_id: int) -> None:
    await interaction.response.defer(ephemeral=True, thinking=True)
    person = replies.person(interaction)
    replay = await runs.replay(interaction.client.core, person.server_id, match_id, person)
    await replies.whisper(interaction, **Post(f"Game #{match_id}", (), [replay]).for_sending())


COMMANDS: Commands = ()
TAPS = {
    Action.RUN: open_run,
    Action.TAP: tap,
    Action.ASK_STOP: _ask_stop,
    Action.STOP: _stop,
    Action.REPLAY: _replay,
}
