"""The Review button, and what it leads to."""

import asyncio
from collections import Counter

from discord import ButtonStyle

from matchbox.bot import charts, replies, taps, text
from matchbox.bot.client import Commands, Interaction
from matchbox.bot.commands.place import new_board_channels
from matchbox.bot.post import Post
from matchbox.bot.taps import Action, Item
from matchbox.services import reviews
from matchbox.services.reviews import Fault, Remark, Review
from matchbox.services.views import Player

_POINTS_IN_A_ROW = 3


async def _review(interaction: Interaction, match_id: int) -> None:
    await replies.replace(
        interaction, await replies.patiently(interaction, _summary(interaction, match_id))
    )


async def _summary(interaction: Interaction, match_id: int) -> Post:
    review = await reviews.review(interaction.client.core, replies.person(interaction), match_id)
    match = review.match
    lines = [f"**Review** of {text.link(match)}", *(_marks(review, p) for p in match.players)]
    lines.append("Turning points:" if review.turning_points else "No move turned this game.")
    export = Action.EXPORT_ANNOTATED.button(
        f"Annotated {match.game.export_suffix.upper()}", match.id
    )
    graph = await asyncio.to_thread(charts.evaluation_graph, review)
    return Post("\n".join(lines), [*_turning_points(review), [export]], [graph])


def _marks(review: Review, player: Player) -> str:
    name = f"{review.match.game.marks[player.seat]} {text.escape(player.name)}"
    accuracy = review.accuracy(player.seat)
    if accuracy is None:
        return f"{name} had no choice to make."
    counts = Counter(each.fault for each in review.choices(player.seat))
    faults = [text.plural(counts[f], f.name.lower()) for f in reversed(Fault) if counts[f]]
    tally = ", ".join(faults).replace("cys", "cies") or "No faults"
    return f"{name} · **{accuracy:.0%}** accuracy\n-# {tally}"


def _turning_points(review: Review, shown: Remark | None = None) -> list[list[Item]]:
    match = review.match
    buttons = [
        Action.TURNING_POINT.button(
            each.label, match.id, each.index, style=ButtonStyle.primary, disabled=each is shown
        )
        for each in review.turning_points
    ]
    return taps.in_rows(buttons, _POINTS_IN_A_ROW)


async def _turning_point(interaction: Interaction, match_id: int, index: int) -> None:
    page = await replies.patiently(interaction, _page(interaction, match_id, index))
    await replies.replace(interaction, page)


async def _page(interaction: Interaction, match_id: int, index: int) -> Post:
    core = interaction.client.core
    review = await reviews.review(core, replies.person(interaction), match_id)
    picture = await reviews.illustrate(core, review, index)
    remark = review.remarks[index]
    name = text.escape(review.match.players[remark.played.seat].name)
    lines = [
        f"{name} played **{remark.label}** in {text.link(review.match)}",
        f"Their chances fell from {remark.before:.0%} to {remark.after:.0%}.",
        f"Better, in green: `{remark.assessment.line}`",
    ]
    onward = [
        Action.TRY_AGAIN.button("Try again", match_id, index, style=ButtonStyle.success),
        Action.REVIEW.button("Graph", match_id),
    ]
    return Post("\n".join(lines), [*_turning_points(review, remark), onward], [picture])


async def _try_again(interaction: Interaction, match_id: int, index: int) -> None:
    bot, channels = interaction.client, await new_board_channels(interaction)
    view = await reviews.try_again(bot.core, replies.person(interaction), match_id, index, channels)
    await bot.courier.open(interaction, view)


COMMANDS: Commands = ()
TAPS = {Action.REVIEW: _review, Action.TURNING_POINT: _turning_point, Action.TRY_AGAIN: _try_again}
