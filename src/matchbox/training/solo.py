"""Solo games as transitions: fresh runs, and stored ones."""

from collections.abc import Iterator, Sequence
from random import Random

from matchbox.agents.learners.sense import Sight, SoloSense, Views
from matchbox.games.arcade.contest import STOP, Contest
from matchbox.games.arcade.machine import CONTEST_TAPS, Cabinet
from matchbox.games.base import IllegalMove, Move
from matchbox.training.recipes import Recipe
from matchbox.training.transitions import NO_LANE, Transition


class _Run:
    def __init__(
        self, cabinet: Cabinet, sense: SoloSense, recipe: Recipe, seed: int, lane: int = NO_LANE
    ) -> None:
        self._sense, self._recipe, self._lane = sense, recipe, lane
        self._machine = cabinet.boot(seed)
        self._taps_left = float("inf") if cabinet.classic else CONTEST_TAPS
        self._unbroken = False
        self.view: Views = sense.look(self._machine)
        self.over = False

    def play(self, output: int, greedy: bool) -> Transition:
        """A lost life or point ends the return. Running out of steps or taps does not."""
        machine, sense, before = self._machine, self._sense, self.view
        score, lives, most = machine.score, machine.lives, self._recipe.largest_reward
        machine.press(sense.moves[output])
        reward = min(machine.score - score, most)
        died = machine.lives < lives and sense.mortal
        lost, reward = died or reward < 0, reward - died * self._recipe.penalty
        reward -= machine.idle * self._recipe.idling
        follows, self._unbroken = greedy and self._unbroken, not lost
        self._taps_left -= 1
        self.view, self.over = sense.look(machine), machine.over or not self._taps_left
        discount = 0 if lost else self._recipe.discount
        return Transition(before, output, reward, discount, self.view, self._lane, follows)


class SoloArena:
    def __init__(self, cabinet: Cabinet, sense: SoloSense, recipe: Recipe, rng: Random) -> None:
        self._terms, self._rng = (cabinet, sense, recipe), rng
        self._runs = [self._start(lane) for lane in range(recipe.environments)]

    def sight(self) -> Sight:
        return Sight.of([run.view for run in self._runs])

    def step(self, options: Sequence[int], greedy: Sequence[bool]) -> list[Transition]:
        transitions = list(map(_Run.play, self._runs, options, greedy, strict=True))
        self._runs = [self._start(n) if run.over else run for n, run in enumerate(self._runs)]
        return transitions

    def _start(self, lane: int) -> _Run:
        return _Run(*self._terms, self._rng.getrandbits(59), lane)


def replay_runs(
    start: Contest, actions: Sequence[tuple[int, Move]], sense: SoloSense, recipe: Recipe
) -> Iterator[Transition]:
    """Quitting is no transition, so the last real tap keeps its hopes."""
    for seat in range(len(start.runs)):
        run = _Run(start.cabinet, sense, recipe, start.seed)
        for mover, move in actions:
            if mover == seat and move != STOP:
                if run.over:
                    raise IllegalMove("The run was already over.")
                yield run.play(sense.moves.index(move), greedy=False)
