"""A run's pictures: its still, the animation of a tap, and a whole match's replay."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from matchbox.games.arcade.machine import Cabinet, Machine, Shot
from matchbox.games.arcade.sprites import sprite
from matchbox.games.base import Picture
from matchbox.games.canvas import SEAT_INKS, Canvas, Ink, Pixels, gif

_ANIMATION_FRAMES = 48
_REPLAY_FRAMES = 600
_REPLAY_MS = 70
_GAP = 6


def status(machine: Machine, taps_left: int | None) -> str:
    taps = "" if taps_left is None else f", taps left {taps_left}"
    return f"Score {machine.score}, lives {machine.lives}{taps}."


def still(cabinet: Cabinet, machine: Machine, seat: int, taps_left: int | None) -> Picture:
    screen, words = machine.still()
    picture = _with_header(Shot(screen, machine.score, machine.lives), seat, taps_left)
    alt = f"{status(machine, taps_left)} {words}"
    return Picture(picture.png(cabinet.palette), alt, "now.png")


def animation(cabinet: Cabinet, film: Sequence[Shot]) -> Picture:
    """With no header, so that it cannot be mistaken for the still."""
    moments = _moments(len(film), _ANIMATION_FRAMES)
    frames = (film[moment].screen.enlarged(cabinet.animation_scale) for moment in moments)
    gained, lost = film[-1].score - film[0].score, film[0].lives - film[-1].lives
    alt = f"What just happened: {gained} scored{', and a life lost' * (lost > 0)}."
    return Picture(gif(frames, cabinet.frame_ms, cabinet.palette), alt, "tap.gif")


def replay(cabinet: Cabinet, films: Sequence[Sequence[Shot]]) -> Picture:
    moments = _moments(max(map(len, films)), _REPLAY_FRAMES)
    frames = (_side_by_side(films, moment, cabinet.replay_scale) for moment in moments)
    scores = " on the left and ".join(str(film[-1].score) for film in films)
    alt = f"The replay. The score reaches {scores}{' on the right' * (len(films) > 1)}."
    return Picture(gif(frames, _REPLAY_MS, cabinet.palette), alt, "replay.gif")


def _moments(frames: int, most: int) -> list[int]:
    """Evenly thinned, and always with the last."""
    return [*range(0, frames - 1, math.ceil(frames / most)), frames - 1]


def _side_by_side(films: Sequence[Sequence[Shot]], moment: int, scale: int) -> Canvas:
    """A film that ends early stays on its last frame."""
    panels = []
    for seat, film in enumerate(films):
        shot = film[min(moment, len(film) - 1)]
        panel = _with_header(shot._replace(screen=shot.screen.enlarged(scale)), seat).pixels
        panels += [Canvas.blank(_GAP, len(panel), Ink.NIGHT).pixels, panel]
    return Canvas(np.hstack(panels[1:]))


def _with_header(shot: Shot, seat: int, taps_left: int | None = None) -> Canvas:
    pixels = shot.screen.pixels
    header = _header(pixels.shape[1], shot.score, shot.lives, seat, taps_left)
    return Canvas(np.vstack((header, pixels)))


@lru_cache(64)
def _header(width: int, score: int, lives: int, seat: int, taps_left: int | None) -> Pixels:
    scale = max(round(width / 120), 2)
    header = Canvas.blank(width, 12 * scale, Ink.NIGHT)
    header.fill(0, 11 * scale, width, scale, SEAT_INKS[seat])
    middle, size = 11 * scale // 2, 8 * scale
    header.write(2 * scale, middle, f"SCORE {score}", size, Ink.WHITE, align=0)
    heart = Canvas(sprite("heart")).enlarged(scale).pixels
    right = width - scale
    if taps_left is not None:
        header.write(right - scale, middle, f"TAPS {taps_left}", size, Ink.YELLOW, align=1)
        right = width * 2 // 3
    for life in range(1, lives + 1):
        header.paste(right - life * 8 * scale, 2 * scale, heart)
    return header.pixels
