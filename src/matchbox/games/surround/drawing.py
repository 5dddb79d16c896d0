"""Surround's arena as a still, an animation of the last turn, and text."""

from collections.abc import Collection, Sequence
from itertools import pairwise, product

from matchbox.games.arcade.sprites import CELL, sprite
from matchbox.games.base import Picture
from matchbox.games.canvas import SEAT_INKS, Canvas, Ink, gif
from matchbox.games.surround.rules import SIZE, STRIDE

type Trails = Sequence[Sequence[int]]

_BORDER = 2
_TRAIL_WIDTH = 6
_FRAMES = 6


def still(blocks: Collection[int], trails: Trails, crashed: Sequence[int], text: str) -> Picture:
    alt = f"Surround arena. B and O are Blue's and Orange's heads, and dots are open.\n{text}"
    return Picture(_arena(blocks, trails, crashed, 1).enlarged(4).png(), alt, "now.png")


def animation(blocks: Collection[int], trails: Trails, crashed: Sequence[int]) -> Picture:
    frames = (
        _arena(blocks, trails, crashed if frame == _FRAMES else (), frame / _FRAMES)
        for frame in range(_FRAMES + 1)
    )
    return Picture(gif(frames, 70), "Both cycles make their last move.", "tap.gif")


def diagram(blocks: Collection[int], trails: Trails) -> str:
    marks = dict.fromkeys(blocks, "#")
    for letter, trail in zip("bo", trails, strict=True):
        marks |= dict.fromkeys(trail, letter) | {trail[-1]: letter.upper()}
    inside = range(1, SIZE + 1)
    return "\n".join(" ".join(marks.get(y * STRIDE + x, ".") for x in inside) for y in inside)


def _arena(
    blocks: Collection[int], trails: Trails, crashed: Sequence[int], progress: float
) -> Canvas:
    """`progress` is how much of the last move has been made."""
    canvas = Canvas.blank(SIZE * CELL + 2 * _BORDER, SIZE * CELL + 2 * _BORDER, Ink.GREY)
    for x, y in product(range(SIZE), repeat=2):
        ink = Ink.DUSK if (x + y) % 2 else Ink.NIGHT
        canvas.fill(_BORDER + x * CELL, _BORDER + y * CELL, CELL, CELL, ink)
    for block in blocks:
        _stroke(canvas, _centre(block), _centre(block), CELL, Ink.GREY)
        _stroke(canvas, _centre(block), _centre(block), CELL - 4, Ink.SLATE)
    for seat, trail in enumerate(trails):
        points = [_centre(cell) for cell in trail]
        (x0, y0), (x1, y1) = points[-2:][0], points[-1]
        x, y = points[-1] = round(x0 + (x1 - x0) * progress), round(y0 + (y1 - y0) * progress)
        for start, end in pairwise(points):
            _stroke(canvas, start, end, _TRAIL_WIDTH, SEAT_INKS[seat])
        figure = sprite("crash" if seat in crashed else "cycle", SEAT_INKS[seat])
        canvas.paste(x - len(figure) // 2, y - len(figure) // 2, figure)
    return canvas


def _centre(cell: int) -> tuple[int, int]:
    row, column = divmod(cell, STRIDE)
    return _BORDER + column * CELL - CELL // 2, _BORDER + row * CELL - CELL // 2


def _stroke(
    canvas: Canvas, start: tuple[int, int], end: tuple[int, int], width: int, ink: Ink
) -> None:
    (left, right), (top, bottom) = (sorted(pair) for pair in zip(start, end, strict=True))
    canvas.fill(
        left - width // 2, top - width // 2, right - left + width, bottom - top + width, ink
    )
