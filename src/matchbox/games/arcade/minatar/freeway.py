"""Freeway: get a chicken across eight lanes of traffic."""

from collections.abc import Iterator

from matchbox.games.arcade.minatar.title import ACTIONS, SIZE, Env, Thing, Title, track
from matchbox.games.arcade.sprites import CELL
from matchbox.games.canvas import Canvas, Ink
from matchbox.games.dice import Dice

GUIDE = (
    "Cross the road for a point, and the cars all change speed. Being hit costs a life. "
    "You advance one lane every three steps: the white numbers say when, if you hold ↑."
)
_COLUMN, _KERB, _STRIDE = 4, SIZE - 1, 3
_INKS_BY_PAUSE = {1: Ink.RED, 2: Ink.ORANGE, 3: Ink.YELLOW, 4: Ink.GREEN, 5: Ink.CYAN}
_CLIMB = {ACTIONS["u"]: -1, ACTIONS["d"]: 1}


def _open(env: Env, dice: Dice) -> None:
    for car in env.cars:
        car[0] = dice.randint(SIZE)


def _step(env: Env, action: int) -> tuple[int, bool]:
    """The package only sends a chicken that is hit back to the kerb. Here it costs a life too."""
    lane = env.pos + (0 if env.move_timer else _CLIMB.get(action, 0))
    reward, _ = env.act(action)
    hit = 0 < lane < _KERB and env.pos == _KERB
    if hit:
        env.pos = lane  # For the picture of the crash.
    return reward, hit


def _revive(env: Env, dice: Dice) -> None:
    env.pos = _KERB


def _things(env: Env) -> Iterator[Thing]:
    for x, y, timer, pause in env.cars:
        stops = track(x, y, 1 if pause > 0 else -1, 0, int(timer) + 1, abs(pause) + 1, most=4)
        path = tuple(stop._replace(x=stop.x % SIZE) for stop in stops)
        yield Thing("car", x, y, _INKS_BY_PAUSE[abs(pause)], bool(pause < 0), path)
    path = track(_COLUMN, env.pos, 0, -1, env.move_timer + 1, _STRIDE)
    yield Thing("chicken", _COLUMN, env.pos, path=path)


def _backdrop(env: Env, canvas: Canvas) -> None:
    for row in (0, _KERB):
        canvas.fill(0, row * CELL, SIZE * CELL, CELL, Ink.GRASS)
    for edge in (_COLUMN * CELL - 1, (_COLUMN + 1) * CELL):
        canvas.fill(edge, CELL, 1, (SIZE - 2) * CELL, Ink.SLATE)


TITLE = Title("freeway", "freeway", "udw", _open, _revive, _things, _backdrop, contest_step=_step)
