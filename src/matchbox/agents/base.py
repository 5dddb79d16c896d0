"""What every agent offers."""

from dataclasses import dataclass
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


class Agent(Protocol):
    def choose(self, state: State, seat: int, rng: Random) -> Decision:
        """Pick a move for a seat that is due. All variety comes from `rng`."""


class RandomAgent:
    def choose(self, state: State, seat: int, rng: Random) -> Decision:
        return Decision(rng.choice(state.legal_moves(seat)))
