"""/preferences and /privacy."""

from discord import ButtonStyle, app_commands

from matchbox.bot import replies, text
from matchbox.bot.client import Commands, Interaction
from matchbox.bot.commands.export import send_files
from matchbox.bot.post import Post
from matchbox.bot.taps import Action
from matchbox.services import play, privacy

_POLICY = """\
## Your data
I hold {games} of yours, from {servers}. With them I keep your Discord id, display name, \
ratings, scores and preferences. I never read your messages.

**Training is {training}.** When it is on for both players, a finished game's moves are also kept \
to train the agents, with no name, server or date. Someone who holds the database could still \
match those moves to the stored game. Switching it off covers every game that ends from now on."""

_ERASURE = """\
**Erase yourself from every server?** This cannot be undone.
- Your id, name, ratings, trophies and settings are deleted, your training choice included.
- Games in progress are resigned.
- Opponents keep their results and the moves, against "Erased member".
- Moves already kept for training stay, as nothing says whose they are.
- If you played today's daily, a hash stops a second attempt. It goes when the next day's begins.
- You leave any tournament that is running, and a hash stops a second entry until it ends.
- If an admin has barred you, that server keeps your id and which games were yours.
- Messages already posted in Discord stay."""


@app_commands.command(description="Choose whether to confirm each chess and checkers move")
@app_commands.describe(confirm_moves="Show each move on the board and ask before playing it")
@replies.refusing
async def preferences(interaction: Interaction, confirm_moves: bool) -> None:
    await play.set_confirms_moves(
        interaction.client.core, replies.person(interaction), confirm_moves
    )
    outcome = "wait for you to confirm them" if confirm_moves else "are played at once"
    await replies.whisper(interaction, f"In this server, your moves now {outcome}.")


@app_commands.command(
    name="privacy", description="See, export or erase your data, or opt out of training"
)
@replies.refusing
async def privacy_command(interaction: Interaction) -> None:
    await _show_privacy(interaction)


async def _show_privacy(interaction: Interaction) -> None:
    held = await privacy.holdings(interaction.client.core, interaction.user.id)
    policy = _POLICY.format(
        games=text.plural(held.games, "finished game"),
        servers=text.plural(held.servers, "server"),
        training="on" if held.trains else "off",
    )
    switch = "Opt out of training" if held.trains else "Opt in to training"
    buttons = [
        Action.MY_DATA.button("Export my data"),
        Action.SET_TRAINING.button(switch, int(not held.trains)),
        Action.ASK_ERASE.button("Erase me", style=ButtonStyle.danger),
    ]
    await replies.replace(interaction, Post(policy, [buttons]))


async def _my_data(interaction: Interaction) -> None:
    await interaction.response.defer(ephemeral=True, thinking=True)
    file = await privacy.export(interaction.client.core, interaction.user.id)
    await send_files(interaction, "Your data, from every server.", [file])


async def _set_training(interaction: Interaction, trains: int) -> None:
    await privacy.set_trains(interaction.client.core, interaction.user.id, bool(trains))
    await _show_privacy(interaction)


async def _ask_erase(interaction: Interaction) -> None:
    buttons = [
        Action.DISMISS.button("Keep my data"),
        Action.ERASE.button("Erase everything", style=ButtonStyle.danger),
    ]
    await replies.replace(interaction, Post(_ERASURE, [buttons]))


async def _erase(interaction: Interaction) -> None:
    await interaction.response.defer()
    await privacy.erase(interaction.client.core, interaction.user.id)
    await interaction.edit_original_response(content="You have been erased.", view=None)


COMMANDS: Commands = (preferences, privacy_command)
TAPS = {
    Action.MY_DATA: _my_data,
    Action.SET_TRAINING: _set_training,
    Action.ASK_ERASE: _ask_erase,
    Action.ERASE: _erase,
}
