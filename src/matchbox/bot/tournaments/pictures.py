"""Standings, brackets and podiums. Each is twice a phone's width, and a large field has pages."""

import io
import math

from PIL import Image, ImageDraw

from matchbox.bot.tournaments import wording
from matchbox.bot.tournaments.lettering import write
from matchbox.games.base import Picture
from matchbox.services.tournaments.views import Entrant, Line, Overview, Presence, Tie

WIDTH = 620
ROWS_ON_A_PAGE = 12
_ROW, _HEAD, _MARGIN = 50, 56, 10
_TIES_ON_A_PAGE, _COLUMNS, _SLOT, _TIE_GAP, _COLUMN_GAP = 8, 3, 36, 10, 12
_BACKGROUND, _STRIPE, _OWN, _RULE = "#2b2d31", "#36393f", "#3d4a7a", "#6a6e78"
_INK, _FAINT, _AGENT = "#f2f3f5", "#9aa0aa", "#8fbcff"
_METALS = {1: "#ffc857", 2: "#cfd4dc", 3: "#e09a5f"}
_STEPS = {2: 0, 1: 1, 3: 2}


def pages(view: Overview) -> int:
    if view.bracket:
        return math.ceil(len(view.bracket[_first_round(view)]) / _TIES_ON_A_PAGE)
    return math.ceil(len(view.lines) / ROWS_ON_A_PAGE)


def page_of(view: Overview, line: Line) -> int:
    """From 0. In a bracket, that of the part of the draw where they began."""
    if view.bracket:
        drawn = next(n for n, tie in enumerate(view.bracket[0]) if line.entrant in tie.players)
        return (drawn >> _first_round(view)) // _TIES_ON_A_PAGE
    return view.lines.index(line) // ROWS_ON_A_PAGE


def standings(view: Overview, page: int = 0, own: int | None = None) -> Picture:
    """`own` is the entrant to highlight."""
    return (_bracket if view.bracket else _table)(view, page, own)


def podium(view: Overview) -> Picture:
    image = Image.new("RGB", (WIDTH, 340), _BACKGROUND)
    draw, step = ImageDraw.Draw(image), (WIDTH - 2 * _MARGIN) // 3
    for place, winners in wording.podium(view).items():
        left, top = _MARGIN + step * _STEPS[place], 90 + 50 * place
        middle, names = left + step / 2, [each.name for each in winners]
        draw.rounded_rectangle((left + 4, top, left + step - 4, 360), 14, _METALS[place])
        write(image, (middle, top + 50), str(place), 60, _BACKGROUND, align=0.5, bold=True)
        names = names if len(names) <= 3 else [*names[:2], f"and {len(names) - 2} more"]
        for row, name in enumerate(reversed(names)):
            at = (middle, top - 28 - 38 * row)
            write(image, at, name, 30, _INK, room=step - 8, align=0.5, bold=True)
    places = wording.podium(view).items()
    alt = "; ".join(f"{n}: {', '.join(each.name for each in won)}" for n, won in places)
    return _picture(image, f"Podium. {alt}.", "podium.png")


def _table(view: Overview, page: int, own: int | None) -> Picture:
    lines = view.lines[page * ROWS_ON_A_PAGE :][:ROWS_ON_A_PAGE]
    image = Image.new("RGB", (WIDTH, _HEAD + _ROW * len(lines) + 8), _BACKGROUND)
    draw, column = ImageDraw.Draw(image), wording.TIEBREAK_COLUMNS[view.format]
    points_at, tiebreak_at = WIDTH - 122, WIDTH - _MARGIN
    write(image, (_MARGIN, _HEAD / 2), wording.progress(view), 26, _FAINT, room=330)
    write(image, (points_at, _HEAD / 2), "Points", 26, _FAINT, align=1)
    write(image, (tiebreak_at, _HEAD / 2), column.heading, 26, _FAINT, align=1)
    for row, line in enumerate(lines):
        entrant, top = view.entrants[line.entrant], _HEAD + row * _ROW
        y, metal = top + _ROW / 2, _METALS.get(entrant.prize_place or 0)
        if line.entrant == own or row % 2 == 0:
            draw.rectangle(
                (0, top, WIDTH, top + _ROW - 1), _OWN if line.entrant == own else _STRIPE
            )
        write(image, (72, y), str(line.place), 28, metal or _FAINT, align=1, bold=bool(metal))
        write(image, (90, y), _name(entrant), 30, metal or _colour(entrant), room=WIDTH - 280)
        write(image, (points_at, y), wording.score(line.points), 30, _INK, align=1, bold=True)
        write(image, (tiebreak_at, y), f"{line.tiebreaks[column.tiebreak]:g}", 26, _FAINT, align=1)
    rows = (f"{n.place}. {view.entrants[n.entrant].name} {wording.score(n.points)}" for n in lines)
    return _picture(image, f"Standings. {'; '.join(rows)}.", "standings.png")


def _first_round(view: Overview) -> int:
    """The bracket shows the present round and the two after it, or else the last three."""
    return max(min(view.round - 1, view.rounds - _COLUMNS), 0)


def _bracket(view: Overview, page: int, own: int | None) -> Picture:
    first = _first_round(view)
    columns = [
        ties[page * (_TIES_ON_A_PAGE >> n) :][: _TIES_ON_A_PAGE >> n]
        for n, ties in enumerate(view.bracket[first : first + _COLUMNS])
    ]
    pitch, stride = 2 * _SLOT + _TIE_GAP, (WIDTH - 2 * _MARGIN + _COLUMN_GAP) // len(columns)
    image = Image.new("RGB", (WIDTH, _HEAD + pitch * len(columns[0]) + 4), _BACKGROUND)
    draw, width = ImageDraw.Draw(image), stride - _COLUMN_GAP
    for n, ties in enumerate(columns):
        left, span = _MARGIN + n * stride, pitch * 2**n
        write(image, (left, _HEAD / 2), view.round_name(first + n + 1), 26, _FAINT)
        for place, tie in enumerate(ties):
            y = _HEAD + span * place + span // 2
            if n + 1 < len(columns):
                joint, target = left + width + _COLUMN_GAP // 2, y + span // 2 * (-1) ** place
                path = [(left + width, y), (joint, y), (joint, target), (left + stride, target)]
                draw.line(path, _RULE, 2)
            _draw_tie(image, view, tie, (left, y), width, own)
    ties_shown = (" v ".join(view.entrants[e].name for e in tie.players) for tie in columns[0])
    alt = f"Bracket, {view.round_name(first + 1)}. {'; '.join(filter(None, ties_shown))}."
    return _picture(image, alt, "bracket.png")


def _draw_tie(
    image: Image.Image, view: Overview, tie: Tie, at: tuple[int, int], width: int, own: int | None
) -> None:
    draw, (left, middle) = ImageDraw.Draw(image), at
    draw.rounded_rectangle((left, middle - _SLOT, left + width, middle + _SLOT), 8, _STRIPE)
    scored = len(tie.players) == 2 and any(bout.points for bout in tie.bouts)
    for player, y in ((tie.upper, middle - _SLOT // 2), (tie.lower, middle + _SLOT // 2)):
        if player is None:
            write(image, (left + 8, y), "bye" if tie.bouts else "", 24, _RULE)
            continue
        if player == own:
            draw.rounded_rectangle((left, y - _SLOT // 2, left + width, y + _SLOT // 2), 8, _OWN)
        entrant, won = view.entrants[player], tie.winner == player
        colour = _FAINT if tie.decided and not won else _colour(entrant, in_bracket=True)
        colour = _METALS[1] if won and tie is view.bracket[-1][0] else colour
        score = wording.score(tie.score(player)) * scored
        write(image, (left + 6, y), _name(entrant), 25, colour, room=width - 16 - 19 * len(score))
        write(image, (left + width - 6, y), score, 25, colour, align=1, bold=won)


def _name(entrant: Entrant) -> str:
    return f"⊘ {entrant.name}" if entrant.barred else entrant.name


def _colour(entrant: Entrant, in_bracket: bool = False) -> str:
    if entrant.is_agent:
        return _AGENT
    return _INK if in_bracket or entrant.presence is Presence.PRESENT else _FAINT


def _picture(image: Image.Image, alt: str, filename: str) -> Picture:
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=2)
    return Picture(file.getvalue(), alt, filename)
