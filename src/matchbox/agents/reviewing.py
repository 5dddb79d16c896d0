"""The jobs that go over a finished game on a board."""

from collections.abc import Sequence
from functools import cache
from random import Random
from typing import TYPE_CHECKING, NamedTuple

from matchbox.agents import create_agent
from matchbox.agents.showing import spell_line
from matchbox.games import GAMES
from matchbox.games.base import Move, Picture

if TYPE_CHECKING:
    from matchbox.agents.minimax import FullStrength

NODES = 50_000
"""For the best move, and as many again for the one that was played."""
SCALES = {"chess": 270, "checkers": 100}
"""The lead that is worth 73% between people, who convert less surely than an engine."""
_LINE_PLIES = 4
_LARGEST_SHOWN = 9.99


class Assessment(NamedTuple):
    """One move. The scores are its mover's, in hundredths of a piece."""

    score: int
    best_score: int
    best: Move
    line: str
    """The best move and its sequel, in notation."""
    keys: Sequence[str]
    """The positions that it gives away a move for."""
    end_in: int | None
    """After the move that was played, as in `Decision`."""
    forced: bool


def assess(game: str, snapshot: bytes, move: Move) -> tuple[Assessment, bytes]:
    """Also gives the snapshot after the move. It starts afresh, so it can be repeated exactly."""
    state, judge = GAMES[game].restore(snapshot), _judge(game)
    (seat,) = state.due
    judge.searcher.forget()
    best = played = judge.choose(state, seat, Random(0))
    if best.move != move:
        played = judge.best_among(state, seat, Random(0), [move])
        best = max(played, best, key=lambda decision: decision.score)
    line, keys = spell_line(state, seat, best.line[:_LINE_PLIES])
    forced = len(state.legal_moves(seat)) == 1
    found = Assessment(played.score, best.score, best.move, line, keys, played.end_in, forced)
    return found, state.play(seat, move).snapshot()


def contrast(
    game: str, start: str | None, moves: Sequence[tuple[int, Move]], assessment: Assessment
) -> Picture:
    """The last of `moves` beside the better one, as its mover saw the board."""
    *earlier, (seat, played) = moves
    state = GAMES[game].replay(start, earlier)
    scores = {played: assessment.score, assessment.best: assessment.best_score}
    shown = {m: max(min(s / 100, _LARGEST_SHOWN), -_LARGEST_SHOWN) for m, s in scores.items()}
    (picture,) = state.weighed(1 - seat, shown, assessment.best)
    return picture


@cache
def _judge(game: str) -> FullStrength:
    from matchbox.agents.minimax import FullStrength

    judge = create_agent(GAMES[game], "minimax", nodes=NODES)
    assert isinstance(judge, FullStrength)
    return judge
