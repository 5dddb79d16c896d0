"""The search's move generators against the referees."""

from itertools import product
from random import Random

import pytest

from matchbox.agents.engines import load_engine
from matchbox.agents.search.driver import Searcher
from matchbox.games import GAMES

AWKWARD = [
    ("chess", None),
    ("chess", "r3k2r/1P4p1/8/3pP3/8/5n2/6p1/R3K2R w KQkq d6"),
    ("chess", "8/8/8/K2pP2r/8/8/8/7k w - d6"),
    ("chess", "8/8/3k4/2pP4/8/B7/8/4K3 w - c6"),
    ("chess", "1r2k1r1/8/8/8/8/8/8/1RK3R1 w GBgb -"),
    ("checkers", None),
    ("checkers", "B:W6,7,14,15,K32:BK2"),
    ("checkers", "W:WK10,K19,26,27:B6,K7,14,15,K22"),
]


def referee_perft(state, depth):
    if depth == 1:
        return len(state.moves)
    return sum(referee_perft(state.play_on(move), depth - 1) for move in state.moves)


def perft(game, state, depth):
    searcher = Searcher(load_engine(game), 1)
    searcher.set_up(state, state.turn, Random(0))
    return sum(searcher.perft(depth))


@pytest.mark.parametrize(("game", "position"), AWKWARD)
def test_perft_equals_the_referees_here_and_along_a_random_game(game, position):
    rng, state = Random(1), GAMES[game].start(position)
    assert perft(game, state, 3) == referee_perft(state, 3)
    while state.due and state.ply < 120:
        assert perft(game, state, 2) == referee_perft(state, 2), state.position
        state = state.play_on(rng.choice(state.moves))


def joint_lines(state, turns):
    if not turns:
        return 1
    pairs = product(state.legal_moves(0), state.legal_moves(1))
    return sum(joint_lines(state.play(0, a).play(1, b), turns - 1) for a, b in pairs)


@pytest.mark.parametrize("seed", ["1", "2", "3"])
def test_surround_perft_equals_the_referees(seed):
    state, searcher = GAMES["surround"].start(seed), Searcher(load_engine("surround"), 1)
    searcher.set_up(state, 0, Random(0))
    assert sum(searcher.perft(10)) == joint_lines(state, 5)


def test_published_counts_from_the_start():
    assert perft("chess", GAMES["chess"].start(None), 5) == 4_865_609
    assert perft("checkers", GAMES["checkers"].start(None), 9) == 3_963_680
