"""What a channel is told as a tournament goes on. An edit of its card would notify nobody."""

from itertools import batched

from matchbox.bot import text
from matchbox.bot.post import Post
from matchbox.bot.taps import Action
from matchbox.bot.tournaments import card, pictures, wording
from matchbox.services.tournaments.rules import Format
from matchbox.services.tournaments.views import Entrant, Overview, Presence, Stage

_MOST_MENTIONS = 60
"""In one message of 2,000 characters."""


def render(view: Overview) -> list[Post]:
    if view.stage is Stage.CHECK_IN:
        return _check_in(view)
    return [_round(view) if view.stage is Stage.RUNNING else _ending(view)]


def _check_in(view: Overview) -> list[Post]:
    call = f"{wording.title(view)} starts {text.countdown(view.starts_at)}. Check in to play."
    buttons = [card.check_in_button(view), Action.LEAVE.button("Leave", view.id)]
    return [
        Post(f"{call}\n{' '.join(map(wording.mention, some))}", [buttons], pings=_ids(some))
        for some in batched(view.with_presence(Presence.EXPECTED), _MOST_MENTIONS, strict=False)
    ]


def _round(view: Overview) -> Post:
    """Each player is pinged by their board, so only those without one are pinged here."""
    bouts = [bout for bout in view.bouts if bout.round == view.round]
    unopposed = [
        view.entrants[player]
        for bout in bouts
        for player in bout.players
        if not bout.played and bout.points_of(player) == 1
    ][:_MOST_MENTIONS]
    what = "The arena is open" if view.format is Format.ARENA else view.round_name(view.round)
    lines = [f"{wording.title(view)} · {what}"]
    if unopposed:
        gain = "Through" if view.format is Format.KNOCKOUT else "A point"
        lines.append(f"{gain} without playing: {' '.join(map(wording.mention, unopposed))}")
    return Post("\n".join(lines), card.buttons(view), pings=_ids(unopposed))


def _ending(view: Overview) -> Post:
    if view.stage is Stage.CANCELLED:
        return Post(f"{wording.title(view)} is off. {view.note}")
    lines = [f"{wording.title(view)} is over. {view.note or ''}", *wording.podium_lines(view)]
    champions = wording.podium(view).get(1, [])[:10]
    if not champions:
        return Post("\n".join(lines), card.buttons(view))
    lines.append(f"Congratulations, {' and '.join(map(wording.mention, champions))}!")
    return Post(
        "\n".join(lines), card.buttons(view), [pictures.podium(view)], pings=_ids(champions)
    )


def _ids(entrants: list[Entrant] | tuple[Entrant, ...]) -> list[int]:
    return [each.user_id for each in entrants if each.user_id]
