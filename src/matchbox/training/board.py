"""Board games as transitions. The opponent is part of the environment.

A transition runs from one of a player's decisions to the next, and both players' are kept. Each
earns a little for being ahead in material, and the last earns the result.
"""

import math
from collections.abc import Iterator, Sequence
from random import Random

from matchbox.agents import create_agent
from matchbox.agents.base import Agent
from matchbox.agents.learners.board import BoardSense
from matchbox.agents.learners.sense import Sight, Views
from matchbox.games.base import Game, IllegalMove, Move, State
from matchbox.training.recipes import Recipe
from matchbox.training.transitions import NO_LANE, Transition

WIN = 1.5
"""More than any lead in material can earn, which is 1."""


class _Sitting:
    """One game, which adds to `log` as it is played."""

    def __init__(
        self,
        start: State,
        sense: BoardSense,
        recipe: Recipe,
        log: list[Transition],
        first_lane: int = NO_LANE,
    ) -> None:
        self.state, self.plies = start, 0
        self._sense, self._recipe, self._log, self._first_lane = sense, recipe, log, first_lane
        self._pending: dict[int, tuple[Views, bool]] = {}
        self._moved: set[int] = set()

    def look(self, seat: int) -> Views:
        self._seat = seat
        self._sketches = sketches = self._sense.sketcher.sketch(self.state, seat)
        discount = self._recipe.discount
        lead = math.tanh(sketches.material / self._recipe.decisive_lead)
        views: Views = sketches.views
        self._settle(seat, (1 - discount) * lead, discount, views)
        return views

    def play(self, option: int, greedy: bool) -> None:
        """One of the options that were last looked at."""
        seat, sketches = self._seat, self._sketches
        self._pending[seat] = sketches.views[option : option + 1], greedy and seat in self._moved
        self._moved.add(seat)
        self.state, self.plies = self.state.play(seat, sketches.move(option)), self.plies + 1
        if outcome := self.state.outcome:
            for each in list(self._pending):
                self._settle(each, WIN * (2 * outcome.points(each) - 1), 0, sketches.views[:1])

    def play_move(self, seat: int, move: Move, greedy: bool) -> None:
        if seat not in self.state.due:
            raise IllegalMove("That side is not to move.")
        for option in range(len(self.look(seat))):
            if self._sketches.move(option) == move:
                return self.play(option, greedy)
        raise IllegalMove("That move is not legal.")

    def _settle(self, seat: int, reward: float, discount: float, after: Views) -> None:
        if seat in self._pending:
            view, follows = self._pending.pop(seat)
            lane = self._first_lane + seat
            self._log.append(Transition(view, 0, reward, discount, after, lane, follows))


class BoardArena:
    def __init__(self, game: Game, sense: BoardSense, recipe: Recipe, rng: Random) -> None:
        self._game, self._sense, self._recipe, self._rng = game, sense, recipe, rng
        self._partners = [create_agent(game, name) for name in recipe.partners]
        self._log: list[Transition] = []
        self._tables = [self._deal(number) for number in range(recipe.environments)]
        self._views = [self._advance(number) for number in range(recipe.environments)]

    def sight(self) -> Sight:
        return Sight.of(self._views)

    def step(self, options: Sequence[int], greedy: Sequence[bool]) -> list[Transition]:
        for number, (sitting, _, _) in enumerate(self._tables):
            sitting.play(options[number], greedy[number])
            self._views[number] = self._advance(number)
        transitions = self._log.copy()
        self._log.clear()
        return transitions

    def _deal(self, number: int) -> tuple[_Sitting, int, Agent]:
        """A game, the learner's seat in it, and its partner."""
        start, rng = self._game.start(self._game.deal(self._rng)), self._rng
        sitting = _Sitting(start, self._sense, self._recipe, self._log, 2 * number)
        return sitting, rng.randrange(2), rng.choice(self._partners)

    def _advance(self, number: int) -> Views:
        """Play on until the learner is due, in a new game if need be."""
        while True:
            sitting, seat, partner = self._tables[number]
            state, other = sitting.state, 1 - seat
            if not state.due or sitting.plies >= self._recipe.longest_game:
                self._tables[number] = self._deal(number)
            elif other in state.due:
                move = partner.choose(state.seen_by(other), other, self._rng).move
                sitting.play_move(other, move, greedy=True)
            else:
                return sitting.look(seat)


def replay_game(
    start: State, actions: Sequence[tuple[int, Move]], sense: BoardSense, recipe: Recipe
) -> Iterator[Transition]:
    """Only the rules end a return. A resignation, a flag or an agreed draw just stops the moves."""
    log: list[Transition] = []
    sitting = _Sitting(start, sense, recipe, log)
    for seat, move in actions:
        sitting.play_move(seat, move, greedy=False)
    for seat in sitting.state.due:
        sitting.look(seat)
    return iter(log)
