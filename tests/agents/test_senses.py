import numpy as np
import pytest

from matchbox.agents.learners.senses import sense_for
from matchbox.agents.surround.sketch import OWN_ROOM, RIVAL_ROOM
from matchbox.games import GAMES
from matchbox.games.surround import rules
from matchbox.games.surround.state import SurroundState


def cell(row, column):
    return row * rules.STRIDE + column


def test_surround_shows_the_room_that_each_way_leaves():
    """A wall down column 3, whose one gap the mover's head has closed."""
    wall = frozenset(cell(row, 3) for row in range(1, 11) if row != 5)
    state = SurroundState(0, wall, ((cell(5, 3),), (cell(5, 7),)))
    sense = sense_for("surround", False, "dqn")
    rooms = {
        move: [
            int((view[: sense.layout.grid_size] & plane > 0).sum())
            for plane in (OWN_ROOM, RIVAL_ROOM)
        ]
        for move, view in zip(*sense.options(state, 0), strict=True)
    }
    # From column 2 the window ends at column 8, so only five of the rival's seven are seen.
    assert rooms == {"left": [2 * 10, 5 * 10 - 1], "right": [7 * 10 - 1, 7 * 10 - 2]}


def test_minatar_breakout_keeps_the_paddle_in_the_middle():
    sense, state = sense_for("breakout", True, "dqn"), GAMES["breakout"].start("1 classic")
    places = set()
    for _ in range(3):
        env, (view,) = state.machine(0).env, sense.options(state, 0)[1]
        assert view[sense.layout.cell(env.ball_y, 6 + env.ball_x - env.pos)] & 1
        places.add(env.pos)
        state = state.play(0, "l1")
    assert len(places) > 1


def test_classic_atari_breakout_keeps_the_paddle_in_the_middle_and_the_walls_dim():
    pytest.importorskip("ale_py")
    sense, paddles = sense_for("atari-breakout", True, "dqn"), set()
    state = GAMES["atari-breakout"].start("1 classic")
    for move in ("left", "left", "wait", "wait", "wait"):
        state = state.play(0, move)
        screen = sense.options(state, 0)[1].reshape(40, 40, -1)[:, :, -1]
        assert screen[39, 20] > np.median(screen[39]) and screen.max() < 64
        paddles.add(state.machine(0).paddles[-1])
    assert len(paddles) > 1
