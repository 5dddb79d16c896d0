"""The pixel art, in `sprites.txt`. A figure fills at most one cell and faces right."""

from functools import cache
from importlib.resources import files

import numpy as np

from matchbox.games.canvas import Ink, Pixels

CELL = 12

_INKS = {
    ".": 0,
    "k": Ink.NIGHT,
    "w": Ink.WHITE,
    "e": Ink.GREY,
    "s": Ink.SLATE,
    "r": Ink.RED,
    "o": Ink.ORANGE,
    "y": Ink.YELLOW,
    "g": Ink.GREEN,
    "c": Ink.CYAN,
    "b": Ink.BLUE,
    "p": Ink.PINK,
    "n": Ink.BROWN,
}


@cache
def sprite(name: str, paint: Ink = Ink.WHITE, flipped: bool = False) -> Pixels:
    """`paint` is the colour of the parts drawn with `#`."""
    inks = _INKS | {"#": paint}
    pixels = np.array([[inks[letter] for letter in row] for row in _sheet()[name]], np.uint8)
    return pixels[:, ::-1] if flipped else pixels


@cache
def _sheet() -> dict[str, list[str]]:
    figures = files(__package__).joinpath("sprites.txt").read_text().split("\n\n")
    return {name: rows for name, *rows in map(str.splitlines, figures)}
