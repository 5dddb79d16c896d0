"""Drawing members' names as they typed them, in any script.

DejaVu comes with matplotlib. Whatever it lacks, such as Japanese or emoji, is set in GNU Unifont.
"""

import threading
from functools import cache, lru_cache
from importlib.resources import files
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

_ELLIPSIS = "…"
_FONTS = Path(str(files(__package__))) / "fonts"
_INVISIBLE = dict.fromkeys([*range(0x200B, 0x200E), *range(0xFE00, 0xFE10)])
"""Joiners and variation selectors, which Unifont would draw as labelled boxes."""
_freetype = threading.Lock()


def write(
    image: Image.Image,
    at: tuple[float, float],
    text: str,
    size: int,
    colour: str,
    *,
    room: int = 1000,
    align: float = 0,
    bold: bool = False,
) -> None:
    """Centred on `at`'s height. `align` is 0 to start there, 0.5 to centre and 1 to end there."""
    mask = _mask(text.translate(_INVISIBLE), size, room, bold)
    image.paste(colour, (round(at[0] - align * mask.width), round(at[1]) - size), mask)


@lru_cache(1024)
def _mask(text: str, size: int, room: int, bold: bool) -> Image.Image:
    with _freetype:
        runs, kept = _runs(text, size, bold), len(text)
        while _width(runs) > room and kept:
            kept -= 1
            runs = _runs(text[:kept].rstrip() + _ELLIPSIS, size, bold)
        mask, x = Image.new("L", (round(_width(runs)) + 1, 2 * size)), 0.0
        for font, run in runs:
            ImageDraw.Draw(mask).text((x, 1.35 * size), run, 255, font, anchor="ls")
            x += font.getlength(run)
        return mask


def _width(runs: list[tuple[ImageFont.FreeTypeFont, str]]) -> float:
    return sum(font.getlength(run) for font, run in runs)


def _runs(text: str, size: int, bold: bool) -> list[tuple[ImageFont.FreeTypeFont, str]]:
    def face(character: str) -> Path:
        if ord(character) in _coverage(bold):
            return _dejavu(bold)
        return _FONTS / ("unifont.woff" if ord(character) <= 0xFFFF else "unifont_upper.woff")

    return [(_font(path, size), "".join(run)) for path, run in groupby(text, face)]


@cache
def _dejavu(bold: bool) -> Path:
    spec = find_spec("matplotlib")  # Importing it would take a third of a second.
    assert spec and spec.origin
    return Path(spec.origin).parent / f"mpl-data/fonts/ttf/DejaVuSans{'-Bold' * bold}.ttf"


@cache
def _coverage(bold: bool) -> frozenset[int]:
    from fontTools.ttLib import TTFont

    with TTFont(_dejavu(bold)) as font:
        return frozenset(font.getBestCmap())


@cache
def _font(path: Path, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, size)
