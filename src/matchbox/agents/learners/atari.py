"""What the learners see of the Atari games. DQN has a small grey screen, Q-learning the ball."""

import numpy as np

from matchbox.agents.learners.sense import (
    Architecture,
    Conv,
    Layout,
    SoloSense,
    Views,
    numbers,
    pattern,
)
from matchbox.games.arcade.atari.console import GLIMPSES, ClassicMachine, ContestMachine
from matchbox.games.arcade.atari.drawing import GLIMPSE_SIZE, glimpse_column
from matchbox.games.arcade.machine import Cabinet

_ARCHITECTURE = Architecture((Conv(32, 6, 3, 1), Conv(32, 3, 2)), 256, normalised=True)
_MOTION_GAIN, _DIMMING = 3, 6
"""A small ball would be lost among walls and bricks that slide."""
_ZERO = 128
_BY_2, _BY_4, _BY_8, _BY_16, _BY_32 = 0xFE, 0xFC, 0xF8, 0xF0, 0xE0
"""Masks that round a number down."""


def atari_sense(cabinet: Cabinet, learner: str) -> SoloSense:
    moves = tuple(cabinet.labels)
    if learner == "qlearning":
        look, patterns = (_rally, _RALLY) if cabinet.classic else (_flight, _FLIGHT)
        return SoloSense(moves=moves, look=look, layout=numbers(7), patterns=patterns)
    # Pong's court has no walls in view, so a window that slid would lose where its edges are.
    sliding = cabinet.classic and cabinet.name == "atari-breakout"
    return SoloSense(
        moves=moves,
        look=_from_paddle if sliding else _screen,
        layout=Layout(GLIMPSE_SIZE, GLIMPSE_SIZE, GLIMPSES, grey=True),
        architecture=_ARCHITECTURE,
    )


def _screen(machine: ClassicMachine | ContestMachine) -> Views:
    return machine.glimpse().reshape(1, -1)


def _from_paddle(machine: ClassicMachine) -> Views:
    """What lit up at each step, and the last screen, rolled to put the paddle in the middle."""
    frames = machine.glimpse().astype(np.int16)
    lit = (np.diff(frames) * _MOTION_GAIN).clip(0, 255)
    layers = np.dstack((lit, frames[:, :, -1] // _DIMMING)).astype(np.uint8)
    shift = GLIMPSE_SIZE // 2 - glimpse_column(machine.paddles[-1])
    return np.roll(layers, shift, axis=1).reshape(1, -1)


def _rally(machine: ClassicMachine) -> Views:
    axis, (before, paddle) = machine.cartridge.axis, machine.paddles
    gap = depth = drift = approach = 0
    if machine.trail:
        first, last = machine.trail[0], machine.trail[-1]
        gap, depth = _ZERO + (last[1 - axis] - paddle) // 2, last[axis]
        drift, approach = last[1 - axis] - first[1 - axis], np.sign(last[axis] - first[axis])
    return _row(gap, gap + 2, depth, _ZERO + drift, 2 + approach, paddle, _ZERO + paddle - before)


_GAP, _SHIFTED_GAP, _DEPTH, _DRIFT, _APPROACH, _PADDLE, _SWING = range(7)
_RALLY = (
    pattern((_GAP, _BY_4), (_DEPTH, _BY_32), _APPROACH),
    pattern((_SHIFTED_GAP, _BY_4), (_DEPTH, _BY_32), (_DRIFT, _BY_4), _APPROACH),
    pattern((_GAP, _BY_8), (_DEPTH, _BY_16), (_DRIFT, _BY_2), _APPROACH),
    pattern((_SHIFTED_GAP, _BY_4), (_SWING, _BY_8), _APPROACH),
    pattern((_GAP, _BY_8), (_PADDLE, _BY_32), (_DEPTH, _BY_32), (_DRIFT, _BY_8), _APPROACH),
)


def _flight(machine: ContestMachine) -> Views:
    """The ball's place at four offsets, so that the tables' bins overlap."""
    axis, trail = machine.cartridge.axis, machine.trail or ((0, 0),)
    first, last = trail[0], trail[-1]
    along, approach = last[1 - axis], max(last[axis] - first[axis], 1)
    slope = round(8 * (along - first[1 - axis]) / approach)
    places = (along + shift for shift in (8, 12, 16, 20))
    return _row(*places, _ZERO + slope, _ZERO + slope + 1, last[axis])


_SLOPE, _SHIFTED_SLOPE, _DISTANCE = 4, 5, 6
_FLIGHT = (
    *(pattern((place, _BY_16), (_SLOPE + place % 2, _BY_2)) for place in range(4)),
    *(pattern((place, _BY_8), (_SLOPE + place, _BY_2), (_DISTANCE, _BY_16)) for place in (0, 1)),
)


def _row(*values: int) -> Views:
    return np.array([[min(max(value, 0), 255) for value in values]], np.uint8)
