from random import Random

import pytest

from matchbox.agents import create_agent
from matchbox.agents.duel import Tally, dealt, duel, play_out
from matchbox.agents.roster import MINIMAXES, OPPONENTS, find_agent, level_for, level_ratings
from matchbox.games import GAMES
from matchbox.games.arcade.contest import Run
from matchbox.games.arcade.machine import CONTEST_TAPS
from tests.support import every_game, for_games

CHESS = GAMES["chess"]


@every_game
@pytest.mark.parametrize("name", [*OPPONENTS, "random"])
def test_every_agent_plays_every_game(game, name):
    """To its end on a board. A solo run is dearer, and every tap is like the first."""
    agent, rng, state = create_agent(game, name, 0.002), Random(1), game.start(None)
    if game.is_contest:
        for _ in range(2):
            move = agent.choose(state, 0, rng).move
            assert move in state.legal_moves(0)
            state = state.play(0, move)
    else:
        assert play_out(state, [agent, create_agent(game, "material:2")], rng).outcome.reason


@for_games(lambda game: game.deal(Random()) is None)
@pytest.mark.parametrize("name", OPPONENTS)
def test_every_level_varies_its_play_where_no_seed_does(game, name):
    agent, start = create_agent(game, name, 0.002), game.start(None)
    assert len({agent.choose(start, 0, Random(seed)).move for seed in range(20)}) > 1


@every_game
def test_a_level_keeps_to_its_nodes_and_repeats_with_its_seed(game):
    agent, start = create_agent(game, "minimax:8"), game.start(None)
    first, again = (agent.choose(start, 0, Random(1)) for _ in range(2))
    assert first == again
    assert game.is_contest or first.nodes <= level_for(game.name, "minimax:8").nodes + 50


@every_game
def test_a_higher_level_beats_a_lower_and_is_rated_above_it(game):
    high, low = (create_agent(game, name) for name in ("minimax:6", "minimax:1"))
    # Surround's levels are the closest together, and its games the cheapest.
    games, rng = (2 if game.is_contest else 40 if game.name == "surround" else 10), Random(1)
    assert Tally.of(duel(high, low, dealt(game, rng), games, rng)).score >= 0.8
    ratings = level_ratings()[game.name]
    assert list(ratings) == list(MINIMAXES) and ratings["minimax:6"] > ratings["minimax:1"]


def test_a_lookahead_cannot_see_the_future():
    state = GAMES["asterix"].start("1")
    other_luck = state.with_run(0, Run(machine=state.machine(0).reseeded(2)))
    agent = create_agent(GAMES["asterix"], "minimax:8")
    assert agent.choose(state, 0, Random(1)) == agent.choose(other_luck, 0, Random(1))


def test_a_timed_lookahead_counts_the_nodes_of_every_pass():
    """On the last tap each of its eight passes weighs the same taps, so all are finished."""
    state = GAMES["freeway"].start("1").with_run(0, Run(taps=CONTEST_TAPS - 1))
    decision = create_agent(GAMES["freeway"], "minimax", 60).choose(state, 0, Random(1))
    assert decision.nodes == 8 * len(state.legal_moves(0))


def test_surround_minimax_ignores_the_opponents_waiting_choice():
    state, agent = GAMES["surround"].start("3"), create_agent(GAMES["surround"], "minimax:8")
    decisions = {agent.choose(state.play(0, way), 1, Random(1)) for way in state.legal_moves(0)}
    assert len(decisions) == 1


def test_it_finds_a_mate_that_starts_with_a_sacrifice():
    state = CHESS.start("2q2r1k/6pp/7N/8/8/1Q6/6PP/6K1 w - - 0 30")
    *_, decision = create_agent(CHESS, "minimax").analyse(state, 0, Random(1), None, depth=8)
    assert (decision.line, decision.end_in) == (("b3g8", "f8g8", "h6f7"), 2)


def test_quiescence_sees_the_recapture_that_the_yardstick_misses():
    state = CHESS.start("4k3/8/2p5/3p4/8/8/8/3QK3 w")
    assert create_agent(CHESS, "material:1").choose(state, 0, Random(1)).move == "d1d5"
    analysis = create_agent(CHESS, "minimax").analyse(state, 0, Random(1), None, depth=1)
    assert next(analysis).move != "d1d5"


def test_a_lost_side_finds_the_repetition_in_the_games_history():
    shuffle = ["a8b8", "g1h1", "b8a8", "h1g1"] * 2
    moves = [(1 - ply % 2, move) for ply, move in enumerate(shuffle[:-1])]
    state = CHESS.replay("k7/8/8/8/q7/8/5PPP/6K1 b - - 0 30", moves)
    decision = create_agent(CHESS, "minimax", 0.01).choose(state, 0, Random(1))
    assert (decision.move, decision.score) == ("h1g1", 0)


@pytest.mark.parametrize("text", ["minimax:3", "Minimax 3", "level 3", " 3 ", "MINIMAX-3"])
def test_agents_are_named_as_people_type_them(text):
    assert find_agent(text) == "minimax:3"
