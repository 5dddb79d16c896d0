"""Seaquest: shoot fish and submarines, rescue divers, and come up for air."""

from collections.abc import Iterator

from matchbox.games.arcade.minatar.drawing import chequer
from matchbox.games.arcade.minatar.title import SIZE, Env, Thing, Title, idle, track
from matchbox.games.arcade.sprites import CELL, sprite
from matchbox.games.canvas import Canvas, Ink
from matchbox.games.dice import Dice

GUIDE = (
    "Shoot red **fish** and **submarines** for a point each: you fire the way you face. Touching "
    "one, or a torpedo, costs a life. So does running out of air (the bar), or surfacing without "
    "a green **diver**. Surfacing with six divers scores a bonus."
)
FULL_AIR = 200
_DIVER_PERIOD = 6
_LOW_AIR = 40


def _open(env: Env, dice: Dice) -> None:
    idle(env, dice.randint(45, 75))
    env.sub_x = dice.randint(1, SIZE - 1)


def _revive(env: Env, dice: Dice) -> None:
    env.sub_y, env.surface, env.oxygen = 0, True, FULL_AIR


def _things(env: Env) -> Iterator[Thing]:
    def swimmer(name: str, ink: Ink, entry: list[int], period: int, figure: str = "") -> Thing:
        x, y, rightwards, timer = [*entry, 0][:4]
        path = track(x, y, 1 if rightwards else -1, 0, timer + 1, period, most=2)
        return Thing(name, x, y, ink, not rightwards, path, figure)

    period = env.move_speed + 1
    yield from (swimmer("diver", Ink.GREEN, each, _DIVER_PERIOD) for each in env.divers)
    yield from (swimmer("fish", Ink.RED, each, period) for each in env.e_fish)
    yield from (swimmer("submarine", Ink.RED, each, period) for each in env.e_subs)
    yield from (swimmer("torpedo", Ink.PINK, each, 1) for each in env.e_bullets)
    yield from (swimmer("your shot", Ink.WHITE, each, 1, "torpedo") for each in env.f_bullets)
    yield Thing("submarine", env.sub_x, env.sub_y, Ink.YELLOW, not env.sub_or)


def _backdrop(env: Env, canvas: Canvas) -> None:
    width, floor = SIZE * CELL, (SIZE - 1) * CELL
    chequer(canvas, range(1, SIZE - 1), (Ink.SEA, Ink.DEEP))
    canvas.fill(0, 0, width, CELL - 4, Ink.BLUE)
    canvas.fill(0, CELL - 4, width, 4, Ink.SEA)
    canvas.fill(0, floor, width, CELL, Ink.BROWN)
    canvas.fill(2, floor + 3, 42, 6, Ink.NIGHT)
    ink = Ink.RED if env.oxygen <= _LOW_AIR else Ink.CYAN
    canvas.fill(3, floor + 4, max(env.oxygen, 0) * 40 // FULL_AIR, 4, ink)
    for diver in range(env.diver_count):
        canvas.paste(width - (diver + 1) * CELL, floor + 3, sprite("diver"))


def _gauges(env: Env) -> str:
    facing = "right" if env.sub_or else "left"
    return f"Air for {env.oxygen} steps. Divers aboard: {max(env.diver_count, 0)}. Facing {facing}."


TITLE = Title("seaquest", "seaquest", "udlrfw", _open, _revive, _things, _backdrop, _gauges)
