"""/help."""

from discord import ButtonStyle, app_commands

from matchbox.bot import replies, taps
from matchbox.bot.client import Commands, Interaction
from matchbox.bot.taps import Action

_GUIDE = """\
## Matchbox
**Start**
`/play` takes on the computer at once, at a level that suits you.
`/challenge` invites a member, or anyone.

**Move**
Tap a piece under the board, then where it goes. Or type it: `/move e4`, `/move 11-15`.
`/games` lists your games and brings a board back down.
`/preferences` can make each move wait for you to confirm it.

**Climb**
`/leaderboard` and `/profile` show this server's ratings. A **?** marks one that is still settling.
Games are rated unless you choose `rated: False`, which allows hints and takebacks.
A day's games against one opponent can earn only so much.

**Clocks**
You get a day for each move, and a ping. For a live game, choose one like `clock: 10+5`.

**Your data**
`/export` downloads your games. Finished games help to train the agents, with no name attached. \
`/privacy` opts you out, or erases you."""


@app_commands.command(name="help", description="How to play")
@replies.refusing
async def help_command(interaction: Interaction) -> None:
    start = taps.layout([[Action.PLAY.button("Play", style=ButtonStyle.success)]])
    await replies.whisper(interaction, _GUIDE, view=start)


COMMANDS: Commands = (help_command,)
TAPS: dict[Action, taps.Handler] = {}
