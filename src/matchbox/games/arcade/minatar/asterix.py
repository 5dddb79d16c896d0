"""Asterix: collect gold and dodge monsters, which cross the screen in lanes."""

from collections.abc import Iterator

from matchbox.games.arcade.minatar.title import SIZE, Env, Thing, Title, idle, track
from matchbox.games.arcade.sprites import CELL
from matchbox.games.canvas import Canvas, Ink
from matchbox.games.dice import Dice

GUIDE = "Collect **gold** for a point each. Touching a red **monster** costs a life."


def _open(env: Env, dice: Dice) -> None:
    env.player_y = 0  # Out of every lane, while they fill.
    idle(env, dice.randint(32, 48))
    env.player_x = dice.randint(3, 7)
    free = [lane for lane, entity in enumerate(env.entities, 1) if entity is None]
    env.player_y = free[dice.randint(len(free))]


def _revive(env: Env, dice: Dice) -> None:
    env.entities[env.player_y - 1] = None


def _things(env: Env) -> Iterator[Thing]:
    for x, y, rightwards, is_gold in filter(None, env.entities):
        path = track(x, y, 1 if rightwards else -1, 0, env.move_timer + 1, env.move_speed)
        name, ink = ("gold", Ink.YELLOW) if is_gold else ("monster", Ink.RED)
        yield Thing(name, x, y, ink, not rightwards, path)
    yield Thing("hero", env.player_x, env.player_y)


def _backdrop(env: Env, canvas: Canvas) -> None:
    for row in (0, SIZE - 1):
        canvas.fill(0, row * CELL, SIZE * CELL, CELL, Ink.SLATE)


TITLE = Title("asterix", "asterix", "udlrw", _open, _revive, _things, _backdrop)
