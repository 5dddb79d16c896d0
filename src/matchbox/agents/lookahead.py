"""Minimax with no opponent: a beam search over a solo game's taps.

It looks ahead on a copy whose luck is drawn afresh, so it cannot see the future.
"""

import math
import time
from collections import Counter
from dataclasses import replace
from random import Random
from typing import NamedTuple

from matchbox.agents.base import Decision
from matchbox.agents.prospects import Prospects, prospects_for
from matchbox.agents.roster import Foresight
from matchbox.games.arcade.contest import Contest
from matchbox.games.arcade.machine import Machine
from matchbox.games.base import Move, State

_DISCOUNT = 0.95
"""For each tap. Otherwise a point that can be had later is put off for ever."""
_DEEPEST = 8


class _Line(NamedTuple):
    worth: float
    earned: float
    moves: tuple[Move, ...]
    machine: Machine
    ended: bool


class Lookahead:
    def __init__(self, foresight: Foresight) -> None:
        self._foresight = foresight

    def choose(self, state: State, seat: int, rng: Random) -> Decision:
        assert isinstance(state, Contest)
        level = self._foresight
        if rng.random() < level.lapses:
            machine = state.machine(seat).reseeded(rng.getrandbits(62))
            decision = Decision(rng.choice([move for move, _ in machine.branches()]))
        else:
            decision = _search(state, seat, rng, level.taps, level.width, level.effort)
        if rng.random() < level.slips:
            return Decision(rng.choice(state.cabinet.slips(decision.move)), nodes=decision.nodes)
        return decision


class TimedLookahead:
    """Searches again, deeper and wider, until its time is up. A pass cut short is dropped."""

    def __init__(self, move_time: float) -> None:
        self._move_time = move_time

    def choose(self, state: State, seat: int, rng: Random) -> Decision:
        assert isinstance(state, Contest)
        deadline = time.perf_counter() + self._move_time
        best = _search(state, seat, rng, 1, 1)
        nodes = best.nodes
        for taps in range(2, _DEEPEST + 1):
            try:
                best = _search(state, seat, rng, taps, round(1.6**taps), deadline=deadline)
            except TimeoutError:
                break
            nodes += best.nodes
        return replace(best, nodes=nodes)


def _search(
    state: Contest,
    seat: int,
    rng: Random,
    taps: int,
    width: int,
    effort: float = math.inf,
    deadline: float = math.inf,
) -> Decision:
    """No further tap is begun once `effort` is spent. Raises `TimeoutError` at `deadline`."""
    game = prospects_for(state.cabinet.name)
    root = state.machine(seat).reseeded(rng.getrandbits(62))
    beam, nodes = [_Line(0, 0, (), root, ended=False)], 0
    for depth in range(min(taps, state.taps_left(seat) or taps)):
        weight = _DISCOUNT**depth
        lines = [_coasted(game, line, weight) for line in beam if line.ended]
        for line in (line for line in beam if not line.ended):
            for move, machine in line.machine.branches():
                if time.perf_counter() > deadline:
                    raise TimeoutError
                lines.append(_extended(game, line, move, machine, weight))
                nodes += 1
        rng.shuffle(lines)
        lines.sort(key=lambda line: -line.worth)
        beam = _varied(lines, width)
        if nodes * game.tap_effort >= effort:
            break
    best = beam[0]
    return Decision(best.moves[0], round(100 * best.worth), best.moves, len(best.moves), nodes)


def _extended(game: Prospects, line: _Line, move: Move, machine: Machine, weight: float) -> _Line:
    scored = machine.score - line.machine.score
    cost = game.life * (line.machine.lives - machine.lives) + game.risk(machine)
    earned = line.earned + weight * (scored - cost)
    hope = 0 if machine.over else game.hope(machine) * weight * _DISCOUNT
    ended = machine.over or (scored > 0 and game.pace is not None)
    return _Line(earned + hope, earned, (*line.moves, move), machine, ended)


def _coasted(game: Prospects, line: _Line, weight: float) -> _Line:
    pace = 0 if line.machine.over else game.pace or 0
    return line._replace(worth=line.worth + weight * pace)


def _varied(lines: list[_Line], width: int) -> list[_Line]:
    """The best lines, with no first tap filling over half the beam, since it may be a trap."""
    beam: list[_Line] = []
    starts: Counter[Move] = Counter()
    for line in lines:
        starts[line.moves[0]] += 1
        if starts[line.moves[0]] <= (width + 1) // 2 and len(beam) < width:
            beam.append(line)
    return beam
