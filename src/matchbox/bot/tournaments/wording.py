"""The phrases that a tournament's messages and pictures share."""

from collections.abc import Iterable
from typing import NamedTuple

from matchbox.bot import text
from matchbox.services.tournaments.prizes import PODIUM_BONUS
from matchbox.services.tournaments.rules import Format
from matchbox.services.tournaments.views import Entrant, Overview, Stage, Tiebreak


class Column(NamedTuple):
    heading: str
    tiebreak: Tiebreak


_ALL_PLAY_ALL = Column("S–B", Tiebreak.SONNEBORN_BERGER)
TIEBREAK_COLUMNS: dict[Format | None, Column] = {
    Format.SWISS: Column("Buch.", Tiebreak.BUCHHOLZ_CUT),
    Format.ROUND_ROBIN: _ALL_PLAY_ALL,
    Format.DOUBLE_ROUND_ROBIN: _ALL_PLAY_ALL,
    Format.ARENA: Column("Games", Tiebreak.FEWER_GAMES),
}


def score(points: float) -> str:
    whole, half = divmod(points, 1)
    return f"{whole:g}½".removeprefix("0") if half else f"{whole:g}"


def points(value: float) -> str:
    return f"{score(value)} point{'s' * (not 0 < value <= 1)}"


def title(view: Overview) -> str:
    name = f"**{text.escape(view.rules.name)}**"
    return f"{name} {text.jump(f'T{view.id}', view.server_id, view.channel_id, view.message_id)}"


def progress(view: Overview) -> str:
    return "Final standings" if view.stage is Stage.FINISHED else view.round_name(view.round)


def name(entrant: Entrant) -> str:
    return (
        f"🤖 {entrant.name}".replace(" ", "\N{NO-BREAK SPACE}")
        if entrant.is_agent
        else text.escape(entrant.name)
    )


def mention(entrant: Entrant) -> str:
    return f"<@{entrant.user_id}>" if entrant.user_id else name(entrant)


def listed(names: Iterable[str], room: int) -> str:
    """As many as fit in `room` characters."""
    shown, left_out = [], 0
    for each in names:
        room -= len(each) + 2
        if room < 0:
            left_out += 1
        else:
            shown.append(each)
    return ", ".join(shown) + f" and {left_out} more" * bool(left_out)


def podium(view: Overview) -> dict[int, list[Entrant]]:
    everyone = view.entrants.values()
    places = {n: [each for each in everyone if each.prize_place == n] for n in PODIUM_BONUS}
    return {place: winners for place, winners in places.items() if winners}


def podium_lines(view: Overview) -> list[str]:
    lines = [
        f"{text.place(place)} {listed(map(name, winners), 300)}"
        for place, winners in podium(view).items()
    ]
    leaders = [view.entrants[line.entrant] for line in view.lines if line.place == 1]
    if any(each.is_agent for each in leaders):
        lines.append(f"-# {listed(map(name, leaders), 150)} came first. Prizes go to people.")
    return lines if podium(view) else ["No member played a game, so there are no prizes."]
