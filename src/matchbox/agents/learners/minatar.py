"""What the learners see of the MinAtar games.

It is the package's own screen, in a window that follows the player, so that a danger looks the
same wherever it is met. In a contest the forecasts on a member's still are added.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any

import numpy as np
from numba import njit

from matchbox.agents.learners.sense import (
    Architecture,
    Conv,
    Layout,
    Part,
    Pattern,
    SoloSense,
    Views,
    numbers,
    pattern,
)
from matchbox.agents.search.bits import bar
from matchbox.games.arcade.machine import Cabinet
from matchbox.games.arcade.minatar.console import MinatarMachine
from matchbox.games.arcade.minatar.title import HOLDS, SIZE, Env

_OUTSIDE = 128
_SCREEN, _THREATS, _PROSPECTS = range(3)
"""A cell's bytes. The last two have a bit for each step at which something will enter it."""
_HARMLESS = {"gold", "diver", "chicken", "rocket", "your shot"}
_DIALS = 4
_BARS = [bar(level) for level in range(2 * SIZE + 1)]


@dataclass(frozen=True)
class _Window:
    rows: int
    columns: int
    player: tuple[int, int]
    """Its row and column in the window."""
    corner: Callable[[Env], tuple[int, int]]
    """The window's top and left on the screen."""
    channels: tuple[int, ...]
    gauges: Callable[[Env], tuple[int, int, int, int]]
    """Things that are on the screen but may be out of the window, from 0 to 8."""
    forecasts: bool = True


_WINDOWS = {
    "asterix": _Window(
        9, 11, (4, 5), lambda env: (env.player_y - 4, env.player_x - 5), (1, 2, 3),
        lambda env: (0, env.player_y, env.player_x, SIZE - 1 - env.player_x),
    ),
    "breakout": _Window(
        SIZE, 13, (9, 6), lambda env: (0, env.pos - 6), (1, 2, 3),
        lambda env: (0, 0, env.pos, SIZE - 1 - env.pos), forecasts=False,
    ),
    "freeway": _Window(
        9, SIZE, (5, 4), lambda env: (env.pos - 5, 0), (1, 2, 3, 4, 5, 6),
        lambda env: (0, env.pos - 1, 0, 0),
    ),
    "seaquest": _Window(
        9, 11, (4, 5), lambda env: (env.sub_y - 4, env.sub_x - 5), (1, 2, 3, 4, 5, 6, 9),
        lambda env: (env.sub_or, env.sub_y, max(env.oxygen, 0) // 20, max(env.diver_count, 0)),
    ),
    "invaders": _Window(
        SIZE, 13, (9, 6), lambda env: (0, env.pos - 6), (1, 2, 3, 4, 5),
        lambda env: (0, 0, env.pos, SIZE - 1 - env.pos),
    ),
}  # fmt: skip


def minatar_sense(cabinet: Cabinet, learner: str) -> SoloSense:
    moves = tuple(cabinet.labels)
    if (cabinet.name, learner) == ("breakout", "qlearning"):
        return SoloSense(moves=moves, look=_look_at_ball, layout=numbers(10), patterns=_BALL)
    window = _WINDOWS[cabinet.name]
    depth = 3 if window.forecasts and not cabinet.classic else 1
    layout = Layout(window.rows, window.columns, depth, _DIALS)
    return SoloSense(
        moves=moves,
        look=partial(_look, window, layout.size, depth, np.array(window.channels)),
        layout=layout,
        architecture=Architecture((Conv(16),), 128),
        patterns=tuple(_patterns(window, layout)),
        mortal=not (cabinet.classic and cabinet.name == "freeway"),
    )


def _look(window: _Window, size: int, depth: int, channels: Any, machine: MinatarMachine) -> Views:
    env, view = machine.env, np.zeros((1, size), np.uint8)
    top, left = window.corner(env)
    _crop(env.state(), channels, top, left, window.rows, window.columns, depth, view)
    cells = view.reshape(-1).data
    for place, level in enumerate(window.gauges(env), size - _DIALS):
        cells[place] = _BARS[level]
    if depth > 1:
        for thing in machine.title.things(env):
            layer = _PROSPECTS if thing.name in _HARMLESS else _THREATS
            for x, y, step in thing.path:
                row, column = y - top, x - left
                if 0 <= row < window.rows and 0 <= column < window.columns:
                    place = (row * window.columns + column) * depth + layer
                    cells[place] |= 1 << min(int(step), HOLDS[-1]) - 1
    return view


@njit(cache=True)
def _crop(
    screen: Any, channels: Any, top: int, left: int, rows: int, columns: int, depth: int, view: Any
) -> None:
    for row in range(rows):
        for column in range(columns):
            y, x, bits = top + row, left + column, _OUTSIDE
            if 0 <= y < SIZE and 0 <= x < SIZE:
                bits = 0
                for bit in range(len(channels)):
                    bits |= screen[y, x, channels[bit]] << bit
            view[0, (row * columns + column) * depth] = bits


def _patterns(window: _Window, layout: Layout) -> Iterator[Pattern]:
    """Pairs of cells, as a thing and its trail give its heading, and more near the player."""
    home_row, home_column = window.player
    facing = Part(layout.dial(0))

    def part(row: int, column: int, layer: int = _SCREEN) -> Part:
        return Part(layout.cell(row, column, layer), 255 if layer else 255 - _OUTSIDE)

    for row, column in product(range(layout.rows), range(layout.columns - 1)):
        yield Pattern((part(row, column), part(row, column + 1)), facing)
        near = abs(row - home_row) + abs(column - home_column)
        if near <= 4:
            for layer in range(_THREATS, layout.depth):
                yield Pattern((part(row, column, layer),), facing)
        if near <= 1:
            yield Pattern(tuple(part(row, column + step) for step in (-1, 0, 1)), facing)
        if layout.depth > 1 and near <= 2 and row != home_row:
            yield Pattern((part(row, column, _THREATS),), part(home_row - 1, column, _PROSPECTS))
    yield Pattern((Part(layout.dial(1)), Part(layout.dial(2))), Part(layout.dial(3)))
    yield Pattern((Part(layout.dial(1)), Part(layout.dial(3))), facing)


def _look_at_ball(machine: MinatarMachine) -> Views:
    """Breakout is a matter of one ball and what it will hit, which cells describe poorly."""
    env = machine.env
    x, y, heading, wall = env.ball_x, env.ball_y, env.ball_dir, env.brick_map[1:4] > 0
    in_line = 0
    for row, bricks in enumerate(wall.tolist(), 1):
        column = (x + abs(y - row) * (1 if heading in (1, 2) else -1)) % (2 * SIZE)
        in_line = 2 * in_line + bricks[min(column, 2 * SIZE - 1 - column)]
    ball = (x + 1, y, heading, env.pos, x - env.pos + SIZE, in_line)
    return np.array([[*ball, *np.packbits(wall).tolist()]], np.uint8)


_X, _Y, _HEADING, _PADDLE, _GAP, _IN_LINE, *_WALL = range(10)
_BALL = (
    pattern(_GAP, _Y, _HEADING),
    pattern(_X, _Y, _HEADING, _PADDLE),
    pattern(_X, _Y, _HEADING, _PADDLE, _IN_LINE),
    pattern(_X, _Y, _HEADING, _PADDLE, *_WALL),
)
