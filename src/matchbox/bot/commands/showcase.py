"""/agents, /watch and the Why? button."""

import asyncio
from itertools import groupby

from discord import app_commands

from matchbox.bot import charts, replies, text, training_text
from matchbox.bot.client import Commands, Interaction
from matchbox.bot.commands import options
from matchbox.bot.commands.place import board_channels
from matchbox.bot.post import Post
from matchbox.bot.taps import Action
from matchbox.games.arcade.contest import Contest
from matchbox.games.weighing import MOST_ARROWS, figure
from matchbox.services import exhibitions, reasons, servers
from matchbox.services.exhibitions import Exhibition
from matchbox.services.portraits import Portrait, agent_portraits
from matchbox.services.reasons import Explanation

_LONG_STRIDE = 5


@app_commands.command(description="The computer players: how they think, and how they fare here")
@app_commands.describe(game="By default, the one you played last")
@app_commands.autocomplete(game=options.games)
@replies.refusing
async def agents(interaction: Interaction, game: str | None = None) -> None:
    chosen = await options.chosen_game(interaction, game)
    server_id = replies.person(interaction).server_id
    portraits = await agent_portraits(interaction.client.core, server_id, chosen)
    lines = [f"## {chosen.title} agents"]
    for method, family in groupby(portraits, lambda portrait: portrait.method):
        lines += [*map(_portrait, family), f"-# {method}", ""]
    lines.append("-# Records are the agent's, against this server. Take one on with /play.")
    curves = {p.label: [v.rating for v in p.history] for p in portraits if p.history}
    if all(len(ratings) == 1 for ratings in curves.values()):
        await interaction.response.send_message("\n".join(lines))
        return
    await interaction.response.defer()
    chart = await asyncio.to_thread(charts.rating_chart, curves, "Version", 1)
    await interaction.edit_original_response(**Post("\n".join(lines), (), [chart]).for_editing())


def _portrait(portrait: Portrait) -> str:
    score = portrait.record
    played = score.wins + score.draws + score.losses
    record = f"{score.wins}W {score.draws}D {score.losses}L" if played else "unplayed"
    line = f"**{portrait.label}** · {portrait.rating} · {portrait.version} · {record}"
    return f"{line}\n{training_text.last_run(portrait.last_run)}" if portrait.last_run else line


@app_commands.command(description="Watch two agents play each other")
@app_commands.describe(
    game="By default, the one you played last",
    first="By default, DQN",
    second="By default, Q-learning",
    classic="Watch the first agent alone, at an arcade game as it was published",
)
@app_commands.autocomplete(game=options.games, first=options.opponents, second=options.opponents)
@replies.refusing
async def watch(
    interaction: Interaction,
    game: str | None = None,
    first: str | None = None,
    second: str | None = None,
    classic: bool = False,
) -> None:
    interaction.client.door.require_room(interaction)
    core, server_id = interaction.client.core, replies.person(interaction).server_id
    (await servers.settings(core, server_id)).require_channel(await board_channels(interaction))
    chosen = await options.chosen_game(interaction, game)
    names = exhibitions.cast(chosen, first, second, classic)
    await exhibitions.admit(core, server_id, chosen)
    await interaction.response.defer()
    show = await exhibitions.exhibit(core, server_id, chosen, names)
    await interaction.edit_original_response(
        **Post(_billing(show), (), [show.picture]).for_editing()
    )


def _billing(show: Exhibition) -> str:
    game, end, outcome = show.game, show.end, show.end.outcome
    cast = " vs ".join(map(" ".join, zip(game.marks, show.labels, strict=False)))
    if isinstance(end, Contest) and len(show.labels) == 1:
        run = f"It scored {end.runs[0].score}{'' if outcome else ', and was still going'}."
        return f"**{game.title}** · classic rules\n{cast}\n||{run}||"
    if outcome is None:
        result = "It was taking too long, so it stops unfinished."
    elif outcome.winner is None:
        result = f"Draw by {outcome.reason}."
    else:
        winner = f"{game.marks[outcome.winner]} {show.labels[outcome.winner]}"
        result = f"{winner} wins by {outcome.reason}."
    return f"**{game.title}** · exhibition\n{cast}\n||{result}||"


async def _why(interaction: Interaction, match_id: int, number: int, _button: str) -> None:
    core, person = interaction.client.core, replies.person(interaction)
    why = await replies.patiently(interaction, reasons.explain(core, person, match_id, number))
    strides = {"⏪": -_LONG_STRIDE, "◀": -1, "▶": 1, "⏩": _LONG_STRIDE}
    buttons = []
    for place, (label, stride) in enumerate(strides.items()):
        target = min(max(why.number + stride, 1), why.count)
        buttons.append(
            Action.WHY.button(label, match_id, target, place, disabled=target == why.number)
        )
    post = Post.stacked(_explanation(why), [buttons], why.illustration.pictures)
    await replies.replace(interaction, post)


def _explanation(why: Explanation) -> str:
    (played, value), *others = why.illustration.values
    name = why.match.players[why.seat].name
    lines = [
        f"**{name}** played **{played}** · {why.number} of {why.count} · {text.link(why.match)}"
    ]
    if why.learned:
        rivals = " · ".join(f"{move} {figure(worth)}" for move, worth in others[: MOST_ARROWS - 1])
        lines.append(f"It valued that at **{figure(value)}**.")
        lines.append(f"Next best: {rivals}" if others else "It had no other move.")
        lines.append("-# Q-values: the reward that it has learned to expect. It looks no further.")
    elif not why.depth:
        lines.append("That was a slip. Lower levels make them, as people do.")
    else:
        verdict = f"It scored that **{figure(value)}** for itself"
        if why.end_in:
            verdict = f"It saw a forced {'win' if why.end_in > 0 else 'loss'} in {abs(why.end_in)}"
        lines.append(f"{verdict}, expecting `{why.illustration.line}`")
    return "\n".join(lines)


COMMANDS: Commands = (agents, watch)
TAPS = {Action.WHY: _why}
