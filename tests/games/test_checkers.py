from datetime import date
from random import Random

import draughts
import pytest
from draughts.PDN import PDNReader

from matchbox.games.base import AmbiguousMove, BadPosition, IllegalMove, Outcome, Played, Record
from matchbox.games.checkers import CHECKERS
from matchbox.games.checkers.position import route

FORK = "W:W22:B9,10,17,18"


def after(moves, fen=None):
    state = CHECKERS.start(fen)
    for text in moves.split():
        state = state.play(state.turn, state.read_move(state.turn, text))
    return state


@pytest.mark.parametrize("text", ["11-15", "11 15", "11x15", "11–15", "1. 11-15", "11 to 15"])
def test_moves_are_read_as_people_type_them(text):
    assert CHECKERS.start(None).read_move(0, text) == "11-15"


@pytest.mark.parametrize(
    ("text", "offered"), [("22x6", ["22x13x6", "22x15x6"]), ("22x15", ["22x15x6"])]
)
def test_a_forked_or_unfinished_jump_is_a_question(text, offered):
    with pytest.raises(AmbiguousMove) as question:
        after(text, FORK)
    assert [choice.value for choice in question.value.choices] == offered


def test_a_capture_is_compulsory():
    with pytest.raises(IllegalMove, match=r"^You must capture: 22x15$"):
        after("30-26", "W:W22,30:B1,18")


def test_crowning_ends_the_move():
    assert after("11x2", "W:W11:B6,7").position == "B:WK2:B6"


def test_a_king_may_jump_in_a_circle():
    state = CHECKERS.start("B:W6,7,14,15,K32:BK2")
    assert state.moves == ("2x9x18x11x2", "2x11x18x9x2")
    assert state.play(0, state.moves[0]).position == "W:WK32:BK2"


def test_a_side_that_cannot_move_loses():
    assert after("18-22", "B:W29:B18,25").outcome == Outcome(0, "blocking every move")


def test_the_third_repetition_draws():
    shuffle, fen = "1-5 32-28 5-1 28-32 1-5 32-28 5-1", "B:WK32:BK1"
    assert after(shuffle, fen).outcome is None
    assert after(shuffle + " 28-32", fen).outcome == Outcome(None, "threefold repetition")


def test_forty_quiet_moves_each_draw():
    state, rng = CHECKERS.start("B:WK29,K32:BK1,K4"), Random(0)
    for _ in range(80):
        assert state.outcome is None
        options = [state.play(state.turn, move) for move in state.moves]
        calm = [s for s in options if "x" not in s.moves[0] and s.history.count(s.now) < 3]
        state = rng.choice(calm)
    assert state.outcome == Outcome(None, "the forty-move rule")


@pytest.mark.parametrize("text", ["w:w22:b9, k18", '[FEN "W:B9,K18:W22."]', "W:W22:B9,K18:H0:F1"])
def test_a_fen_is_read_as_programs_write_it(text):
    assert CHECKERS.start(text).position == "W:W22:B9,K18"


@pytest.mark.parametrize("text", ["W:W22:B22", "W:W33:B1", "W:W1:B9", "W:W22:B", "W:W5-30:B1"])
def test_an_impossible_position_is_refused(text):
    with pytest.raises(BadPosition):
        CHECKERS.start(text)


@pytest.mark.parametrize("seed", range(4))
def test_pydraughts_agrees_on_every_move_and_reads_the_export(seed):
    rng, state, oracle = Random(seed), CHECKERS.start(None), draughts.Board("english")
    played = []
    while state.due:
        theirs = {tuple(move.steps_move): move for move in oracle.legal_moves()}
        assert {tuple(route(move)) for move in state.moves} == set(theirs)
        played.append(rng.choice(state.moves))
        oracle.push(theirs[tuple(route(played[-1]))])
        state = state.play(state.turn, played[-1])
    names, day = ("First", "Second"), date(2027, 1, 5)
    moves = [Played(ply % 2, move, move) for ply, move in enumerate(played)]
    text = CHECKERS.export(Record("x", "checkers", day, names, (1, 2), None, moves, state.outcome))
    (game,) = PDNReader(pdn_text=text).games
    assert (game.moves, game.variant, game.tags["Black"]) == (played, "english", "First")
