"""A MinAtar screen as sprites, as words, and as text for a terminal."""

from collections import defaultdict
from functools import cache
from itertools import product

from matchbox.games.arcade.minatar.title import SIZE, Env, Stop, Thing, Title
from matchbox.games.arcade.sprites import CELL, sprite
from matchbox.games.canvas import Canvas, Ink

_SCALE = 4
_TILE = CELL * _SCALE
_CROWD = 8
"""More than this many of a kind are described by rows, not one by one."""


def chequer(canvas: Canvas, rows: range, inks: tuple[Ink, Ink]) -> None:
    """Faint squares, which let a player count steps."""
    area = slice(rows.start * CELL, rows.stop * CELL)
    canvas.pixels[area] = _chequered(inks).pixels[area]


def screen(title: Title, env: Env, crashed: bool) -> Canvas:
    canvas = Canvas(_chequered((Ink.NIGHT, Ink.DUSK)).pixels.copy())
    title.backdrop(env, canvas)
    things = list(title.things(env))
    for thing in [*things, *[things[-1]._replace(sprite="crash")] * crashed]:
        figure = sprite(thing.sprite or thing.name, thing.ink, thing.faces_left)
        height, width = figure.shape
        canvas.paste(
            thing.x * CELL + (CELL - width) // 2, thing.y * CELL + (CELL - height) // 2, figure
        )
    return canvas


def still(title: Title, env: Env, plain: Canvas, forecast: bool) -> Canvas:
    """A number in a cell says after how many steps something of that colour gets there."""
    canvas, things = plain.enlarged(_SCALE), list(title.things(env))
    taken = {(thing.x, thing.y) for thing in things if thing.name != "trail"}
    arrivals: dict[tuple[int, int], list[tuple[int, Ink]]] = defaultdict(list)
    for thing in things if forecast else ():
        for stop in _on_screen(thing):
            arrivals[stop.x, stop.y].append((stop.step, thing.ink))
    for (x, y), marks in arrivals.items():
        left, top = x * _TILE, y * _TILE
        if (x, y) not in taken and len(marks) == 1:
            ((step, ink),) = marks
            canvas.write(left + _TILE // 2, top + _TILE // 2, str(step), 26, ink)
            continue
        for place, (step, ink) in enumerate(sorted(marks)[:2]):
            corner = left + place * _TILE // 2
            canvas.fill(corner, top, _TILE // 2 - 4, _TILE // 2 - 2, Ink.NIGHT)
            canvas.write(corner + _TILE // 4 - 2, top + _TILE // 4 - 1, str(step), 22, ink)
    return canvas


def describe(title: Title, env: Env) -> str:
    *others, player = (thing for thing in title.things(env) if thing.name != "trail")
    kinds = defaultdict(list)
    for thing in others:
        kinds[thing.name].append(thing)
    parts = [f"Columns a to j, rows 1 to 10 from the top. You: {_where(player)}."]
    for name, things in kinds.items():
        many = len(things) > _CROWD
        listed = _by_rows(things) if many else []
        listed += [_where(thing) for thing in things if thing.path or not many]
        parts.append(f"{name.capitalize()}: {'; '.join(listed)}.")
    return " ".join(filter(None, [title.gauges(env), *parts]))


def diagram(title: Title, env: Env) -> str:
    *others, player = title.things(env)
    cells = {(s.x, s.y): str(min(s.step, 9)) for thing in others for s in thing.path}
    for thing in (thing for thing in others if thing.sprite != "unseen"):
        cells[thing.x, thing.y] = {"ball": "o", "trail": "."}.get(thing.name, thing.name[0].upper())
    cells[player.x, player.y] = "@"
    rows = (" ".join(cells.get((x, y), ".") for x in range(SIZE)) for y in range(SIZE))
    return "\n".join([*rows, describe(title, env)])


def _on_screen(thing: Thing) -> list[Stop]:
    return [stop for stop in thing.path if 0 <= stop.x < SIZE and 0 <= stop.y < SIZE]


def _where(thing: Thing) -> str:
    here, path = _cell(thing.x, thing.y), _on_screen(thing)
    if not path:
        return f"{here}, leaving" if thing.path else here
    return f"{here}, to {_cell(path[0].x, path[0].y)} in {path[0].step}"


def _by_rows(things: list[Thing]) -> list[str]:
    rows: dict[int, str] = defaultdict(str)
    for thing in things:
        rows[thing.y] += _cell(thing.x, thing.y)[0]
    return [f"row {y + 1} {columns}" for y, columns in rows.items()]


def _cell(x: int, y: int) -> str:
    return f"{'abcdefghij'[x]}{y + 1}"


@cache
def _chequered(inks: tuple[Ink, Ink]) -> Canvas:
    canvas = Canvas.blank(SIZE * CELL, SIZE * CELL, inks[0])
    for x, y in product(range(SIZE), repeat=2):
        canvas.fill(x * CELL, y * CELL, CELL, CELL, inks[(x + y) % 2])
    return canvas
