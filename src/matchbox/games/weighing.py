"""An agent's values for its moves, drawn on a board or as a controller."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice, pairwise

import numpy as np
from PIL import Image, ImageDraw

from matchbox.games import tiles
from matchbox.games.base import Menu, Move, Picture
from matchbox.games.canvas import Canvas, Ink

MOST_ARROWS = 5
_PLAYED, _RIVAL = (16, 122, 60), tiles.TARGET
_SMOOTHING = 2
_KEY_WIDTH, _KEY_HEIGHT, _KEY_GAP = 104, 64, 6


def figure(value: float) -> str:
    return f"{value:+z.2f}"


def ranked(values: Mapping[Move, float], played: Move) -> list[Move]:
    """The move that was played, and then the best of the others."""
    return sorted(values, key=lambda move: (move != played, -values[move]))


def on_board(board: Picture, routes: Sequence[tuple[Sequence[int], float]]) -> Picture:
    """An arrow for each route, which is squares in reading order. The first was played."""
    image = Image.open(io.BytesIO(board.data)).convert("RGBA")
    layer = Image.new("RGBA", (image.width * _SMOOTHING,) * 2)
    draw, side = ImageDraw.Draw(layer), tiles.TILE * _SMOOTHING
    paths = [(np.array([(at % 8, at // 8) for at in route]) + 0.5) * side for route, _ in routes]
    inks = [_PLAYED, *[_RIVAL] * (len(routes) - 1)]
    for path, ink in reversed(list(zip(paths, inks, strict=True))):
        _arrow(draw, path, side, (*ink, 200))
    ends: list[int] = []
    for path, ink, (route, value) in zip(paths, inks, routes, strict=True):
        # Tags on one square stack up from its foot.
        x, y = path[-1] + (0, side * (0.33 - 0.33 * (ends.count(route[-1]) % 3)))
        ends.append(route[-1])
        box = (x - side * 0.46, y - side * 0.16, x + side * 0.46, y + side * 0.16)
        draw.rounded_rectangle(box, side // 10, ink, tiles.WHITE, 2)
        tiles.write(layer, (x, y), figure(value), size=side * 3 // 10, anchor="mm", ink=tiles.WHITE)
    image.alpha_composite(layer.reduce(_SMOOTHING))
    file = io.BytesIO()
    image.convert("RGB").save(file, "PNG", compress_level=3)
    return replace(board, data=file.getvalue())


def _arrow(draw: ImageDraw.ImageDraw, path: np.ndarray, side: int, ink: tuple[int, ...]) -> None:
    ahead = (path[-1] - path[-2]) / np.hypot(*(path[-1] - path[-2]))
    base, across = path[-1] - ahead * side * 0.36, ahead[::-1] * (-1, 1) * side * 0.22
    for start, end in pairwise([*path[:-1], base]):
        draw.line([*start, *end], ink, side // 7)
    draw.polygon([*path[-1], *(base + across), *(base - across)], ink)


def on_controller(
    menu: Menu, names: Mapping[Move, str], values: Mapping[Move, float], played: Move
) -> Picture:
    """The buttons where a member has them, each filled in proportion to its value."""
    moves = iter(choice.value for choice in menu.choices)
    lengths = menu.row_lengths or (5,) * -(-len(menu.choices) // 5)
    rows = [list(islice(moves, length)) for length in lengths]
    low, high = min(values.values()), max(values.values())
    across, down = _KEY_WIDTH + _KEY_GAP, _KEY_HEIGHT + _KEY_GAP
    canvas = Canvas.blank(
        across * max(map(len, rows)) + _KEY_GAP, down * len(rows) + _KEY_GAP, Ink.NIGHT
    )
    for row, keys in enumerate(rows):
        for column, move in enumerate(keys):
            x, y = _KEY_GAP + column * across, _KEY_GAP + row * down
            canvas.fill(x, y, _KEY_WIDTH, _KEY_HEIGHT, Ink.DUSK)
            if move in values:
                share = (values[move] - low) / (high - low) if high > low else 1
                width = _KEY_WIDTH if move == played else round(_KEY_WIDTH * share)
                canvas.fill(x, y, width, _KEY_HEIGHT, Ink.GRASS if move == played else Ink.SEA)
                canvas.write(x + _KEY_WIDTH // 2, y + 45, figure(values[move]), 24, Ink.WHITE)
            canvas.write(x + _KEY_WIDTH // 2, y + 17, names[move], 20, Ink.YELLOW)
    listed = (f"{names[move]} {figure(values[move])}" for move in ranked(values, played))
    return Picture(canvas.png(), f"The controller's values: {', '.join(listed)}.", "values.png")
