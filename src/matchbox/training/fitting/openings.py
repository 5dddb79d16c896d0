"""An opening book, grown from the start along the lines that it would itself play most often."""

import heapq
import math
from collections.abc import Iterator
from itertools import count
from random import Random

from matchbox.agents.knowledge import Book, book_key
from matchbox.agents.minimax import FullStrength
from matchbox.games.base import Game, Move, State

_MOST_CHOICES = 4
_TOLERANCE = 18
"""How much worse than the best a move may score and still be played."""
_FALL_OFF = 12
"""Each so much worse, a move is played e times less often."""
_BEST_WEIGHT = 100
_DEPTH_DISCOUNT = 0.7
"""Opponents leave the book early, so breadth is worth more than one long line."""


def grow_book(game: Game, agent: FullStrength, rng: Random) -> Iterator[Book]:
    """The book after each position is added, without end. It is the same object each time."""
    book: Book = {}
    order = count()
    waiting = [(-1.0, next(order), game.start(None))]
    while waiting:
        urgency, _, state = heapq.heappop(waiting)
        if not state.due or book_key(state) in book:
            continue
        moves = book[book_key(state)] = _sound_moves(agent, state, rng)
        for move, weight in moves.items():
            share = _DEPTH_DISCOUNT * weight / sum(moves.values())
            heapq.heappush(waiting, (urgency * share, next(order), state.play(state.due[0], move)))
        yield book


def _sound_moves(agent: FullStrength, state: State, rng: Random) -> dict[Move, int]:
    """The best move, then the best of the rest, and so on while they are good enough."""
    seat = state.due[0]
    left, scores = set(state.legal_moves(seat)), dict[Move, int]()
    while left and len(scores) < _MOST_CHOICES:
        decision = agent.best_among(state, seat, rng, left)
        scores[decision.move] = decision.score
        left.remove(decision.move)
        if decision.score < max(scores.values()) - _TOLERANCE:
            break
    losses = {move: max(scores.values()) - score for move, score in scores.items()}
    return {
        move: round(_BEST_WEIGHT * math.exp(-loss / _FALL_OFF))
        for move, loss in losses.items()
        if loss <= _TOLERANCE
    }
