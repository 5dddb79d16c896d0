import pytest

from matchbox.errors import Refusal
from matchbox.games.base import Outcome
from matchbox.games.surround import SURROUND
from matchbox.games.surround.state import SurroundState


def cell(row, column):
    return row * 16 + column


def arena(first, second, *blocks):
    return SurroundState(0, frozenset(blocks), ((first,), (second,)))


def test_a_waiting_choice_shows_nowhere():
    state = SURROUND.start("7")
    for way in state.legal_moves(0):
        waiting = state.play(0, way)
        assert waiting.due == (1,) and waiting.seen_by(1) == state
        assert waiting.pictures(1) == state.pictures(1) and waiting.menu(1) == state.menu(1)
        assert (waiting.position, waiting.recap(["↑"])) == (state.position, "")


def test_a_head_on_crash_is_a_draw():
    state = arena(cell(5, 4), cell(5, 6)).play(1, "left").play(0, "right")
    assert state.outcome == Outcome(None, "a head-on crash")


def test_running_out_of_room_loses_unless_both_do():
    state = arena(cell(1, 2), cell(10, 9), cell(2, 1), cell(9, 10)).play(0, "left")
    assert state.play(1, "left").outcome == Outcome(1, "being the last with room")
    assert state.play(1, "right").outcome == Outcome(None, "both running out of room")


def test_a_blocked_way_is_refused_with_those_that_are_open():
    with pytest.raises(Refusal, match="Go down or right"):
        arena(cell(1, 1), cell(5, 5)).read_move(0, "⬆️")


def test_arenas_vary_and_are_the_same_for_both_sides():
    arenas = [SURROUND.start(str(seed)).diagram(0) for seed in range(50)]
    assert len(set(arenas)) == 50
    for text in arenas:
        assert text[::-1].translate(str.maketrans("BO", "OB")) == text


def test_a_stored_game_still_plays_out_as_it_did():
    state = SURROUND.start(
        "12 rd dr rd rl dl du dl dl du lr ur uu ll lu uu lu ul uu ur uu ur rr rr"
    )
    assert state.outcome == Outcome(0, "being the last with room")
    assert SURROUND.start(state.position) == state
