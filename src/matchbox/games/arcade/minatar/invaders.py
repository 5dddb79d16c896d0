"""Space Invaders: shoot down a fleet that shoots back."""

from collections.abc import Iterator

import numpy as np

from matchbox.games.arcade.minatar.title import SIZE, Env, Thing, Title, track
from matchbox.games.canvas import Ink
from matchbox.games.dice import Dice

GUIDE = (
    "Shoot **aliens** for a point each. You fire once in five steps, and shots move a cell a step. "
    "The nearest alien drops a **bomb** every ten, as the red number on it warns. "
    "A hit, or a landing, costs a life."
)
_GROUND = SIZE - 1


def _open(env: Env, dice: Dice) -> None:
    env.alien_map = np.roll(env.alien_map, dice.randint(-2, 3), axis=1)
    for _ in range(8):
        env.alien_map[dice.randint(4), dice.randint(SIZE)] = 0
    env.alien_dir = 2 * dice.randint(2) - 1
    env.alien_move_timer = dice.randint(1, 13)
    env.alien_shot_timer = dice.randint(1, 11)
    env.pos = dice.randint(SIZE)


def _revive(env: Env, dice: Dice) -> None:
    env.e_bullet_map[:] = 0
    if env.alien_map[_GROUND - 1 :].any():
        # A fleet that is down at the cannon starts again from the top.
        rows = env.alien_map[env.alien_map.any(axis=1)]
        env.alien_map[:] = 0
        env.alien_map[: len(rows)] = rows


def _things(env: Env) -> Iterator[Thing]:
    fleet = {(x, y) for y, x in np.argwhere(env.alien_map).tolist()}
    at_edge = any(x + env.alien_dir in (-1, SIZE) for x, _ in fleet)
    dx, dy = (0, 1) if at_edge else (env.alien_dir, 0)
    for x, y in sorted(fleet, key=lambda cell: cell[::-1]):
        leads = not any((x + dx * n, y + dy * n) in fleet for n in range(1, SIZE))
        path = track(x, y, dx, dy, int(env.alien_move_timer) + 1, 1, most=1) if leads else ()
        yield Thing("alien", x, y, Ink.PINK, path=path)
    for y, x in np.argwhere(env.f_bullet_map).tolist():
        yield Thing("rocket", x, y, Ink.GREEN, path=track(x, y, 0, -1, 1, 1, most=1))
    for y, x in np.argwhere(env.e_bullet_map).tolist():
        # The number that matters is when it lands.
        landing = track(x, y, 0, _GROUND - y, _GROUND - y, 1, most=1) if y < _GROUND else ()
        yield Thing("bomb", x, y, Ink.RED, path=landing)
    y, x = map(int, env._nearest_alien(env.pos))
    drop = track(x, y, 0, 0, env.alien_shot_timer + 1, 1, most=1)
    yield Thing("next bomb", x, y, Ink.RED, path=drop, sprite="unseen")
    yield Thing("cannon", env.pos, _GROUND)


TITLE = Title("invaders", "space_invaders", "lrfw", _open, _revive, _things)
