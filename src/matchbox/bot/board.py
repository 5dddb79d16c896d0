"""The one public message of a match: its challenge card, its board, and then its result."""

from collections.abc import Sequence
from dataclasses import replace

import discord
from discord import ButtonStyle

from matchbox.bot import contest, taps, text
from matchbox.bot.post import Post
from matchbox.bot.taps import Action, Item
from matchbox.games.base import Choice, Menu, Style
from matchbox.services.views import Player, Status, Summary, View

_GUIDED_PLIES = 6


def render(view: View, *, engine_ready: bool, picked: str = "", confirming: bool = False) -> Post:
    """`picked` is the piece in hand or, when `confirming`, a whole move."""
    match = view.match
    if match.status is Status.INVITED:
        return _challenge(match)
    if match.status is Status.VOID and not match.plies:
        lines = [text.title(match), text.versus(match), f"Not played: {match.void_reason}."]
        return Post("\n".join(lines + text.verdict(match)[1:]))
    if match.game.is_contest:
        return contest.card(match, None)

    takes_turns, side = match.game.style is Style.TURNS, _side_to_show(match)
    # The lines stand as the players sit: the far side first.
    players = sorted(match.players, key=lambda player: takes_turns and player.seat == side)
    lines = [text.title(match), *(_player_line(view, player) for player in players)]
    if view.recent and (recap := view.state.recap(view.recent)):
        lines.append(f"`{recap}`")
    rows: list[list[Item]] = []
    movers = [player for player in match.players if player.due and not player.is_agent]
    names = " and ".join(f"**{text.escape(mover.name)}**" for mover in movers)
    if match.status is not Status.LIVE:
        lines += text.verdict(match)
    elif not movers:
        lines.append(_agent_status(match, engine_ready))
    elif confirming:
        lines.append(f"{names}, play **{view.state.notation(picked)}**?")
        confirm = Action.CONFIRM.button(
            "Confirm", match.id, movers[0].revision, picked, style=ButtonStyle.success
        )
        rows = [[confirm, _back(match, movers[0])]]
    else:
        if match.plies < _GUIDED_PLIES and any(player.newcomer for player in match.players):
            lines.append(f"-# {match.game.guide}")
        menu = _shared_menu([view.state.menu(mover.seat, picked) for mover in movers])
        lines.append(f"{names} to move. {menu.prompt}:")
        rows = _menu_rows(match, movers[0], menu.choices, can_go_back=bool(picked))
    lines[-1:-1] = _offers(match) + text.summons(match)
    post = Post if takes_turns else Post.stacked
    return post(
        "\n".join(lines),
        [*rows, *_controls(view, taps.ROWS - len(rows))],
        view.state.pictures(side, picked),
    )


def _shared_menu(menus: list[Menu]) -> Menu:
    """Players who choose at once use the same buttons, so each is on if anyone can use it."""
    usable = {choice.value for menu in menus for choice in menu.choices if choice.enabled}
    choices = (replace(choice, enabled=choice.value in usable) for choice in menus[0].choices)
    return replace(menus[0], choices=tuple(choices))


def _challenge(match: Summary) -> Post:
    host, guest = match.players[match.host_seat], match.players[1 - match.host_seat]
    whom = f"<@{guest.user_id}>" if guest.user_id else "anyone"
    lines = [text.title(match), f"**{text.rated_name(host)}** challenges {whom}."]
    if match.side_was_chosen and not match.game.is_contest:
        lines[-1] += f" They play {match.game.seats[host.seat].title()}."
    lines.append(f"-# Expires {text.countdown(match.expires_at or 0)}")
    buttons = [
        Action.ACCEPT.button("Accept", match.id, style=ButtonStyle.success),
        Action.DECLINE.button("Decline or withdraw" if guest.user_id else "Withdraw", match.id),
    ]
    shown = match.start_was_chosen and not match.game.is_contest
    pictures = [match.game.start(match.start).picture(guest.seat)] if shown else []
    return Post("\n".join(lines), [buttons], pictures)


def _side_to_show(match: Summary) -> int:
    """That of the person to move, or of the only person, or of the winner."""
    winner = match.outcome.winner if match.outcome else None
    return max(match.players, key=lambda p: (not p.is_agent, p.due, p.seat == winner)).seat


def _player_line(view: View, player: Player) -> str:
    match = view.match
    line = f"{match.game.marks[player.seat]} {text.rated_name(player)}"
    if player.rating_change is not None:
        return f"{line} **{player.rating_change:+}**"
    if match.status is not Status.LIVE or player.is_agent:
        return line
    left = player.remaining
    if player.deadline is not None:
        left = max(min(left, player.deadline - view.now), 0)
    if not match.clock.is_slow:
        line += f" · `{text.clock_face(left)}`"
    if player.due:
        return f"{line} · ⏳ {text.countdown(view.now + left)}"
    return f"{line} · ✓ has chosen" if match.game.style is Style.SIMULTANEOUS else line


def _agent_status(match: Summary, engine_ready: bool) -> str:
    agent = next(player for player in match.players if player.due)
    if agent.withheld:
        return f"{agent.name} waits until you have moved in your rated game with this position."
    if not engine_ready:
        return "The engine is warming up. It will move by itself in a moment."
    return f"{agent.name} is thinking…"


def _offers(match: Summary) -> list[str]:
    offers = ((match.draw_offer_seat, "offers a draw"), (match.takeback_offer_seat, "asks to undo"))
    return [
        f"🤝 {text.escape(match.players[seat].name)} {offer}. Moving declines."
        for seat, offer in offers
        if seat is not None
    ]


def _back(match: Summary, mover: Player) -> Item:
    return Action.PICK.button("← Back", match.id, mover.revision, "")


def _menu_rows(
    match: Summary, mover: Player, choices: Sequence[Choice], can_go_back: bool
) -> list[list[Item]]:
    """Buttons, which take one tap. Only a queen in the open has too many moves for them."""
    back = [_back(match, mover)] if can_go_back else []
    if len(choices) + len(back) <= (taps.ROWS - 1) * taps.ROW_WIDTH:
        buttons = [
            (Action.MOVE if choice.is_move else Action.PICK).button(
                choice.label,
                *(match.id, mover.revision, choice.value),
                style=ButtonStyle.success if choice.is_move else ButtonStyle.primary,
                disabled=not choice.enabled,
            )
            for choice in choices
        ]
        return taps.in_rows(buttons + back)
    return [*move_menus(match.id, mover.revision, choices), back]


def move_menus(match_id: int, revision: int, choices: Sequence[Choice]) -> list[list[Item]]:
    """Moves shared evenly among as few drop-down menus as will hold them."""
    menus = -(-len(choices) // taps.MENU_LENGTH)
    length = -(-len(choices) // menus)
    rows: list[list[Item]] = []
    for start in range(0, len(choices), length):
        part = choices[start : start + length]
        menu: Item = discord.ui.Select(
            custom_id=Action.CHOOSE.id(match_id, revision, start),
            placeholder=f"{part[0].label} … {part[-1].label}",
            options=[discord.SelectOption(label=each.label, value=each.value) for each in part],
        )
        rows.append([menu])
    return rows


def _controls(view: View, free_rows: int) -> list[list[Item]]:
    match = view.match
    if match.status is not Status.LIVE:
        moves = match.game.export_suffix.upper() if match.game.style is Style.TURNS else "Moves"
        return [contest.afterwards(match, moves)]
    if view.aborters:
        buttons = [Action.ABORT.button("Abort", match.id)]
    else:
        draw = (Action.ASK_DRAW if match.has_agent else Action.DRAW).button("Draw", match.id)
        if match.draw_offer_seat is not None:
            draw = Action.ACCEPT_DRAW.button("Accept draw", match.id, style=ButtonStyle.success)
        buttons = [Action.ASK_RESIGN.button("Resign", match.id), draw]
    repost = Action.BRING.button("↓ Repost", match.id)
    if match.rated or match.tournament_id:
        return [[*buttons, repost]]
    undo = Action.TAKEBACK.button("Undo", match.id, match.plies, disabled=not match.plies)
    if match.takeback_offer_seat is not None:
        undo = Action.ALLOW_TAKEBACK.button("Allow undo", match.id, style=ButtonStyle.success)
    aids = [Action.HINT.button("Hint", match.id), undo]
    if match.has_agent and free_rows > 1:
        return [[*aids, contest.why_button(match)], [*buttons, repost]]
    return [[*buttons, *aids, repost]]
