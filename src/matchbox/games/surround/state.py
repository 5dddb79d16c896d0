"""A Surround game: two trails, and the choices that are waiting for each other."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from matchbox.games.base import (
    BadPosition,
    Choice,
    IllegalMove,
    Menu,
    Move,
    Outcome,
    Picture,
    State,
    UnreadableMove,
)
from matchbox.games.dice import Dice, read_seed
from matchbox.games.surround import drawing, rules
from matchbox.games.typed_text import DIRECTIONS, move_text, position_text
from matchbox.games.weighing import on_controller

WAYS = ("left", "up", "down", "right")
_BY_LETTER = {way[0]: way for way in WAYS}
_ARROWS = dict(zip(WAYS, "←↑↓→", strict=True))
_STEPS = dict(zip(WAYS, rules.STEPS, strict=True))
_RECAPPED_TURNS = 4


@dataclass(frozen=True)
class SurroundState(State):
    seed: int
    blocks: frozenset[int]
    trails: tuple[tuple[int, ...], ...]
    chosen: tuple[Move | None, ...] = (None, None)

    @classmethod
    def start(cls, position: str | None = None) -> Self:
        """A seed, then a pair of letters for each turn so far: `12345 rl ud`."""
        seed, turns = read_seed(position_text(position or "0"))
        state = cls(seed, *_arena(seed))
        for turn in turns:
            try:
                for seat, letter in zip((0, 1), turn, strict=True):
                    state = state.play(seat, _BY_LETTER[letter])
            except KeyError, ValueError, IllegalMove:
                raise BadPosition(
                    "After the seed, give each turn as two open ways, Blue's first: 12345 rl ud"
                ) from None
        return state

    @classmethod
    def restore(cls, snapshot: bytes) -> Self:
        seed, blocks, trails, chosen = json.loads(snapshot)
        return cls(seed, frozenset(blocks), tuple(map(tuple, trails)), tuple(chosen))

    def snapshot(self) -> bytes:
        return json.dumps([self.seed, sorted(self.blocks), self.trails, self.chosen]).encode()

    @property
    def position(self) -> str:
        return " ".join([str(self.seed), *(a[0] + b[0] for a, b in self._turns)])

    @property
    def key(self) -> str:
        return f"{self.rows} {sorted(self.heads)}"

    @property
    def heads(self) -> tuple[int, ...]:
        return tuple(trail[-1] for trail in self.trails)

    @cached_property
    def rows(self) -> list[int]:
        border = 1 | 1 << rules.ROWS - 1
        rows = [rules.FULL_ROW, *[border] * rules.SIZE, rules.FULL_ROW]
        for cell in self.blocks.union(*self.trails):
            rules.fill(rows, cell)
        return rows

    @cached_property
    def outcome(self) -> Outcome | None:
        match rules.verdict(self.rows, *self.heads):
            case rules.PLAYING:
                return None
            case rules.DRAWN:
                head_on = len(set(self.heads)) == 1
                return Outcome(None, "a head-on crash" if head_on else "both running out of room")
            case verdict:
                return Outcome(int(verdict == rules.SECOND_WINS), "being the last with room")

    @property
    def due(self) -> tuple[int, ...]:
        return () if self.outcome else tuple(s for s in (0, 1) if self.chosen[s] is None)

    def legal_moves(self, seat: int) -> tuple[Move, ...]:
        found = rules.exits(self.rows, self.heads[seat]) if seat in self.due else 0
        return tuple(way for bit, way in enumerate(WAYS) if found >> bit & 1)

    def play(self, seat: int, move: Move) -> Self:
        self._require_legal(seat, move)
        chosen = tuple(move if each == seat else self.chosen[each] for each in (0, 1))
        if None in chosen:
            return replace(self, chosen=chosen)
        moves = zip(self.trails, filter(None, chosen), strict=True)
        trails = tuple((*trail, trail[-1] + _STEPS[way]) for trail, way in moves)
        return replace(self, trails=trails, chosen=(None, None))

    def seen_by(self, seat: int) -> Self:
        return replace(self, chosen=tuple(self.chosen[s] if s == seat else None for s in (0, 1)))

    def notation(self, move: Move) -> str:
        return _ARROWS[move]

    def read_move(self, seat: int, text: str) -> Move:
        letter = DIRECTIONS.get(move_text(text).lower().strip("!."))
        if letter is None:
            raise UnreadableMove("Type one way: left, up, down or right.")
        self._require_legal(seat, _BY_LETTER[letter])
        return _BY_LETTER[letter]

    def recap(self, notations: Sequence[str]) -> str:
        """From the trails, since `notations` may end with a choice that is still secret."""
        turns = list(enumerate(self._turns, 1))[-_RECAPPED_TURNS:]
        return " ".join(f"{number}. {_ARROWS[a]}{_ARROWS[b]}" for number, (a, b) in turns)

    def menu(self, seat: int, picked: str = "") -> Menu:
        legal = self.legal_moves(seat)
        return Menu("Pick a way", tuple(Choice(_ARROWS[w], w, enabled=w in legal) for w in WAYS))

    def picture(self, seat: int, picked: str = "") -> Picture:
        return drawing.still(self.blocks, self.trails, self._crashed, self.diagram(seat))

    def pictures(self, seat: int, picked: str = "") -> tuple[Picture, ...]:
        moved = [drawing.animation(self.blocks, self.trails, self._crashed)] if self._turns else []
        return (*moved, self.picture(seat))

    def weighed(self, seat: int, values: Mapping[Move, float], played: Move) -> tuple[Picture, ...]:
        keys = on_controller(self.menu(seat), {way: way for way in WAYS}, values, played)
        return self.picture(seat), keys

    def diagram(self, seat: int) -> str:
        return drawing.diagram(self.blocks, self.trails)

    @cached_property
    def _turns(self) -> list[tuple[Move, ...]]:
        ways = {step: way for way, step in _STEPS.items()}
        turns = range(1, len(self.trails[0]))
        return [tuple(ways[trail[n] - trail[n - 1]] for trail in self.trails) for n in turns]

    @property
    def _crashed(self) -> list[int]:
        return [s for s in (0, 1) if self.outcome and self.outcome.winner != s]

    def _require_legal(self, seat: int, move: Move) -> None:
        if seat not in self.due:
            raise IllegalMove("It is not your move.")
        if move not in self.legal_moves(seat):
            raise IllegalMove(f"That way is blocked. Go {' or '.join(self.legal_moves(seat))}.")


def _arena(seed: int) -> tuple[frozenset[int], tuple[tuple[int, ...], ...]]:
    """The same after half a turn about its centre, so it favours neither side.

    No two blocks touch, even at a corner, so none can wall anything off.
    """
    dice = Dice(seed)
    opposite = (rules.SIZE + 1) * (rules.STRIDE + 1)
    start = dice.randint(2, rules.SIZE) * rules.STRIDE + dice.randint(2, 4)
    taken = {start, opposite - start}
    for _ in range(dice.randint(6, 12)):
        cell = dice.randint(1, rules.SIZE + 1) * rules.STRIDE + dice.randint(1, rules.SIZE + 1)
        around = {cell + row * rules.STRIDE + column for row in (-1, 0, 1) for column in (-1, 0, 1)}
        if not around & {*taken, opposite - cell}:
            taken |= {cell, opposite - cell}
    return frozenset(taken - {start, opposite - start}), ((start,), (opposite - start,))
