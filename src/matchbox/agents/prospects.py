"""Each solo game's evaluation: the points that a screen promises, beyond those already scored."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from matchbox.games.arcade.atari.console import ClassicMachine
from matchbox.games.arcade.minatar.seaquest import FULL_AIR
from matchbox.games.arcade.minatar.title import SIZE

_WORTH_OF_A_STEP = 0.01
"""Taps run out before steps do, and steps bring new things to score from."""


@dataclass(frozen=True)
class Prospects:
    hope: Callable[[Any], float]
    risk: Callable[[Any], float] = lambda machine: 0
    """What ending a tap here costs on average, from luck that one imagined future may miss."""
    life: float = 4
    """What losing one costs, in points."""
    tap_effort: float = 1
    """The work of emulating a tap, where one in MinAtar is 1."""
    pace: float | None = None
    """Points a tap, in a game that is shuffled by each score. A line stops there and assumes this
    pace, or the search would spend real taps steering towards luck that it has only imagined."""


def _ambush(column: int) -> float:
    """Enemies appear in the edge columns with no warning."""
    return (0.35, 0.12, 0)[min(column, SIZE - 1 - column, 2)]


def _asterix(machine: Any) -> float:
    env, nearest = machine.env, 0.0
    for x, y, rightwards, is_gold in filter(None, env.entities):
        coming = (x <= env.player_x) == bool(rightwards)
        if is_gold:
            turns = (y != env.player_y) + (0.4 if coming else 1)
            nearest = max(nearest, 0.7 - 0.25 * turns - 0.01 * abs(x - env.player_x))
        elif y == env.player_y and coming:
            nearest -= 0.05
    return float(nearest + _WORTH_OF_A_STEP * machine.steps)


def _breakout(machine: Any) -> float:
    env = machine.env
    hope = 0.05 * machine.steps
    if env.ball_dir in (2, 3):
        steps = SIZE - 1 - env.ball_y
        x = env.ball_x + (steps - 1) * (1 if env.ball_dir == 2 else -1)
        landing = min(max(x, -1 - x), 2 * SIZE - 1 - x)
        gap = abs(landing - env.pos)
        hope -= 3 if gap > steps + 1 else 0.2 * min(gap, 2)
    return float(hope)


def _freeway(machine: Any) -> float:
    env = machine.env
    return float((SIZE - 1 - env.pos - env.move_timer / 4) / SIZE)


def _seaquest(machine: Any) -> float:
    env = machine.env
    targets = env.e_fish + env.e_subs

    def in_line(x: int, y: int, rightwards: bool) -> bool:
        return any(t[1] == y and (t[0] > x) == bool(rightwards) for t in targets)

    hope = 0.7 * sum(in_line(*shot) for shot in env.f_bullets[-1:])
    hope += 0.4 * in_line(env.sub_x, env.sub_y, env.sub_or)
    hope += 0.1 * any(target[1] == env.sub_y for target in targets)
    hope += 0.15 * max(env.diver_count, 0) + 0.6 * (env.diver_count > 0)
    hope += 2.5 * (env.oxygen / FULL_AIR) ** 0.5
    return float(hope + 2 * _WORTH_OF_A_STEP * machine.steps)


def _invaders(machine: Any) -> float:
    env = machine.env
    columns = env.alien_map.any(axis=0)
    on_target = (env.f_bullet_map.any(axis=0) & columns).sum()
    threatened = env.e_bullet_map[:, env.pos].any()
    return float(0.5 * on_target + 0.3 * columns[env.pos] - 0.3 * threatened)


def _paddle_game(machine: Any) -> float:
    """A contest's tap plays a whole rally, so only a classic run has to be steered."""
    if not isinstance(machine, ClassicMachine):
        return 0
    cartridge, ram = machine.cartridge, bytes(machine.restored().getRAM())
    ball = cartridge.ball(ram)
    if ball is None:
        return -1
    return -abs(ball[1 - cartridge.axis] - cartridge.paddle(ram)) / 100


_PROSPECTS = {
    "asterix": Prospects(_asterix, lambda machine: _ambush(machine.env.player_x)),
    "breakout": Prospects(_breakout, life=8),
    "freeway": Prospects(_freeway, pace=0.15),
    "seaquest": Prospects(_seaquest, lambda machine: _ambush(machine.env.sub_x) / 2),
    "invaders": Prospects(_invaders, life=10),
}
_ANY_CARTRIDGE = Prospects(_paddle_game, life=30, tap_effort=100)


def prospects_for(game: str) -> Prospects:
    return _PROSPECTS.get(game, _ANY_CARTRIDGE)
