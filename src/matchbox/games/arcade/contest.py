"""Solo runs on one seed, one for each seat. The higher score wins."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, Self

from matchbox.games.arcade import reel
from matchbox.games.arcade.machine import CONTEST_LIVES, CONTEST_TAPS, Cabinet, Machine, Shot
from matchbox.games.base import (
    BadPosition,
    Game,
    IllegalMove,
    Menu,
    Move,
    Outcome,
    Picture,
    State,
    Style,
    UnreadableMove,
)
from matchbox.games.dice import deal_seed, read_seed
from matchbox.games.records import json_record
from matchbox.games.typed_text import move_text, position_text
from matchbox.games.weighing import on_controller

STOP: Move = "stop"
"""Ends a run with the score that it has. It is never offered, and needs no emulator."""
SOLO, CLASSIC = "solo", "classic"
"""Words after the seed, for one run under contest rules or under classic rules."""
LONGEST_SEQUENCE = 8
_NO_SUCH_CONTROL = "That is not one of this game's controls."


@dataclass(frozen=True)
class Run:
    """The facts are apart from the machine, so that reading them needs no emulator."""

    score: int = 0
    lives: int = CONTEST_LIVES
    steps: int = 0
    taps: int = 0
    over: bool = False
    machine: Machine | dict[str, Any] | None = field(default=None, compare=False)
    """Live, saved, or not yet switched on."""


@dataclass(frozen=True)
class Contest(State):
    """Only `play`, `machine` and the pictures emulate."""

    cabinet: Cabinet
    seed: int
    runs: tuple[Run, ...]

    @classmethod
    def start(cls, cabinets: Callable[[bool], Cabinet], position: str | None) -> Self:
        seed, words = read_seed(position_text(position or "0"))
        if words not in ([], [SOLO], [CLASSIC]):
            raise BadPosition("Give only the seed, such as 12345.")
        return cls(cabinets(CLASSIC in words), seed, (Run(),) * (1 if words else 2))

    @classmethod
    def restore(cls, cabinets: Callable[[bool], Cabinet], snapshot: bytes) -> Self:
        classic, seed, runs = json.loads(snapshot)
        return cls(cabinets(classic), seed, tuple(Run(**run) for run in runs))

    def snapshot(self) -> bytes:
        runs = [vars(run) for run in self.runs]
        return json.dumps([self.cabinet.classic, self.seed, runs], default=_saved).encode()

    @property
    def position(self) -> str:
        if len(self.runs) > 1:
            return str(self.seed)
        return solo_position(self.seed, self.cabinet.classic)

    @property
    def key(self) -> str:
        return str(self.seed)

    @property
    def due(self) -> tuple[int, ...]:
        return tuple(seat for seat, run in enumerate(self.runs) if not run.over)

    @cached_property
    def outcome(self) -> Outcome | None:
        if self.due:
            return None
        if len(self.runs) == 1:
            return Outcome(None, f"a score of {self.runs[0].score}")
        first, second = ((run.score, -run.steps) for run in self.runs)
        if first == second:
            return Outcome(None, "equal scores in equal steps")
        high, low = sorted((run.score for run in self.runs), reverse=True)
        if not high:  # Or giving up at once would beat anyone who tried and failed.
            return Outcome(None, "neither side scoring")
        reason = f"{high} to {low}" if high > low else f"reaching {high} in fewer steps"
        return Outcome(int(second > first), reason)

    def taps_left(self, seat: int) -> int | None:
        return None if self.cabinet.classic else CONTEST_TAPS - self.runs[seat].taps

    def legal_moves(self, seat: int) -> tuple[Move, ...]:
        return tuple(self.cabinet.labels) if seat in self.due else ()

    def machine(self, seat: int) -> Machine:
        """A copy, which is the caller's to change."""
        held = self.runs[seat].machine
        if held is None:
            return self.cabinet.boot(self.seed)
        return held.copy() if isinstance(held, Machine) else self.cabinet.load(held)

    def play(self, seat: int, move: Move, film: list[Shot] | None = None) -> Self:
        if seat not in self.due:
            raise IllegalMove("Your run is over.")
        if move == STOP:
            return self.with_run(seat, replace(self.runs[seat], over=True))
        if move not in self.cabinet.labels:
            raise IllegalMove(_NO_SUCH_CONTROL)
        machine = self.machine(seat)
        machine.press(move, film)
        over, taps = machine.over or self.taps_left(seat) == 1, self.runs[seat].taps + 1
        return self.with_run(
            seat, Run(machine.score, machine.lives, machine.steps, taps, over, machine)
        )

    def with_run(self, seat: int, run: Run) -> Self:
        return replace(self, runs=(*self.runs[:seat], run, *self.runs[seat + 1 :]))

    def notation(self, move: Move) -> str:
        return self.cabinet.labels.get(move, move)

    def read_move(self, seat: int, text: str) -> Move:
        move, *more = self.read_moves(seat, text)
        if more:
            raise UnreadableMove("Type one tap at a time.")
        return move

    def read_moves(self, seat: int, text: str) -> tuple[Move, ...]:
        moves = tuple(self.cabinet.read_moves(move_text(text).lower()))
        self.require_taps(seat, len(moves))
        return moves

    def require_taps(self, seat: int, count: int) -> None:
        left = self.taps_left(seat)
        if count > LONGEST_SEQUENCE:
            raise IllegalMove(f"Type at most {LONGEST_SEQUENCE} taps at once. None was played.")
        if left is not None and count > left:
            raise IllegalMove(f"That is {count} taps, and you have {left} left. None was played.")

    def recap(self, notations: Sequence[str]) -> str:
        return " ".join(notations)

    def menu(self, seat: int, picked: str = "") -> Menu:
        return self.cabinet.menu()

    def picture(self, seat: int, picked: str = "") -> Picture:
        return reel.still(self.cabinet, self.machine(seat), seat, self.taps_left(seat))

    def weighed(self, seat: int, values: Mapping[Move, float], played: Move) -> tuple[Picture, ...]:
        names = {move: self.cabinet.spell(move) for move in self.cabinet.labels}
        return self.picture(seat), on_controller(self.menu(seat), names, values, played)

    def diagram(self, seat: int) -> str:
        machine = self.machine(seat)
        return f"{machine.diagram()}\n{reel.status(machine, self.taps_left(seat))}"

    def perform(
        self, seat: int, moves: Sequence[Move], film: list[Shot] | None = None
    ) -> tuple[Self, int]:
        """Play a sequence, and say how many of its taps were used.

        A lost life ends it early, since the rest was planned for a screen that has gone.
        """
        self.require_taps(seat, len(moves))
        if not set(moves) <= set(self.cabinet.labels):
            raise IllegalMove(_NO_SUCH_CONTROL)
        state, used = self, 0
        for move in moves:
            state, used = state.play(seat, move, film), used + 1
            if state.runs[seat].over or state.runs[seat].lives < self.runs[seat].lives:
                break
        return state, used

    def rerun(self, moves: Sequence[tuple[int, Move]]) -> Picture:
        """From the start, every run side by side."""
        state = replace(self, runs=(Run(),) * len(self.runs))
        films = [[state.machine(seat).shot()] for seat in range(len(self.runs))]
        for seat, move in moves:
            state = state.play(seat, move, films[seat])
        return reel.replay(self.cabinet, films)


def solo_position(seed: int | str | None, classic: bool = False) -> str:
    """What `Game.start` takes for one run, with no rival."""
    return f"{seed or 0} {CLASSIC if classic else SOLO}"


def cabinet_of(game: Game, classic: bool) -> Cabinet:
    start = game.start(solo_position(0, classic))
    assert isinstance(start, Contest)
    return start.cabinet


def _saved(value: Any) -> Any:
    return value.save() if isinstance(value, Machine) else value.tolist()


def solo_game(
    cabinets: Callable[[bool], Cabinet],
    title: str,
    guide: str,
    move_examples: str,
    extra: tuple[str, str] | None = None,
) -> Game:
    """`cabinets` gives the game under classic rules for True, and contest rules for False."""
    return Game(
        name=cabinets(False).name,
        title=title,
        seats=("blue", "orange"),
        marks=("🔵", "🟠"),
        rules_version=1,
        start=partial(Contest.start, cabinets),
        restore=partial(Contest.restore, cabinets),
        export=json_record,
        export_suffix="jsonl",
        move_examples=move_examples,
        guide=guide,
        style=Style.CONTEST,
        deal=deal_seed,
        extra=extra,
    )
