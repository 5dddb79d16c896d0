"""Pixel pictures and animations, drawn straight in palette indices.

Converting frames from RGB would cost thirty times as much as all the rest.
"""

import io
from collections.abc import Iterable
from enum import IntEnum
from functools import lru_cache
from typing import Self

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

type Pixels = NDArray[np.uint8]

_FINAL_FRAME_MS = 1500


class Ink(IntEnum):
    """Odd indices, which leaves the even ones to an Atari 2600's own 128 colours."""

    NIGHT, WHITE, GREY, SLATE, DUSK, RED, ORANGE, YELLOW = range(1, 17, 2)
    GREEN, CYAN, BLUE, PINK, SEA, DEEP, GRASS, BROWN = range(17, 33, 2)


_COLOURS = (
    "#12141f #f6f6f0 #a4aabc #464c62 #1e2232 #f4524d #ff9f38 #ffe14d "
    "#63e06a #62e4f0 #4d9bff #f28ce0 #14487a #113c68 #2b6e3a #8f5a2c"
)
PALETTE = b"".join(bytes(3) + bytes.fromhex(c[1:]) for c in _COLOURS.split()).ljust(768, b"\0")
SEAT_INKS = (Ink.BLUE, Ink.ORANGE)


class Canvas:
    """Whatever falls outside it is clipped."""

    def __init__(self, pixels: Pixels) -> None:
        self.pixels = pixels

    @classmethod
    def blank(cls, width: int, height: int, ink: Ink) -> Self:
        return cls(np.full((height, width), ink, np.uint8))

    def enlarged(self, scale: int) -> Canvas:
        return Canvas(self.pixels.repeat(scale, 1).repeat(scale, 0))

    def fill(self, x: int, y: int, width: int, height: int, ink: Ink) -> None:
        self.pixels[max(y, 0) : max(y + height, 0), max(x, 0) : max(x + width, 0)] = ink

    def paste(self, x: int, y: int, sprite: Pixels) -> None:
        """Index 0 in `sprite` is transparent."""
        sprite = sprite[max(-y, 0) :, max(-x, 0) :]
        area = self.pixels[max(y, 0) :, max(x, 0) :][: sprite.shape[0], : sprite.shape[1]]
        sprite = sprite[: area.shape[0], : area.shape[1]]
        np.copyto(area, sprite, where=sprite != 0)

    def write(self, x: int, y: int, text: str, size: int, ink: Ink, align: float = 0.5) -> None:
        """Centred on `y`. `align` is 0 to start at `x`, 0.5 to centre on it and 1 to end at it."""
        letters = _lettering(text, size, ink)
        self.paste(x - int(letters.shape[1] * align), y - letters.shape[0] // 2, letters)

    def png(self, palette: bytes = PALETTE) -> bytes:
        file = io.BytesIO()
        self.image(palette).save(file, "PNG", compress_level=1)
        return file.getvalue()

    def image(self, palette: bytes) -> Image.Image:
        image = Image.fromarray(self.pixels)
        image.putpalette(palette)
        return image


def gif(frames: Iterable[Canvas], milliseconds: int, palette: bytes = PALETTE) -> bytes:
    return animate((frame.image(palette) for frame in frames), milliseconds)


def animate(images: Iterable[Image.Image], milliseconds: int) -> bytes:
    """A GIF of images that share a palette. It rests on the last before it loops."""
    first, *rest = images
    file = io.BytesIO()
    durations = [milliseconds] * len(rest) + [_FINAL_FRAME_MS] if rest else 0
    first.save(file, "GIF", append_images=rest, duration=durations, loop=0, optimize=False)
    return file.getvalue()


@lru_cache(4096)
def _lettering(text: str, size: int, ink: Ink) -> Pixels:
    font = ImageFont.load_default(size)
    image = Image.new("L", (size * (len(text) + 1), size * 2))
    ImageDraw.Draw(image).text((size // 2, size // 4), text, 255, font, stroke_width=size / 50)
    return (np.asarray(image.crop(image.getbbox())) > 110) * np.uint8(ink)
