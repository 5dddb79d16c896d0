from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import torch

from matchbox.agents.learners.network import Network
from matchbox.training.device import Device, best_device
from matchbox.training.dqn import DeepQLearner, targets
from matchbox.training.recipes import Recipe
from matchbox.training.replay import Replay, Sample
from tests.training.toys import batch, network_sense, step, view

SMALL = Recipe(batch=32, capacity=256, warm_up=1, learning_rate=0.01, target_period=5)
no_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")


@pytest.fixture(params=["cpu", "cpu mixed", pytest.param("cuda mixed", marks=no_gpu)])
def device(request):
    torch.set_num_threads(1)
    return Device(torch.device(request.param.split()[0]), "mixed" in request.param)


def replay(n=1, capacity=8, views=8, device="cpu"):
    return Replay(capacity, views, 1, n, torch.Generator(device).manual_seed(1))


def contents(memory):
    """By each transition's state: its return, its discount and the views after it."""
    _, sample = memory.sample(400, memory.widest)
    afters = [v[:n, 0] for v, n in zip(sample.after_views, sample.after_counts, strict=True)]
    rows = zip(sample.views[:, 0], sample.returns, sample.discounts, afters, strict=True)
    return {int(s): (float(r), float(d), after.tolist()) for s, r, d, after in rows}


def lookup(values):
    return lambda views: torch.tensor([values[int(each)] for each in views], device=views.device)


def padded(*decisions):
    """The views that follow each transition, filled out with state 0, and how many are real."""
    rows = [view(*states, *[0] * (2 - len(states))) for states in decisions]
    return torch.tensor(np.stack(rows)), torch.tensor([len(states) for states in decisions])


def test_the_online_network_picks_and_the_target_network_values():
    online = lookup({1: [1.0, 5.0], 2: [-3.0, -4.0], 3: [-2.0, -9.0], 4: [0.0, 0.0]})
    target = lookup({1: [100.0, 2.0], 2: [50.0, 50.0], 3: [-6.0, 70.0], 4: [9.0, 9.0]})
    returns, discounts = torch.tensor([1.0, 2.0, 3.0]), torch.tensor([0.5, 0.25, 0.0])
    sample = Sample(None, None, returns, discounts, *padded([1], [2, 3], [4]), None)
    assert targets(online, target, sample).tolist() == [1 + 0.5 * 2, 2 + 0.25 * -6, 3]


def test_an_option_that_does_not_exist_is_never_the_best(device):
    values = lookup({0: [99.0], 1: [-5.0], 2: [-1.0], 3: [-2.0]})
    columns = torch.zeros(2), torch.ones(2), *padded([1], [2, 3])
    sample = Sample(None, None, *(each.to(device.torch_device) for each in columns), None)
    assert targets(values, values, sample).tolist() == [-5, -1]


def test_returns_run_for_n_steps_and_stop_at_an_end_or_an_exploratory_move(device):
    memory = replay(n=3, device=device.torch_device)
    memory.add(batch(step(1, 0, 1, 0.5, 2), step(11, 0, 64, 0.5, 12, lane=1)))
    memory.add(batch(step(2, 0, 2, 0.5, 3, follows=True), step(12, 0, 8, 0.5, 13, lane=1)))
    memory.add(batch(step(3, 0, 4, 0.5, 4, 40, follows=True), step(4, 0, 8, 0, 5, follows=True)))
    assert contents(memory) == {
        1: (1 + 1 + 1, 0.125, [4, 40]),
        2: (2 + 2 + 2, 0, [5]),
        3: (4 + 4, 0, [5]),
        4: (8, 0, [5]),
        11: (64, 0.5, [12]),
        12: (8, 0.5, [13]),
    }


@pytest.mark.parametrize(("capacity", "views", "kept"), [(3, 50, [7, 8, 9]), (8, 5, [8, 9])])
def test_whichever_ring_fills_first_only_whole_transitions_are_sampled(capacity, views, kept):
    memory = replay(capacity=capacity, views=views)
    for state in range(1, 10):
        memory.add(batch(step(state, 0, state, 0.5, state, state + 100)))
    assert contents(memory) == {state: (state, 0.5, [state, state + 100]) for state in kept}


def test_sampling_follows_the_priorities_and_the_weights_undo_it(device):
    memory, on = replay(device=device.torch_device), device.torch_device
    memory.add(batch(*(step(state, 0, 0, 0, 1) for state in (1, 2, 3))))
    memory.reprioritise(torch.arange(3, device=on), torch.tensor([1.0, -4, 25], device=on))
    memory.add(batch(step(4, 0, 0, 0, 1)))
    _, sample = memory.sample(1300, 1)
    states = sample.views[:, 0].tolist()
    assert Counter(states) == pytest.approx({1: 100, 2: 200, 3: 500, 4: 500}, abs=2)
    weights = dict(zip(states, sample.weights.tolist(), strict=True))
    assert weights == pytest.approx({1: 1, 2: 0.7579, 3: 0.5253, 4: 0.5253}, abs=1e-3)


def test_the_network_is_dueling_and_a_views_values_do_not_depend_on_its_batch():
    network, views = Network(network_sense("abc")), view(*range(100))
    values = network.values(views)
    assert values[:3] == pytest.approx(network.values(views[:3]), abs=1e-6)
    with torch.no_grad():
        network.head.bias += torch.tensor([1.0, 7, 7, 7])
    assert network.values(views) == pytest.approx(values + 1, abs=1e-5)


CHAIN = batch(
    *(step(1, 0, 0, 0.5, 2), step(1, 1, 0.25, 0, 1), step(2, 0, -1, 0, 1), step(2, 1, 2, 0, 1))
)


def test_it_learns_a_delayed_reward(device):
    learner = DeepQLearner(network_sense("ab"), SMALL, [], 1, device)
    for turn in range(200):
        learner.learn(CHAIN, pace=1 - turn / 200)
    assert learner.values(view(1, 2)) == pytest.approx(np.array([[1, 0.25], [-1, 2]]), abs=0.05)


def test_a_snapshot_carries_on_exactly(device):
    recipe, one = replace(SMALL, capacity=1), batch(step(1, 0, 1, 0.5, 2))
    first, second = (DeepQLearner(network_sense("ab"), recipe, [], n, device) for n in (1, 2))
    for _ in range(7):
        first.learn(one, pace=1)
    second.restore(first.snapshot())
    losses = [[float(each.learn(one, 1)) for _ in range(9)] for each in (first, second)]
    assert losses[0] == losses[1]


def test_late_transitions_with_more_options_and_stored_ones_are_learned_from(device):
    stored = [step(3, 0, 2, 0, 1)] * 4096
    learner = DeepQLearner(network_sense("a"), SMALL, stored, 1, device)
    for turn in range(400):
        late = [step(1, 0, 0, 0.5, 2, 2, 3)] * (turn > 20)
        learner.learn(batch(step(2, 0, -1, 0, 1), *late), pace=1 - turn / 400)
    assert learner.values(view(1, 2, 3))[:, 0] == pytest.approx([1, -1, 2], abs=0.05)


def test_at_no_pace_nothing_is_learned(device):
    learner = DeepQLearner(network_sense("ab"), SMALL, [], 1, device)
    for _ in range(10):
        learner.learn(CHAIN, pace=1)
    before = learner.values(view(1, 2)).tolist()
    learner.learn(CHAIN, pace=0)
    assert learner.values(view(1, 2)).tolist() == before


def test_an_infinite_reward_shows_in_the_loss(device):
    learner = DeepQLearner(network_sense("a"), replace(SMALL, updates=6), [], 1, device)
    assert not np.isfinite(float(learner.learn(batch(step(1, 0, np.inf, 0.5, 1)), pace=1)))


def test_it_says_where_it_trains():
    device = best_device()
    assert ("the CPU" in str(device)) != torch.cuda.is_available()
