"""An Atari 2600 game under contest or classic rules."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, Self

import numpy as np

from matchbox.games.arcade.atari import drawing
from matchbox.games.arcade.atari.cartridges import SLOTS, Ale, Cartridge, Point
from matchbox.games.arcade.atari.emulator import (
    FIRE,
    LEFT,
    NOOP,
    RIGHT,
    emulator,
    state_from_text,
    state_to_text,
)
from matchbox.games.arcade.machine import CONTEST_LIVES, Cabinet, Machine, Shot
from matchbox.games.base import Choice, IllegalMove, Menu, Move, UnreadableMove
from matchbox.games.canvas import Canvas, Pixels
from matchbox.games.dice import Dice

CONTEST_FRAMES = 30_000
CLASSIC_FRAMES = 108_000
FRAME_SKIP = 4
STICKINESS = 0.25
GLIMPSES = 4
"""The pictures that a network is shown at once, so that it can see motion."""

_CLASSIC_ACTIONS = {"wait": NOOP, "fire": FIRE, "right": RIGHT, "left": LEFT}
_CLASSIC_HOLD = 2
_FILMED_EVERY = 5
_TRAIL_FRAMES = 8
"""A pause waits for this many frames of straight flight, so that the still's arrow is true."""
_SLOTS_WEIGHED = 3
_OPENING = -1


class AtariMachine(Machine):
    """`steps` counts frames."""

    def __init__(self, cartridge: Cartridge, seed: int, lives: int) -> None:
        super().__init__(seed, lives)
        self.cartridge = cartridge
        self.state = emulator(cartridge.rom).power_on
        self.trail: Sequence[Point] = ()

    @property
    def idle(self) -> bool:
        return not self.trail

    def restored(self) -> Ale:
        ale = emulator(self.cartridge.rom).ale
        ale.restoreState(self.state)
        return ale

    def screen(self) -> Canvas:
        """Restoring a state does not restore its screen, so this is the frame after."""
        ale = self.restored()
        ale.act(NOOP)
        return drawing.screen(self.cartridge, ale)

    def save(self) -> dict[str, Any]:
        fields = {name: value for name, value in vars(self).items() if name != "cartridge"}
        return fields | {"state": state_to_text(self.state)}

    def _record(self, ale: Ale, film: list[Shot] | None) -> None:
        if film is not None:
            film.append(Shot(drawing.screen(self.cartridge, ale), self.score, self.lives))


class ClassicMachine(AtariMachine):
    def __init__(self, cartridge: Cartridge, seed: int) -> None:
        super().__init__(cartridge, seed, 1)
        self.lives = max(self.restored().lives(), 1)
        self.last_action = NOOP
        self.paddles = (0, 0)
        self.recent: Sequence[Pixels] = ()

    def press(self, move: Move, film: list[Shot] | None = None) -> None:
        ale, dice = self.restored(), Dice(self.seed, self.steps)
        for _ in range(FRAME_SKIP):
            if dice.rand() >= STICKINESS:
                self.last_action = _CLASSIC_ACTIONS[move]
            self.score += ale.act(self.last_action)
        self.steps += FRAME_SKIP
        self.over = ale.game_over() or self.steps >= CLASSIC_FRAMES
        self.lives = 0 if ale.game_over() else max(ale.lives(), 1)
        self.state = ale.cloneState()
        self._remember(ale)
        self._record(ale, film)

    def glimpse(self) -> Pixels:
        """The last few screens, the earliest first."""
        if not self.recent:
            twin = self.copy()
            twin.press("wait")
            return twin.glimpse()
        frames = [*[self.recent[0]] * GLIMPSES, *self.recent][-GLIMPSES:]
        return np.stack(frames, axis=-1).astype(np.uint8, copy=False)

    def _remember(self, ale: Ale) -> None:
        ram = bytes(ale.getRAM())
        ball = self.cartridge.ball(ram)
        self.trail = (*self.trail[-1:], ball) if ball else ()
        self.paddles = (self.paddles[-1], self.cartridge.paddle(ram))
        self.recent = (*self.recent[1 - GLIMPSES :], drawing.glimpse(ale))

    def branches(self) -> Iterator[tuple[Move, Self]]:
        for move in _CLASSIC_ACTIONS:
            twin = self.copy()
            for _ in range(_CLASSIC_HOLD):
                twin.press(move)
            yield move, twin

    def still(self) -> tuple[Canvas, str]:
        ram = bytes(self.restored().getRAM())
        words = f"Ball at {self.cartridge.ball(ram)}, paddle at {self.cartridge.paddle(ram)}."
        return self.screen().enlarged(drawing.SCALE), words


class ContestMachine(AtariMachine):
    """A move is the slot that the paddle goes to. Play then runs until the ball comes back."""

    def __init__(self, cartridge: Cartridge, seed: int) -> None:
        super().__init__(cartridge, seed, CONTEST_LIVES)
        self.notches = 0.0
        self.serves = 0

    def open(self) -> None:
        """Play by itself, with the paddle in the middle, up to the first pause."""
        ale, dice = self.restored(), Dice(self.seed, _OPENING)
        self._turn_knob(ale, (SLOTS + 1) // 2)
        for _ in range(dice.randint(8)):
            ale.act(NOOP)
        self._rally(ale, None)
        self.score = self.steps = 0

    def press(self, move: Move, film: list[Shot] | None = None) -> None:
        ale = self.restored()
        self._turn_knob(ale, int(move))
        self._rally(ale, film)

    def branches(self) -> Iterator[tuple[Move, Self]]:
        """A rally is dear, so only the slots nearest to where the ball arrives are played out."""
        cartridge, ale = self.cartridge, self.restored()
        ball = self.trail[-1]
        while ball[cartridge.axis] < cartridge.paddle_line - 2:
            ale.act(NOOP)
            ahead = cartridge.ball(bytes(ale.getRAM()))
            if ahead is None or ahead[cartridge.axis] < ball[cartridge.axis]:
                break
            ball = ahead
        arrival = ball[1 - cartridge.axis]
        slots = sorted(range(1, SLOTS + 1), key=lambda n: abs(cartridge.slot_centre(n) - arrival))
        for slot in slots[:_SLOTS_WEIGHED]:
            twin = self.copy()
            twin.press(str(slot))
            yield str(slot), twin

    def still(self) -> tuple[Canvas, str]:
        return drawing.still(self.cartridge, self.screen(), () if self.over else self.trail)

    def glimpse(self) -> Pixels:
        """The screen, and the ball's trail as a member's still marks it."""
        ale, trail = self.restored(), self.trail or ((0, 0),)
        ale.act(NOOP)
        marks = (drawing.spot(trail[at]) for at in (0, len(trail) // 2, -1))
        return np.stack([drawing.glimpse(ale), *marks], axis=-1)

    def _turn_knob(self, ale: Ale, slot: int) -> None:
        """The console's paddles are knobs, and one strong push turns one any distance."""
        centre, pixels_a_notch = self.cartridge.knob
        wanted = round((self.cartridge.slot_centre(slot) - centre) / pixels_a_notch * 8) / 8
        ale.act(LEFT if wanted > self.notches else RIGHT, abs(wanted - self.notches))
        self.notches = wanted
        self.steps += 1

    def _rally(self, ale: Ale, film: list[Shot] | None) -> None:
        cartridge, axis = self.cartridge, self.cartridge.axis
        trail = deque(self.trail[-1:], _TRAIL_FRAMES + 1)
        answering = bool(trail)  # This is still the ball that the tap was for.
        balls = ale.lives()
        while not self.over:
            reward = ale.act(NOOP if trail else FIRE)
            self.steps += 1
            self.score += max(reward, 0) * cartridge.points_for_reward
            self.lives -= reward < 0 or ale.lives() < balls
            self.over = not self.lives or ale.game_over() or self.steps >= CONTEST_FRAMES
            balls, ball = ale.lives(), cartridge.ball(bytes(ale.getRAM()))
            if self.steps % _FILMED_EVERY == 0:
                self._record(ale, film)
            if ball is None:
                answering = False
                trail.clear()
                continue
            if not trail:
                self.serves += 1
                cartridge.serve(ale, Dice(self.seed, _OPENING - self.serves))
                ball = cartridge.ball(bytes(ale.getRAM())) or ball
            elif answering and ball[axis] < trail[-1][axis]:
                answering = False
                self.score += cartridge.points_for_return
            trail.append(ball)
            if not answering and ball[axis] >= cartridge.pause_line and _is_incoming(trail, axis):
                break
        self._record(ale, film)
        self.trail, self.state = tuple(trail), ale.cloneState()


def _is_incoming(trail: Sequence[Point], axis: int) -> bool:
    if len(trail) <= _TRAIL_FRAMES or trail[-1][axis] <= trail[0][axis]:
        return False
    nearer = [b[axis] - a[axis] for a, b in pairwise(trail)]
    sideways = [b[1 - axis] - a[1 - axis] for a, b in pairwise(trail)]
    return min(nearer) >= 0 and min(sideways) * max(sideways) >= 0


class AtariCabinet(Cabinet):
    animation_scale, replay_scale = 2, 1
    frame_ms = 60

    def __init__(self, cartridge: Cartridge, classic: bool) -> None:
        moves = _CLASSIC_ACTIONS if classic else map(str, range(1, SLOTS + 1))
        super().__init__(f"atari-{cartridge.rom}", classic, {move: move for move in moves})
        self.cartridge = cartridge

    @property
    def palette(self) -> bytes:
        return emulator(self.cartridge.rom).palette

    def boot(self, seed: int) -> Machine:
        if self.classic:
            return ClassicMachine(self.cartridge, seed)
        machine = ContestMachine(self.cartridge, seed)
        machine.open()
        return machine

    def load(self, saved: dict[str, Any]) -> Machine:
        machine = (ClassicMachine if self.classic else ContestMachine)(self.cartridge, 0)
        vars(machine).update(saved, state=state_from_text(saved["state"]))
        return machine

    def menu(self) -> Menu:
        choices = tuple(Choice(move, move) for move in self.labels)
        return Menu("Where will the ball arrive?", choices)

    def read_moves(self, text: str) -> list[Move]:
        moves = [word.lstrip("0") for word in re.split(r"[ ,;]+", text.strip(" ,;."))]
        if all(move in self.labels for move in moves):
            return moves
        error = IllegalMove if all(move.isdecimal() for move in moves) else UnreadableMove
        first, *_, last = self.labels
        raise error(f"Type the paddle's position, from {first} to {last}. None was played.")

    def slips(self, move: Move) -> list[Move]:
        if self.classic:
            return ["wait"]
        return [str(slot) for slot in (int(move) - 1, int(move) + 1) if 1 <= slot <= SLOTS]
