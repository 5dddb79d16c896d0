"""A contest's messages: the public card, which gives nothing away, and a private controller."""

from itertools import islice

from discord import ButtonStyle

from matchbox.bot import text
from matchbox.bot.post import Post
from matchbox.bot.taps import Action, Item, in_rows
from matchbox.bot.tournaments.card import standings_button
from matchbox.games.arcade.machine import CONTEST_LIVES, CONTEST_TAPS
from matchbox.games.base import Picture
from matchbox.services.reasons import LATEST
from matchbox.services.reviews import is_reviewable
from matchbox.services.runs import Screen
from matchbox.services.views import Player, Status, Summary

_GUIDED_TAPS = 3


def card(match: Summary, replay: Picture | None) -> Post:
    lines = [text.title(match), *(_player_line(match, player) for player in match.players)]
    if match.status is not Status.LIVE:
        buttons = afterwards(match, "Moves")
        return Post("\n".join(lines + text.verdict(match)), [buttons], [replay] if replay else [])
    until = "the round closes" if match.is_hushed else "both runs are over"
    lines += [*text.summons(match), f"-# {terms()} Scores stay hidden until {until}."]
    buttons = [
        Action.RUN.button("▶ My run", match.id, style=ButtonStyle.success),
        Action.ASK_STOP.button("Quit", match.id),
        Action.BRING.button("↓ Repost", match.id),
    ]
    return Post("\n".join(lines), [buttons])


def afterwards(match: Summary, export_label: str) -> list[Item]:
    """The buttons under any match that has ended."""
    if match.is_hushed:
        return [_onward(match)]
    return [
        _onward(match),
        *([Action.REVIEW.button("Review", match.id)] if is_reviewable(match) else []),
        Action.EXPORT.button(export_label, match.id),
        *([why_button(match)] if match.has_agent else []),
    ]


def _onward(match: Summary) -> Item:
    if match.is_daily:
        return Action.DAILY.button("Today's table", match.game.name, style=ButtonStyle.primary)
    if match.tournament_id:
        return standings_button(match.tournament_id)
    return Action.REMATCH.button("Rematch", match.id, style=ButtonStyle.primary)


def why_button(match: Summary) -> Item:
    """A run is gone through from its start, and a board from its latest move."""
    return Action.WHY.button("Why?", match.id, 1 if match.game.is_contest else LATEST, "")


def terms() -> str:
    return f"The same seed for everyone, {CONTEST_TAPS} taps and {CONTEST_LIVES} lives."


def controller(screen: Screen) -> Post:
    view, match = screen.view, screen.view.match
    player = match.players[screen.seat]
    lines = [f"**{match.game.title}** · {text.against(match, player)} · {text.link(match)}"]
    if screen.played:
        lines.append(f"You played {_notations(screen, screen.played)}.")
    if screen.unplayed:
        lines[-1] += f" It stopped there, so {_notations(screen, screen.unplayed)} cost nothing."
    if screen.run.over:
        lines += _ending(screen)
        return Post.stacked("\n".join(lines), [_after_run(match)], screen.pictures)
    menu = view.state.menu(screen.seat)
    if player.newcomer and screen.run.taps < _GUIDED_TAPS:
        lines += [match.game.guide, f"Or type: `/move {match.game.move_examples}`"]
    lines.append(
        f"-# {menu.prompt} ⏳ {text.countdown(player.deadline or view.now + player.remaining)}"
    )
    buttons = [
        Action.TAP.button(
            each.label, match.id, player.revision, each.value, style=ButtonStyle.primary
        )
        for each in menu.choices
    ]
    leave = Action.ASK_STOP.button("Quit", match.id)
    if menu.row_lengths:  # A controller leaves a place for Quit at the end of its last row.
        remaining = iter(buttons)
        rows = [list(islice(remaining, length)) for length in menu.row_lengths]
        rows[-1].append(leave)
    else:
        rows = [*in_rows(buttons), [leave]]
    return Post.stacked("\n".join(lines), rows, screen.pictures)


def _player_line(match: Summary, player: Player) -> str:
    line = f"{match.game.marks[player.seat]} {text.rated_name(player)}"
    if match.status is not Status.LIVE:
        change = "" if player.rating_change is None else f" {player.rating_change:+}"
        return line + change + ("" if player.score is None else f" · score **{player.score}**")
    if player.is_agent and any(other.due and not other.is_agent for other in match.players):
        return line
    return f"{line} · {'playing' if player.due else '✓ finished'}"


def _notations(screen: Screen, moves: tuple[str, ...]) -> str:
    return " ".join(map(screen.view.state.notation, moves))


def _ending(screen: Screen) -> list[str]:
    match, lines = screen.view.match, [f"Your run is over. You scored **{screen.run.score}**."]
    if match.status is Status.LIVE:
        other = text.escape(match.players[1 - screen.seat].name)
        lines.append(f"The result goes on the game's card when {other} has finished.")
    elif not match.is_daily:
        lines += text.verdict(match)
    return lines


def _after_run(match: Summary) -> list[Item]:
    if match.status is Status.LIVE:
        return []
    return [
        _onward(match),
        *([] if match.is_hushed else [Action.REPLAY.button("Replay", match.id)]),
    ]
