"""Why a member stands where they do, in plain words."""

from matchbox.bot import text
from matchbox.bot.tournaments import wording
from matchbox.services.tournaments.rules import Format
from matchbox.services.tournaments.views import Line, Overview, Stage, Tiebreak

_MEANINGS = {
    Tiebreak.BUCHHOLZ_CUT: ("Buchholz cut 1", "your opponents' points, leaving out the lowest"),
    Tiebreak.BUCHHOLZ: ("Buchholz", "all of your opponents' points"),
    Tiebreak.SONNEBORN_BERGER: (
        "Sonneborn–Berger",
        "the points of those you beat, and half the points of those you drew with",
    ),
    Tiebreak.HEAD_TO_HEAD: ("Head to head", "the games among those who are level"),
    Tiebreak.WINS: ("Wins", "more is better"),
    Tiebreak.FEWER_GAMES: ("Games", "the same points from fewer games is better"),
}
_KNOCKOUT = (
    "A knockout is ranked by the round that you reach. If a tie is level after its games, one more "
    "decides it. The higher seed moves second in that one, and goes through on a draw."
)
_UNPLAYED = (
    "-# By FIDE's rules, a round that you did not play counts as an opponent on your own score, "
    "with a cap, and an opponent who has left counts as drawing their remaining rounds."
)


def explain(view: Overview, own: Line) -> str:
    lines = [
        wording.title(view),
        f"You are **{text.ordinal(own.place)}** of {len(view.lines)}",
    ]
    if view.format is Format.KNOCKOUT:
        seed = list(view.entrants).index(own.entrant) + 1
        return "\n".join([lines[0], f"{lines[1]}, and seeded {text.ordinal(seed)}.", _KNOCKOUT])
    lines[1] += f", on {wording.points(own.points)}."
    row = view.lines.index(own)
    neighbours = [*view.lines[max(row - 1, 0) : row], *view.lines[row + 1 : row + 2]]
    level = [_against(view, own, other) for other in neighbours if other.points == own.points]
    lines += level or ["Nobody has the same points, so no tiebreak is needed."]
    lines.append("\nEqual points are parted by these, in order:")
    for n, (tiebreak, value) in enumerate(own.tiebreaks.items(), 1):
        name, meaning = _MEANINGS[tiebreak]
        yours = "" if tiebreak is Tiebreak.HEAD_TO_HEAD else f" Yours: **{value:g}**."
        lines.append(f"{n}. **{name}**: {meaning}.{yours}")
    if view.format is Format.SWISS:
        lines += _opponents(view, own)
    if view.stage is Stage.RUNNING:
        lines.append("-# These change as the others' games end.")
    return "\n".join(lines)


def _against(view: Overview, own: Line, other: Line) -> str:
    name = wording.name(view.entrants[other.entrant])
    deciding = next((t for t, value in own.tiebreaks.items() if other.tiebreaks[t] != value), None)
    if other.place == own.place or deciding is None:
        return f"Nothing parts you from {name}, so you share the place."
    side = "ahead of" if own.place < other.place else "behind"
    if deciding is Tiebreak.FEWER_GAMES and not (
        own.tiebreaks[deciding] and other.tiebreaks[deciding]
    ):
        return f"You are {side} {name}, as whoever has not played comes last."
    figures = f": {own.tiebreaks[deciding]:g} against {other.tiebreaks[deciding]:g}"
    figures *= deciding is not Tiebreak.HEAD_TO_HEAD
    return f"You are {side} {name} on **{_MEANINGS[deciding][0]}**{figures}."


def _opponents(view: Overview, own: Line) -> list[str]:
    points = {line.entrant: line.points for line in view.lines}
    met = [
        player
        for bout in view.bouts
        if own.entrant in bout.players and (bout.played or bout.points is None)
        for player in bout.players
        if player != own.entrant
    ]
    names = (f"{wording.name(view.entrants[each])} ({wording.score(points[each])})" for each in met)
    lines = [f"\nYour opponents' points: {wording.listed(names, 600)}."] * bool(met)
    counted = sum(points[each] for each in met) == own.tiebreaks[Tiebreak.BUCHHOLZ]
    return lines if counted else [*lines, _UNPLAYED]
