"""An Atari screen, marked with the paddle's slots and the ball's flight."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw

from matchbox.games.arcade.atari.cartridges import SLOTS, Ale, Cartridge, Point
from matchbox.games.canvas import Canvas, Ink, Pixels

SCALE = 3
GLIMPSE_SIZE = 40
_COURT = (0, 34, 160, 194)
_SHRINK = 4
_MARGIN = 36
_ARROW_LENGTH, _ARROW_HEAD = 66, 14


def screen(cartridge: Cartridge, ale: Ale) -> Canvas:
    return Canvas(ale.getScreen()[cartridge.rows])


def glimpse(ale: Ale) -> Pixels:
    """The court, small and grey, for a network."""
    return np.asarray(Image.fromarray(ale.getScreenGrayscale()).reduce(_SHRINK, _COURT))


def glimpse_column(x: int) -> int:
    return (x - _COURT[0]) // _SHRINK


def spot(ball: Point) -> Pixels:
    """A mark at the scale of a glimpse, shaded so that its centre is exact."""
    x, y = (ball[0] - _COURT[0]) / _SHRINK, (ball[1] - _COURT[1]) / _SHRINK
    cells = np.arange(GLIMPSE_SIZE)
    across, down = (np.maximum(1 - abs(cells - centre) / 2, 0) for centre in (x, y))
    return np.asarray(255 * np.outer(down, across), np.uint8)


def still(cartridge: Cartridge, plain: Canvas, trail: Sequence[Point]) -> tuple[Canvas, str]:
    axis, origin = cartridge.axis, np.array([0, cartridge.rows.start])
    margin = ((0, _MARGIN * axis), (0, _MARGIN * (1 - axis)))
    canvas = Canvas(np.pad(plain.enlarged(SCALE).pixels, margin, constant_values=Ink.NIGHT))
    edge = canvas.pixels.shape[1 - axis] - _MARGIN
    for slot in range(1, SLOTS + 1):
        along = round((cartridge.slot_centre(slot) - origin[1 - axis]) * SCALE)
        ink = Ink.YELLOW if slot % 2 else Ink.WHITE
        for depth in range(cartridge.paddle_line * SCALE - origin[axis] * SCALE - 12, edge, 8):
            canvas.fill(*_point(axis, depth, along - 1), *_point(axis, 3, 2), ink)
        canvas.write(*_point(axis, edge + _MARGIN // 2, along), str(slot), 21, ink)
    if not trail:
        return canvas, "The run is over."
    before, now = ((np.array(point) - origin) * SCALE for point in (trail[0], trail[-1]))
    return _with_flight(canvas, before, now), _describe(cartridge, trail)


def _point(axis: int, depth: int, along: int) -> Point:
    return (along, depth) if axis else (depth, along)


def _with_flight(canvas: Canvas, before: np.ndarray, now: np.ndarray) -> Canvas:
    """Dots behind the ball show its speed, and an arrow ahead its direction."""
    image = Image.fromarray(canvas.pixels).copy()
    draw = ImageDraw.Draw(image)
    for share in (0, 1 / 3, 2 / 3):
        draw.circle(tuple(before + (now - before) * share), 2, Ink.CYAN)
    ahead = (now - before) / np.hypot(*(now - before))
    across, tip = ahead[::-1] * (-1, 1), now + ahead * _ARROW_LENGTH
    base = tip - ahead * _ARROW_HEAD
    draw.circle(tuple(now), 13, outline=Ink.CYAN, width=2)
    draw.line([tuple(now + ahead * 13), tuple(base)], Ink.CYAN, 3)
    draw.polygon([tuple(each) for each in (tip, base + across * 7, base - across * 7)], Ink.CYAN)
    return Canvas(np.array(image))


def _describe(cartridge: Cartridge, trail: Sequence[Point]) -> str:
    axis, (first, last) = cartridge.axis, cartridge.travel
    slot = (last - first) / (SLOTS - 1)
    level = 1 + (trail[-1][1 - axis] - first) / slot
    slope = (trail[-1][1 - axis] - trail[0][1 - axis]) / (trail[-1][axis] - trail[0][axis])
    drift = slope * (cartridge.paddle_line - trail[-1][axis]) / slot
    return (
        f"The ball is level with position {level:.1f}, and will drift by {drift:+.1f} before it "
        f"reaches the paddle, bouncing off the walls just beyond 1 and {SLOTS}."
    )
