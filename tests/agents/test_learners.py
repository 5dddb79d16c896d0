import pickle
from dataclasses import replace
from random import Random

import numpy as np
import pytest
from safetensors.numpy import save_file

from matchbox.agents import create_agent
from matchbox.agents.duel import Tally, dealt, duel
from matchbox.agents.learners.model import BadModel, Model, Subject, starter_card, starter_path
from matchbox.agents.learners.sense import near_best
from matchbox.agents.roster import LEARNERS
from matchbox.games import GAMES
from matchbox.games.arcade.contest import Run
from tests.support import every_game, solo_games

both = pytest.mark.parametrize("learner", LEARNERS)
SUBJECT = Subject("breakout", "dqn")


@every_game
@both
def test_a_starter_beats_random_play(game, learner):
    rng, agents = Random(1), [create_agent(game, name) for name in (learner, "random")]
    games = 2 if game.extra else 10
    assert Tally.of(duel(*agents, dealt(game, rng), games, rng)).score >= 0.7


@solo_games
@both
def test_a_classic_starter_plays_and_its_run_survives_a_snapshot(game, learner):
    agent, state = create_agent(game, learner, classic=True), game.start("1 classic")
    for _ in range(6):
        decision = agent.choose(state, 0, Random(1))
        assert agent.choose(game.restore(state.snapshot()), 0, Random(1)) == decision
        assert set(decision.values) == set(state.legal_moves(0))
        state = state.play(0, decision.move)


def test_the_starters_say_how_they_were_made_and_fit_their_budget():
    subjects = {
        Subject(name, learner, classic)
        for name, game in GAMES.items()
        for learner in LEARNERS
        for classic in (False, game.is_contest)
    }
    assert set(starter_path(SUBJECT).parent.iterdir()) == set(map(starter_path, subjects))
    assert sum(starter_path(subject).stat().st_size for subject in subjects) < 25_000_000
    for card in map(starter_card, subjects):
        assert "--scratch" in card.commands[0] and f"--seed {card.seed}" in card.commands[-1]
        assert card.steps and card.notes["measured"] and (card.rating or card.subject.classic)


@both
@pytest.mark.parametrize("name", ["chess", "checkers"])
def test_a_learner_varies_its_openings(name, learner):
    agent = create_agent(GAMES[name], learner)

    def opening(rng):
        state = GAMES[name].start(None)
        for ply in range(8):
            state = state.play(ply % 2, agent.choose(state, ply % 2, rng).move)
        return state.key

    assert len({opening(Random(seed)) for seed in range(20)}) >= 8


def test_only_near_equal_moves_are_varied_among():
    options = np.tile(np.array([0.5, 0.495, 0.4, -np.inf], np.float32), (200, 1))
    assert set(near_best(options, 0.01, np.random.default_rng(1))) == {0, 1}


@both
def test_a_learner_cannot_see_the_future_or_a_waiting_choice(learner):
    state, agent = GAMES["asterix"].start("1"), create_agent(GAMES["asterix"], learner)
    other_luck = state.with_run(0, Run(machine=state.machine(0).reseeded(2)))
    assert agent.choose(state, 0, Random(1)) == agent.choose(other_luck, 0, Random(1))
    state, agent = GAMES["surround"].start("3"), create_agent(GAMES["surround"], learner)
    first, *rest = (agent.choose(state.play(0, way), 1, Random(1)) for way in state.legal_moves(0))
    assert all(each == first for each in rest)


def flip_a_bit(path, model):
    data = bytearray(path.read_bytes())
    data[-5] ^= 1
    path.write_bytes(data)


def with_card(**changes):
    return lambda path, model: replace(model, card=replace(model.card, **changes)).save(path)


def with_weights(change):
    return lambda path, model: replace(model, weights=change(model.weights)).save(path)


def edited(old, new):
    return lambda path, model: path.write_bytes(path.read_bytes().replace(old, new))


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda path, model: path.unlink(), "no model file"),
        (lambda path, model: path.write_bytes(b""), "cannot be read"),
        (lambda path, model: path.write_bytes(path.read_bytes()[:-9]), "cannot be read"),
        (lambda path, model: path.write_bytes(pickle.dumps(model.weights)), "cannot be read"),
        (lambda path, model: save_file(model.weights, path), "not a Matchbox model"),
        (flip_a_bit, "corrupt"),
        (edited(b"breakout", b"freeway!"), "corrupt"),
        (edited(b'format\\": 1', b'format\\": 2'), "format that this Matchbox does not know"),
        (with_card(subject=Subject("asterix", "dqn")), "dqn at asterix, not of dqn at breakout"),
        (with_card(subject=replace(SUBJECT, classic=True)), "under classic rules, not of"),
        (with_card(encoder=99), "encoder 99"),
        (with_weights(lambda w: w | {"head.bias": w["head.bias"] * np.nan}), "not finite"),
        (with_weights(lambda w: w | {"head.bias": w["head.bias"][:-1]}), "do not fit"),
    ],
)
def test_a_bad_model_file_is_refused_with_the_reason(tmp_path, spoil, reason):
    path, model = tmp_path / "model", Model.load(starter_path(SUBJECT), SUBJECT)
    model.save(path)
    spoil(path, model)
    with pytest.raises(BadModel, match=reason):
        create_agent(GAMES["breakout"], "dqn", model=path)
