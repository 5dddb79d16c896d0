"""Each cartridge's control adapter: where its ball and paddle are, and how a seed varies it.

Places are screen pixels. The RAM addresses were found by watching them against the screen.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from matchbox.games.dice import Dice

type Ale = Any
type Ram = bytes
type Point = tuple[int, int]

SLOTS = 15


@dataclass(frozen=True)
class Cartridge:
    rom: str
    title: str
    guide: str
    rows: slice
    """The part of the screen that is shown. The cartridge's own score would contradict ours."""
    ball: Callable[[Ram], Point | None]
    paddle: Callable[[Ram], int]
    """Its centre, along the line that it moves on."""
    axis: int
    """0 if the ball comes at the paddle along x, and 1 along y. That coordinate rises."""
    pause_line: int
    paddle_line: int
    travel: tuple[int, int]
    """The paddle's centre at the first and last slots."""
    knob: tuple[int, float]
    """The paddle's centre with the knob centred, and the pixels that it moves for each notch."""
    serve: Callable[[Ale, Dice], None]
    """Vary a ball that has just appeared."""
    points_for_return: int = 0
    points_for_reward: int = 1

    def slot_centre(self, slot: int) -> float:
        first, last = self.travel
        return first + (last - first) * (slot - 1) / (SLOTS - 1)


def _pong_serve(ale: Ale, dice: Dice) -> None:
    """Its height, and its speeds down and across."""
    ale.setRAM(54, dice.randint(60, 196))
    ale.setRAM(56, (-2, -1, 1, 2)[dice.randint(4)] % 256)
    ale.setRAM(58, (-1, 1)[dice.randint(2)] % 256)


PONG = Cartridge(
    rom="pong",
    title="Atari Pong",
    guide="You are the green paddle. Each return scores 1, and each ball past the computer 5. "
    "A miss costs a life. The paddle's tips give the sharpest angles.",
    rows=slice(28, 200),
    ball=lambda ram: (ram[49] - 48, ram[54] - 12) if ram[54] else None,
    paddle=lambda ram: ram[51] - 5,
    axis=0,
    pause_line=70,
    paddle_line=138,
    travel=(42, 186),
    knob=(104, 5.72),
    serve=_pong_serve,
    points_for_return=1,
    points_for_reward=5,
)


def _breakout_serve(ale: Ale, dice: Dice) -> None:
    """Its place. Varying the wall is no use: the cartridge rebuilds it at the first return."""
    ale.setRAM(99, dice.randint(70, 190))
    ale.setRAM(101, dice.randint(98, 118))


BREAKOUT = Cartridge(
    rom="breakout",
    title="Atari Breakout",
    guide="Bricks score 1, 4 or 7, the higher the more, and a miss costs a life. "
    "The ball speeds up, and the paddle shrinks once you break through.",
    rows=slice(26, 196),
    ball=lambda ram: (ram[99] - 48, ram[101] + 11) if ram[101] else None,
    paddle=lambda ram: ram[72] - 39,
    axis=1,
    pause_line=116,
    paddle_line=186,
    travel=(16, 144),
    knob=(107, -5.65),
    serve=_breakout_serve,
)

CARTRIDGES = (PONG, BREAKOUT)
