from dataclasses import replace
from random import Random

import numpy as np
import pytest

from matchbox.agents import create_agent
from matchbox.agents.learners.model import Subject
from matchbox.agents.learners.player import sense_of
from matchbox.agents.roster import LEARNERS
from matchbox.games import GAMES
from matchbox.games.arcade.machine import CONTEST_TAPS
from matchbox.training.board import WIN
from matchbox.training.experience import Episode, expand, open_arena
from matchbox.training.learner import create_learner
from matchbox.training.recipes import recipe_for, stored_count
from matchbox.training.transitions import Transitions
from tests.support import FOOLS_MATE, board_games, every_game

both = pytest.mark.parametrize("learner", LEARNERS)


def transitions(game, start, actions, learner="dqn"):
    subject = Subject(game, learner)
    return expand(subject, recipe_for(subject), [Episode(start, actions)]).transitions


def turns(moves):
    return [(ply % 2, move) for ply, move in enumerate(moves)]


def test_checkmate_ends_both_players_returns():
    found = transitions("chess", None, turns(FOOLS_MATE))
    assert [(each.reward, each.discount) for each in found] == [
        *[(0, 0.9)] * 2,
        *[(-WIN, 0), (WIN, 0)],
    ]


def test_resigning_while_ahead_teaches_no_loss():
    """White takes the queen, and then the moves stop, whatever the match's result was."""
    found = transitions("chess", None, turns(["e2e4", "e7e5", "g1f3", "d8h4", "f3h4", "a7a6"]))
    assert len(found) == 5 and all(each.discount > 0 for each in found)
    assert found[-1].reward > 0


def test_a_lost_life_ends_a_return_but_quitting_and_the_tap_limit_do_not():
    waiting = transitions("freeway", "1", [(0, "w8")] * CONTEST_TAPS + [(1, "w1"), (1, "stop")])
    assert len(waiting) == CONTEST_TAPS + 1 and all(each.discount for each in waiting)
    state, actions = GAMES["breakout"].start("1 solo"), []
    while state.due:
        state, actions = state.play(0, "l8"), [*actions, (0, "l8")]
    found = transitions("breakout", "1 solo", actions)
    assert sum(not each.discount for each in found) == 3
    assert sum(each.reward for each in found) == state.runs[0].score - 3  # The lives' penalty.


@every_game
@both
def test_stored_moves_are_seen_as_the_agent_sees_them(game, learner):
    rng, sense, agent = (
        Random(1),
        sense_of(Subject(game.name, learner)),
        create_agent(game, "random"),
    )
    start = game.deal(rng)
    state, actions, seen = game.start(start), [], []
    for _ in range(6):
        seat = state.due[0]
        move = agent.choose(state, seat, rng).move
        moves, views = sense.options(state.seen_by(seat), seat)
        assert sorted(moves) == sorted(state.legal_moves(seat))
        assert views.shape == (len(moves) // sense.outputs, sense.layout.size)
        place, output = divmod(moves.index(move), sense.outputs)
        seen.append((views[place].tobytes(), output))
        state, actions = state.play(seat, move), [*actions, (seat, move)]
    found = transitions(game.name, start, actions, learner)
    assert len(found) >= 4 and {(each.view.tobytes(), each.output) for each in found} <= set(seen)


@board_games
def test_both_sides_see_a_board_alike(game):
    """The start is symmetrical, so the same view is open to whichever side moves."""
    sense, start = (
        sense_of(Subject(game.name, "dqn")),
        game.start("7" if game.deal(Random()) else None),
    )
    fen = start.position
    other = game.start(fen.replace(" w ", " b ").replace("B:W", "W:W"))
    first, second = (sense.options(state, seat)[1] for seat, state in enumerate((start, other)))
    assert {each.tobytes() for each in first} == {each.tobytes() for each in second}


@every_game
def test_fresh_play_chains_each_lane_and_starts_new_games(game):
    subject, chance = Subject(game.name, "qlearning"), np.random.default_rng(1)
    recipe = replace(recipe_for(subject), environments=2, longest_game=30)
    arena, last, follows = open_arena(subject, recipe, Random(1)), {}, []
    for _ in range(70 if not game.extra else 12):
        options = chance.integers(arena.sight().counts * sense_of(subject).outputs)
        for each in arena.step(options.tolist(), [True, True]):
            if each.follows:
                assert (
                    last[each.lane].discount and (last[each.lane].after == each.view).all(1).any()
                )
            last[each.lane] = each
            follows.append(each.follows)
    assert any(follows) and not all(follows[4:])


@both
def test_stored_episodes_change_what_is_learned(learner):
    """Only the stored games show that Qh4 wins, since fresh play here never gets that far."""
    subject = Subject("chess", learner)
    recipe = replace(recipe_for(subject), warm_up=1, batch=8, capacity=64, alpha=0.2)
    fresh = Transitions.of(transitions("chess", None, turns(["e2e4", "e7e5", "g1f3"]), learner))
    mate = transitions("chess", None, turns(FOOLS_MATE), learner)

    def value(stored):
        student = create_learner(subject, recipe, stored, 1)
        for _ in range(120):
            student.learn(fresh, pace=1)
        return student.values(mate[-1].view)[0, 0]

    assert abs(value([])) < 0.3 and value(mate) > 0.7


def test_the_stored_share_is_an_eighth_and_less_while_there_are_few():
    assert [stored_count(256, stored) for stored in (0, 5, 1024, 10**6)] == [0, 1, 8, 32]
