"""The jobs that show agents at work: why one moved as it did, and an exhibition game."""

import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

from matchbox.agents.worker import agent_for
from matchbox.games import GAMES
from matchbox.games.arcade.contest import Contest
from matchbox.games.base import Move, Picture, State
from matchbox.games.film import film
from matchbox.games.weighing import ranked

type Moves = Sequence[tuple[int, Move]]

_SLICE_SECONDS = 0.1
"""An exhibition is played in slices, so that no member's game waits long behind it."""


class Illustration(NamedTuple):
    pictures: tuple[Picture, ...]
    line: str
    values: tuple[tuple[str, float], ...]
    """By notation, the move that was played first."""
    keys: tuple[str, ...]
    """The positions that it gives away a move for."""


def illustrate(
    game: str, start: str | None, moves: Moves, line: Sequence[Move], values: Mapping[Move, float]
) -> Illustration:
    """About the last of `moves`."""
    GAMES[game].require_installed()
    *earlier, (seat, played) = moves
    state = GAMES[game].replay(start, earlier).seen_by(seat)
    text, keys = spell_line(state, seat, line)
    return Illustration(
        state.weighed(seat, values, played),
        text,
        tuple((state.notation(move), values[move]) for move in ranked(values, played)),
        (state.key, *keys),
    )


def spell_line(start: State, seat: int, line: Sequence[Move]) -> tuple[str, list[str]]:
    """A line that `seat` begins, in notation, and the positions that it gives away a move for."""
    state, notations, keys = start, [], []
    for move in line:
        if state.due:
            notations.append(state.notation(move))
            if not isinstance(state, Contest):
                keys.append(state.key)
                state = state.play(seat if seat in state.due else state.due[0], move)
    return state.recap(notations) if len(start.due) == 1 else " ".join(notations), keys


def play_on(
    game: str, agents: Sequence[tuple[str, Path | None]], classic: bool, snapshot: bytes, seed: int
) -> tuple[Moves, bytes]:
    """A few more moves of an exhibition, and the snapshot after them."""
    state, rng, moves = GAMES[game].restore(snapshot), Random(seed), []
    until = time.perf_counter() + _SLICE_SECONDS
    while state.due and time.perf_counter() < until:
        seat = state.due[0]
        name, model = agents[seat]
        move = agent_for(game, name, classic, model).choose(state.seen_by(seat), seat, rng).move
        moves.append((seat, move))
        state = state.play(seat, move)
    return moves, state.snapshot()


def animate(game: str, start: str | None, moves: Moves) -> tuple[Picture, bytes]:
    """The animation, and the snapshot at its end."""
    return film(GAMES[game].start(start), moves), GAMES[game].replay(start, moves).snapshot()
