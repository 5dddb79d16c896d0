"""A MinAtar game under contest or classic rules."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any, Self

import numpy as np

from matchbox.games.arcade.machine import CONTEST_LIVES, Cabinet, Machine, Shot
from matchbox.games.arcade.minatar import drawing
from matchbox.games.arcade.minatar.title import (
    ACTIONS,
    CONSTANT_FIELDS,
    HOLDS,
    Env,
    Title,
    copy_env,
    environment,
)
from matchbox.games.base import Choice, IllegalMove, Menu, Move, UnreadableMove
from matchbox.games.canvas import PALETTE, Canvas
from matchbox.games.dice import Dice
from matchbox.games.typed_text import DIRECTIONS

CONTEST_STEPS = 480
CLASSIC_STEPS = 10_000
"""The published games have no limit, but a lookahead may never lose."""
STICKINESS = 0.1

_OPENING, _REVIVAL = -1, -2
"""Moments for the dice that no step has."""
_CRASH_FRAMES = 4
_SYMBOLS = {"l": "←", "r": "→", "u": "↑", "d": "↓", "f": "🔥", "w": "⏸"}
_WORDS = DIRECTIONS | {"fire": "f", "shoot": "f", "🔥": "f", "wait": "w", "stay": "w", "⏸": "w"}
_WORDS |= {"f": "f", "w": "w"}
_NAMES = {letter: word for word, letter in reversed(_WORDS.items())}
_ITEM = re.compile(rf"({'|'.join(sorted(_WORDS, key=len, reverse=True))}) ?[x×*]? ?(\d*)[ ,;.+]*")


class MinatarMachine(Machine):
    """A move is an action's letter and the steps that it is held for, such as `l4`."""

    def __init__(self, title: Title, classic: bool, env: Env, seed: int) -> None:
        super().__init__(seed, 1 if classic else CONTEST_LIVES)
        self.title, self.classic, self.env = title, classic, env
        self.last_action = ACTIONS["w"]

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        twin.__dict__ = vars(self) | {"env": copy_env(self.env)}
        return twin

    def press(self, move: Move, film: list[Shot] | None = None) -> None:
        for _ in range(int(move[1:])):
            if not self._step(ACTIONS[move[0]], film):
                break

    def branches(self) -> Iterator[tuple[Move, Self]]:
        """Each hold carries on from the one before. In classic rules, holds save depth."""
        for letter in self.title.actions:
            twin = self.copy()
            for step in range(1, HOLDS[-1] + 1):
                going = twin._step(ACTIONS[letter])
                if step in HOLDS or not going:
                    hold = 1 if self.classic else next(hold for hold in HOLDS if hold >= step)
                    yield f"{letter}{hold}", twin.copy()
                if not going:
                    break

    def _step(self, action: int, film: list[Shot] | None = None) -> bool:
        """Whether a hold may go on."""
        dice = self.env.random = Dice(self.seed, self.steps)
        if self.classic:
            self.last_action = self.last_action if dice.rand() < STICKINESS else action
            reward, dead = self.env.act(self.last_action)
        else:
            reward, dead = self.title.contest_step(self.env, action)
        self.score += int(reward)
        self.steps += 1
        self.lives -= dead
        limit = CLASSIC_STEPS if self.classic else CONTEST_STEPS
        self.over = not self.lives or self.steps >= limit
        if film is not None:
            screen = drawing.screen(self.title, self.env, crashed=dead and not self.classic)
            film += [Shot(screen, self.score, self.lives)] * (_CRASH_FRAMES if dead else 1)
        if dead and not self.over:
            self.env.terminal = False
            self.title.revive(self.env, Dice(self.seed, _REVIVAL - self.lives))
            if film is not None:
                film.append(self.shot())
        return not (dead or self.over)

    def screen(self) -> Canvas:
        return drawing.screen(self.title, self.env, crashed=not (self.lives or self.classic))

    def still(self) -> tuple[Canvas, str]:
        marked = drawing.still(self.title, self.env, self.screen(), forecast=not self.over)
        return marked, drawing.describe(self.title, self.env)

    def diagram(self) -> str:
        return drawing.diagram(self.title, self.env)

    def save(self) -> dict[str, Any]:
        env = {k: v for k, v in vars(self.env).items() if k not in CONSTANT_FIELDS}
        return {k: v for k, v in vars(self).items() if k != "title"} | {"env": env}


class MinatarCabinet(Cabinet):
    animation_scale = replay_scale = 2
    frame_ms = 160

    def __init__(self, title: Title, classic: bool) -> None:
        self.title, self.holds = title, HOLDS[:1] if classic else HOLDS
        labels = {f"{a}{n}": f"{_SYMBOLS[a]}{n}" for a in title.actions for n in self.holds}
        super().__init__(title.name, classic, labels)

    @property
    def palette(self) -> bytes:
        return PALETTE

    def boot(self, seed: int) -> Machine:
        env = copy_env(_blank(self.title.module))
        env.random = Dice(seed, _OPENING)
        env.reset()
        if not self.classic:
            self.title.open(env, env.random)
        return MinatarMachine(self.title, self.classic, env, seed)

    def load(self, saved: dict[str, Any]) -> Machine:
        env = copy_env(_blank(self.title.module))
        for name, value in saved["env"].items():
            is_grid = isinstance(getattr(env, name), np.ndarray)
            setattr(env, name, np.array(value) if is_grid else value)
        machine = MinatarMachine(self.title, self.classic, env, saved["seed"])
        vars(machine).update(saved, env=copy_env(env))
        return machine

    def menu(self) -> Menu:
        """A row for each action. Five rows is the most, so a sixth goes down the side."""
        rows = [[f"{action}{hold}" for hold in self.holds] for action in self.title.actions]
        for row, move in zip(rows, rows.pop() if len(rows) > 5 else (), strict=False):
            row.append(move)
        choices = tuple(Choice(self.labels[move], move) for row in rows for move in row)
        return Menu("Numbers are steps held.", choices, tuple(map(len, rows)))

    def read_moves(self, text: str) -> list[Move]:
        items = _ITEM.findall(text)
        if not items or _ITEM.sub("", text):
            example = " ".join(f"{a}{n}" for a, n in zip(self.title.actions, (4, 2), strict=False))
            raise UnreadableMove(
                f"Type taps like `{example}`: {self._controls()}. None was played."
            )
        moves = [f"{_WORDS[word]}{hold or 1}" for word, hold in items]
        if not all(move in self.labels for move in moves):
            raise IllegalMove(f"The controls are {self._controls()}. None was played.")
        return moves

    def spell(self, move: Move) -> str:
        return f"{_NAMES[move[0]]} {move[1:]}"

    def slips(self, move: Move) -> list[Move]:
        place = self.holds.index(int(move[1:]))
        near = self.holds[max(place - 1, 0) : place + 2]
        others = [f"{move[0]}{hold}" for hold in near if f"{move[0]}{hold}" != move]
        return others or ["w1"]

    def _controls(self) -> str:
        actions = ", ".join(f"{letter} ({_NAMES[letter]})" for letter in self.title.actions)
        return f"{actions}, each held for {', '.join(map(str, self.holds))} steps"


@cache
def _blank(module: str) -> Env:
    return environment(module)()
