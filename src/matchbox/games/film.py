"""A whole game as an animation."""

import io
from collections.abc import Sequence
from itertools import accumulate

from PIL import Image

from matchbox.games.arcade.contest import Contest
from matchbox.games.base import Move, Picture, State
from matchbox.games.canvas import animate

_MOVE_MS = 700


def film(start: State, moves: Sequence[tuple[int, Move]]) -> Picture:
    if isinstance(start, Contest):
        return start.rerun(moves)
    states = accumulate(moves, lambda state, move: state.play(*move), initial=start)
    # A secret choice changes nothing that can be seen.
    stills = [state.picture(0) for state in states if len(state.due) in (0, len(start.due))]
    data = animate((Image.open(io.BytesIO(still.data)) for still in stills), _MOVE_MS)
    return Picture(data, f"The game, move by move. At its end: {stills[-1].alt}", "game.gif")
