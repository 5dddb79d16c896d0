"""Breakout: keep a ball that moves diagonally in play, and clear the bricks."""

from collections.abc import Iterator

import numpy as np

from matchbox.games.arcade.minatar.title import ACTIONS, SIZE, Env, Stop, Thing, Title, copy_env
from matchbox.games.canvas import Ink
from matchbox.games.dice import Dice

GUIDE = (
    "Each **brick** is a point, and a missed ball costs a life. The ball moves one cell a step. "
    "Be right under it and it bounces on; meet it corner to corner and it goes back as it came."
)
_BRICK_INKS = {1: Ink.RED, 2: Ink.ORANGE, 3: Ink.GREEN}
_DOWN_RIGHT = 2
_FORECAST = 2


def _open(env: Env, dice: Dice) -> None:
    for _ in range(6):
        env.brick_map[dice.randint(1, 4), dice.randint(SIZE)] = 0
    _serve(env, dice)


def _serve(env: Env, dice: Dice) -> None:
    """From the middle, the paddle can reach any landing in the five steps that it has."""
    env.last_x = env.ball_x = dice.randint(SIZE)
    env.last_y = env.ball_y = 4
    env.ball_dir = _DOWN_RIGHT + dice.randint(2)
    env.pos = dice.randint(4, 6)
    env.strike = False


def _things(env: Env) -> Iterator[Thing]:
    for y, x in np.argwhere(env.brick_map).tolist():
        yield Thing("brick", x, y, _BRICK_INKS[y])
    yield Thing("trail", env.last_x, env.last_y)
    yield Thing("ball", env.ball_x, env.ball_y, path=tuple(_flight(env)))
    yield Thing("paddle", env.pos, SIZE - 1)


def _flight(env: Env) -> Iterator[Stop]:
    """As if there were no paddle, since where that will be is the player's choice."""
    ahead = copy_env(env)
    for step in range(1, _FORECAST + 1):
        if not ahead.terminal:
            ahead.pos = -SIZE
            ahead.act(ACTIONS["w"])
            yield Stop(ahead.ball_x, ahead.ball_y, step)


TITLE = Title("breakout", "breakout", "lrw", _open, _serve, _things)
