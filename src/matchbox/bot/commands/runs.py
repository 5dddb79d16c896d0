"""Playing a private run: the controller's buttons."""

from discord import ButtonStyle

from matchbox.bot import contest, replies
from matchbox.bot.client import Commands, Interaction
from matchbox.bot.post import Post
from matchbox.bot.taps import Action
from matchbox.services import play, runs
from matchbox.services.table import Stale


async def _controller(interaction: Interaction, match_id: int) -> Post:
    opening = runs.reopen(interaction.client.core, replies.person(interaction), match_id)
    return contest.controller(await replies.patiently(interaction, opening))


async def open_run(interaction: Interaction, match_id: int) -> None:
    await replies.whisper(interaction, **(await _controller(interaction, match_id)).for_sending())


async def tap(interaction: Interaction, match_id: int, revision: int, moves: str) -> None:
    bot, person = interaction.client, replies.person(interaction)
    try:
        tapping = runs.tap(bot.core, person, match_id, revision, moves.split(" "))
        screen = await replies.patiently(interaction, tapping)
    except Stale:
        # An older controller, or a double tap. Either way, this one catches up.
        await replies.replace(interaction, await _controller(interaction, match_id))
        return
    await replies.replace(interaction, contest.controller(screen))
    if screen.run.over:
        await bot.courier.follow_up(screen.view)


async def _ask_stop(interaction: Interaction, match_id: int) -> None:
    view = await play.consider(interaction.client.core, replies.person(interaction), match_id, None)
    if view.may_abort(interaction.user.id):
        abort = Action.ABORT.button("Abort", match_id, style=ButtonStyle.danger)
        await replies.confirm(interaction, "Call this game off? You have not begun.", abort)
    else:
        stop = Action.STOP.button("End my run", match_id, style=ButtonStyle.danger)
        await replies.confirm(interaction, "End your run now, with the score you have?", stop)


async def _stop(interaction: Interaction, match_id: int) -> None:
    view = await runs.stop(interaction.client.core, replies.person(interaction), match_id)
    await replies.replace(interaction, await _controller(interaction, match_id))
    await interaction.client.courier.follow_up(view)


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
