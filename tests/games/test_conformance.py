"""What every registered game must do, checked along random games."""

import io
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from matchbox.errors import Refusal
from matchbox.games.base import IllegalMove
from tests.support import every_game

pytestmark = every_game


def random_game(game, seed):
    """Each state on the way, with the seat that is due and the move that it makes."""
    rng, state = Random(seed), game.start(game.deal(Random(seed)))
    while state.due:
        seat = rng.choice(state.due)
        move = rng.choice(state.legal_moves(seat))
        yield state, seat, move
        state = state.play(seat, move)


def moves_by_touch(state, seat, picked=""):
    for choice in state.menu(seat, picked).choices:
        if not choice.enabled:
            continue
        if choice.is_move:
            yield choice.value, 1
        else:
            yield from ((move, n + 1) for move, n in moves_by_touch(state, seat, choice.value))


def test_games_end_with_a_reason_and_replay_from_their_moves(game):
    for seed in range(5):
        steps = list(random_game(game, seed))
        state, seat, move = steps[-1]
        end = state.play(seat, move)
        assert end.outcome.reason and not end.legal_moves(seat)
        assert all(state.outcome is None for state, _, _ in steps)
        assert (
            game.replay(game.deal(Random(seed)), [step[1:] for step in steps]).snapshot()
            == end.snapshot()
        )
        with pytest.raises(IllegalMove):
            end.play(seat, move)


def test_playing_leaves_a_state_as_it_was_and_a_snapshot_restores_it(game):
    for state, seat, move in random_game(game, 6):
        before = state.snapshot()
        after = state.play(seat, move)
        assert state.snapshot() == before
        assert game.restore(before).play(seat, move).snapshot() == after.snapshot()


def test_every_move_can_be_typed_and_touched(game):
    for state, seat, _ in list(random_game(game, 7))[::3]:
        touched = dict(moves_by_touch(state, seat))
        assert set(touched) == set(state.legal_moves(seat))
        for move, taps in touched.items():
            assert taps <= 2 or "=" in state.notation(move)
            assert state.read_move(seat, move) == move


def test_pictures_open_and_are_described(game):
    for state, seat, _ in list(random_game(game, 8))[::10]:
        picture = state.picture(seat)
        assert Image.open(io.BytesIO(picture.data)).width >= 400
        assert 20 < len(picture.alt) <= 1024 and state.diagram(seat)


@given(text=st.text(max_size=12) | st.text("abehxNBKO0123458-=:, /W", max_size=12))
def test_any_text_gives_a_result_or_a_refusal(game, text):
    state = game.start(None)
    try:
        assert state.read_move(0, text) in state.legal_moves(0)
    except Refusal as refusal:
        assert str(refusal)
    try:
        assert game.start(text).snapshot()
    except Refusal as refusal:
        assert str(refusal)
