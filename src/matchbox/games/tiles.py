"""Board pictures, pasted together from cached squares.

Every square is reduced once to one shared palette. A board is then 64 pastes and a PNG at one
byte a pixel, with no drawing or colour conversion.
"""

import io
import itertools
import zlib
from collections.abc import Callable, Sequence
from enum import Enum
from functools import cache, lru_cache

from PIL import Image, ImageDraw, ImageFont

TILE = 80
OVERSAMPLE = 4
_TILES_KEPT = 512
"""Of some thousands that can occur, most are rare."""
_font = cache(ImageFont.load_default)

type Colour = tuple[int, int, int]
type Painter = Callable[[Image.Image, str, tuple[str, ...]], None]

BLACK: Colour = (0, 0, 0)
WHITE: Colour = (255, 255, 255)
TARGET: Colour = (24, 92, 188)


class Shade(Enum):
    """A square's colour when light and when dark. Yellow and blue suit colour-blind eyes."""

    PLAIN = ((240, 220, 184), (184, 140, 100))
    TRAIL = ((248, 236, 120), (220, 192, 72))
    SELECTED = ((152, 200, 244), (116, 172, 228))
    CHECK = ((240, 104, 92), (228, 80, 68))


@lru_cache(_TILES_KEPT)
def tile(
    *, dark: bool, shade: Shade, target: bool, paint: Painter, piece: str, label: tuple[str, ...]
) -> Image.Image:
    """One square. `paint` is the game's own function for drawing `piece` and `label` on it."""
    image = _backdrop(shade.value[dark], target).copy()
    paint(image, piece, label)
    return image.convert("RGB").quantize(palette=_palette(), dither=Image.Dither.NONE)


@cache
def _backdrop(colour: Colour, target: bool) -> Image.Image:
    size = TILE * OVERSAMPLE
    large = Image.new("RGBA", (size, size), colour)
    if target:
        inset = size // 32
        box = (inset, inset, size - inset - 1, size - inset - 1)
        ImageDraw.Draw(large).rounded_rectangle(box, size // 8, outline=TARGET, width=size // 14)
    return large.reduce(OVERSAMPLE)


def write(
    image: Image.Image, at: tuple[int, int], text: str, *, size: int, anchor: str, ink: Colour
) -> None:
    ImageDraw.Draw(image).text(at, text, ink, _font(size), anchor, stroke_width=size / 45)


def board_png(grid: Sequence[Image.Image]) -> bytes:
    """Join 64 squares, given in reading order."""
    board = _blank_board().copy()
    for place, square in enumerate(grid):
        board.paste(square, (place % 8 * TILE, place // 8 * TILE))
    buffer = io.BytesIO()
    board.save(buffer, "PNG", compress_level=1, compress_type=zlib.Z_DEFAULT_STRATEGY)
    return buffer.getvalue()


@cache
def _blank_board() -> Image.Image:
    return _palette().resize((TILE * 8, TILE * 8))


@cache
def _palette() -> Image.Image:
    """Each background and ink, and the blends between them that smooth edges need."""
    backgrounds = [colour for shade in Shade for colour in shade.value]
    inks = (BLACK, WHITE, TARGET)
    ramps = [(a, b, 7) for a, b in itertools.product(backgrounds, inks)]
    ramps += [(a, b, 16) for a, b in itertools.combinations(inks, 2)]
    colours = dict.fromkeys(
        tuple(x + (y - x) * step // steps for x, y in zip(a, b, strict=True))
        for a, b, steps in ramps
        for step in range(steps + 1)
    )
    palette = Image.new("P", (1, 1))
    palette.putpalette([channel for colour in colours for channel in colour])
    return palette
