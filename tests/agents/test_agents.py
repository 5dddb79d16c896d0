from random import Random

import pytest

from matchbox.agents import create_agent
from matchbox.agents.duel import Tally, duel, play_out
from matchbox.agents.roster import LEVELS, OPPONENTS, agent_ratings, find_agent
from matchbox.games import GAMES

CHESS = GAMES["chess"]
every_game = pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)


@every_game
@pytest.mark.parametrize("name", [*OPPONENTS, "random", "material:2"])
def test_every_agent_plays_every_game_to_its_end(game, name):
    agents = [create_agent(game, each, 0.002) for each in (name, "random")]
    assert play_out(game.start(None), agents, Random(1)).reason


@every_game
@pytest.mark.parametrize("name", OPPONENTS)
def test_every_level_varies_its_play(game, name):
    agent, start = create_agent(game, name, 0.002), game.start(None)
    assert len({agent.choose(start, 0, Random(seed)).move for seed in range(20)}) > 1


@every_game
def test_a_level_keeps_to_its_nodes_and_repeats_with_its_seed(game):
    agent, start = create_agent(game, "minimax:8"), game.start(None)
    first, again = (agent.choose(start, 0, Random(1)) for _ in range(2))
    assert first == again and first.nodes <= LEVELS["minimax:8"].nodes + 50


@every_game
def test_a_higher_level_beats_a_lower_and_is_rated_above_it(game):
    high, low = (create_agent(game, name) for name in ("minimax:5", "minimax:2"))
    assert Tally.of(duel(high, low, [game.start(None)], 10, Random(1))).score >= 0.8
    ratings = [agent_ratings(game.name)[name] for name in OPPONENTS]
    assert ratings == sorted(set(ratings))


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
