"""/help."""

from discord import ButtonStyle, app_commands

from matchbox.bot import contest, replies, taps
from matchbox.bot.client import Commands, Interaction
from matchbox.bot.commands import options
from matchbox.bot.taps import Action
from matchbox.games import find_game

_GUIDE = """\
## Matchbox
**Start**
`/play` takes on the computer at once, at a level that suits you.
`/challenge` invites a member, or anyone.

**Move**
Tap a piece under the board, then where it goes. Or type it: `/move e4`, `/move 11-15`.
`/games` lists your games and brings a board back down.
`/preferences` can make each move wait for you to confirm it.

**Arcade**
Both sides play the same seed in private, and the higher score wins. `/daily` is one seed a day \
for the whole server. `/help game:` gives any game's rules.

**Agents**
Minimax looks ahead. Q-learning and DQN have taught themselves, and retrain every night. \
`/agents` introduces them, and `/watch` sets two against each other. \
**Why?** under a casual or finished game shows their reasons.
**Review** finds where a game turned.

**Climb**
`/leaderboard` and `/profile` show this server's ratings. A **?** marks one that is still settling.
Games are rated unless you choose `rated: False`, which allows hints and takebacks.
A day's games against one opponent can earn only so much.

**Tournaments**
Tap Join on a tournament's card, and each game pings you. `/tournament list` finds them.

**Clocks**
You get a day for each move, and a ping. For a live game, choose one like `clock: 10+5`.

**Your data**
`/export` downloads your games. Finished games help to train the agents, with no name attached. \
`/privacy` opts you out, or erases you."""


@app_commands.command(name="help", description="How to play")
@app_commands.describe(game="One game's rules and controls")
@app_commands.autocomplete(game=options.games)
@replies.refusing
async def help_command(interaction: Interaction, game: str | None = None) -> None:
    if game:
        found = find_game(game)
        lines = [f"## {found.title}", found.guide, f"To type a move: `/move {found.move_examples}`"]
        await replies.whisper(interaction, "\n".join(lines + [contest.terms()] * found.is_contest))
        return
    start = taps.layout([[Action.PLAY.button("Play", style=ButtonStyle.success)]])
    await replies.whisper(interaction, _GUIDE, view=start)


COMMANDS: Commands = (help_command,)
TAPS: dict[Action, taps.Handler] = {}
