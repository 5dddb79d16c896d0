"""What every agent offers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from random import Random
from typing import Protocol

from matchbox.games.base import Move, State


@dataclass(frozen=True)
class Decision:
    """A move and the reasons for it. The mover's score is in hundredths of a piece or point."""

    move: Move
    score: int = 0
    line: tuple[Move, ...] = ()
    depth: int = 0
    nodes: int = 0
    end_in: int | None = None
    """Moves until a forced win, or minus those until a forced loss."""
    values: Mapping[Move, float] = field(default_factory=dict, hash=False)
    """A learner's Q-value for each move."""


class Agent(Protocol):
    def choose(self, state: State, seat: int, rng: Random) -> Decision:
        """Pick a move for a seat that is due. All variety comes from `rng`."""


class RandomAgent:
    def choose(self, state: State, seat: int, rng: Random) -> Decision:
        return Decision(rng.choice(state.legal_moves(seat)))
