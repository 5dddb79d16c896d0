"""Checkers moves as people type them. Only the squares count, not what joins them."""

import re
from collections.abc import Sequence

from matchbox.games.base import AmbiguousMove, Choice, IllegalMove, Move, UnreadableMove
from matchbox.games.checkers.position import SQUARES, Position, route

_MOVE = re.compile(r"\d+(?:(?:[-\sx×:,.>→]|to|takes)+\d+)*[\s!?*.]*")
_MOST_LISTED = 6


def read_move(position: Position, moves: Sequence[Move], text: str) -> Move:
    typed = route(text)
    if not _MOVE.fullmatch(text.lower()) or not all(square in SQUARES for square in typed):
        raise UnreadableMove(
            "That is not a checkers move. Type squares from 1 to 32, like 11-15 or 22x15."
        )
    routes = {move: route(move) for move in moves}
    exact = [move for move, stops in routes.items() if stops == typed]
    if exact:
        return exact[0]
    shortened = [move for move, stops in routes.items() if _abbreviates(typed, stops)]
    begun = [move for move, stops in routes.items() if stops[: len(typed)] == typed]
    fitting = list(dict.fromkeys(shortened + begun))
    if len(fitting) == 1 and shortened:
        return fitting[0]
    if not fitting:
        raise IllegalMove(_why_illegal(position, routes, typed[0]))
    if shortened:
        question = "Which route do you take?"
    elif len(typed) == 1:
        question = f"Where does {typed[0]} go?"
    else:
        question = "That jump must go on. How does it end?"
    raise AmbiguousMove(question, (Choice(move, move) for move in fitting))


def _abbreviates(typed: list[int], stops: list[int]) -> bool:
    """Whether `typed` is this route with some of its middle left out."""
    middle = iter(stops[1:-1])
    return (
        len(typed) > 1
        and (typed[0], typed[-1]) == (stops[0], stops[-1])
        and all(square in middle for square in typed[1:-1])
    )


def _why_illegal(position: Position, routes: dict[Move, list[int]], origin: int) -> str:
    if captures := [move for move in routes if "x" in move]:
        return f"You must capture: {' or '.join(captures[:_MOST_LISTED])}"
    if origin not in position.pieces(position.turn):
        return f"You have no piece on {origin}."
    if possible := [move for move, stops in routes.items() if stops[0] == origin]:
        return f"Your piece on {origin} can only play {' or '.join(possible)}."
    return f"Your piece on {origin} cannot move."
