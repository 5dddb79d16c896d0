"""What each MinAtar game adds to the package's rules: its controls, openings and figures."""

import importlib.util
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from matchbox.games.canvas import Canvas, Ink
from matchbox.games.dice import Dice

type Env = Any
"""One of the package's environments."""

SIZE = 10
HOLDS = (1, 2, 4, 8)
ACTIONS = {"w": 0, "l": 1, "u": 2, "r": 3, "d": 4, "f": 5}


class Stop(NamedTuple):
    """A cell that something will enter, and after how many steps."""

    x: int
    y: int
    step: int


class Thing(NamedTuple):
    name: str
    x: int
    y: int
    ink: Ink = Ink.WHITE
    """For its forecast, and for the parts of its sprite that can be painted."""
    faces_left: bool = False
    path: tuple[Stop, ...] = ()
    sprite: str = ""
    """By default, the one with its name."""


def _step(env: Env, action: int) -> tuple[int, bool]:
    reward, dead = env.act(action)
    return int(reward), dead


@dataclass(frozen=True)
class Title:
    name: str
    module: str
    actions: str
    """Letters of `ACTIONS`, in the controller's order."""
    open: Callable[[Env, Dice], None]
    """Vary a contest's opening."""
    revive: Callable[[Env, Dice], None]
    """Make it safe to go on after a lost life."""
    things: Callable[[Env], Iterator[Thing]]
    """The player comes last."""
    backdrop: Callable[[Env, Canvas], None] = lambda env, canvas: None
    gauges: Callable[[Env], str] = lambda env: ""
    contest_step: Callable[[Env, int], tuple[int, bool]] = _step
    """The reward, and whether a life was lost."""


def track(
    x: int, y: int, dx: int, dy: int, first: int, period: int, most: int = 3
) -> tuple[Stop, ...]:
    """The next cell, and those after it that are reached within the longest hold."""
    steps = [first, *range(first + period, HOLDS[-1] + 1, period)][:most]
    return tuple(Stop(x + dx * n, y + dy * n, step) for n, step in enumerate(steps, 1))


def idle(env: Env, steps: int) -> None:
    for _ in range(steps):
        env.act(ACTIONS["w"])


@cache
def environment(module: str) -> Any:
    """The package's class, loaded by path: importing `minatar` costs seconds of plotting code."""
    package = importlib.util.find_spec("minatar")
    assert package and package.origin
    path = Path(package.origin).parent / "environments" / f"{module}.py"
    spec = importlib.util.spec_from_file_location(f"minatar.environments.{module}", path)
    assert spec and spec.loader
    loaded = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(loaded)
    return loaded.Env


def copy_env(env: Env) -> Env:
    """Its fields are numbers, arrays and lists of small lists. `deepcopy` is 30 times slower."""
    twin = object.__new__(type(env))
    fields = twin.__dict__ = vars(env).copy()
    for name in _mutable_fields(env.__class__):
        value = fields[name]
        fields[name] = [x and x[:] for x in value] if type(value) is list else value.copy()
    return twin


CONSTANT_FIELDS = ("channels", "action_map", "random")


@cache
def _mutable_fields(kind: type) -> list[str]:
    fields = vars(kind()).items()
    return [k for k, v in fields if k not in CONSTANT_FIELDS and not isinstance(v, int)]
