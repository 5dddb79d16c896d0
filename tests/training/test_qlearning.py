import os
import subprocess
import sys

import numpy as np
import pytest

from matchbox.agents.learners.tables import Tables
from matchbox.training.exploring import Explorer
from matchbox.training.qlearning import QLearner
from matchbox.training.recipes import Recipe
from tests.training.toys import batch, step, table_sense, view


def test_it_converges_to_value_iteration_on_a_stochastic_mdp():
    chance, states, actions, gamma = np.random.default_rng(1), 5, 3, 0.8
    odds = chance.dirichlet(np.ones(states + 1), (states, actions))  # The last state ends it.
    pay = chance.uniform(-1, 1, (states, actions, states + 1))
    truth = np.zeros((states, actions))
    for _ in range(200):
        truth = (odds * (pay + gamma * np.append(truth.max(axis=1), 0))).sum(axis=2)

    recipe = Recipe(environments=200, alpha=1)
    learner, explorer = QLearner(table_sense("abc"), recipe, [], 1), Explorer(recipe, chance)
    at = chance.integers(states, size=200)
    for turn in range(3000):
        taken, _ = explorer.choose(learner.values(view(*at + 1)), max(1 - turn / 500, 0.5))
        to = (odds[at, taken].cumsum(axis=1) < chance.random((200, 1))).sum(axis=1)
        moves = zip(at + 1, taken, pay[at, taken, to], gamma * (to < states), to + 1, strict=True)
        learner.learn(batch(*(step(*move) for move in moves)), pace=0.3 / (1 + turn))
        at = np.where(to < states, to, chance.integers(states, size=200))
    assert learner.values(view(*range(1, states + 1))) == pytest.approx(truth, abs=0.03)


def test_one_update_follows_the_rule_over_the_options_that_exist():
    learner = QLearner(table_sense("a"), Recipe(alpha=0.5), [], 1)
    learner.learn(batch(step(2, 0, -4, 0, 9), step(3, 0, -2, 0, 9)), pace=1)
    learner.learn(batch(step(1, 0, 1, 0.9, 2, 3), step(4, 0, 0, 0.9, 2)), pace=1)
    assert learner.values(view(1, 2, 3, 4))[:, 0] == pytest.approx([0.05, -2, -1, -0.9])


def test_keys_are_the_same_in_another_process(request):
    code = (
        "from tests.training.toys import *; from matchbox.agents.learners.tables import Tables;"
        "t = Tables(table_sense('a')); t.update(*batch(step(7, 0, 1, 0, 7))[:5], 1);"
        "print(t.weights()['rows'])"
    )
    tables = Tables(table_sense("a"))
    tables.update(*batch(step(7, 0, 1, 0, 7))[:5], 1)
    other = subprocess.check_output(
        [sys.executable, "-c", code],
        cwd=request.config.rootpath,
        env=os.environ | {"PYTHONHASHSEED": "5"},
        text=True,
    )
    assert other.strip() == str(tables.weights()["rows"]) != "[]"


@pytest.mark.parametrize("persistence", [1, 6])
def test_exploration_has_the_stated_share_and_takes_only_legal_options(persistence):
    recipe = Recipe(environments=100, persistence=persistence)
    explorer = Explorer(recipe, np.random.default_rng(1))
    options = np.tile(np.array([0, 1, 0, 0, -np.inf], np.float32), (100, 1))
    choices, greedy = np.stack([explorer.choose(options, 0.2) for _ in range(300)], axis=1)
    assert set(choices.flat) == {0, 1, 2, 3} and (greedy == (choices == 1)).all()
    assert (choices != 1).mean() == pytest.approx(0.2 * 3 / 4, abs=0.015)
