"""Making minimax's networks and books."""

import json
from random import Random

import numpy as np
import pytest
import torch
from typer.testing import CliRunner

from matchbox.agents import create_agent
from matchbox.agents.duel import Tally, duel, fresh_starts
from matchbox.agents.knowledge import book_key, shipped_network
from matchbox.agents.search.network import FULL_PHASE, SCORE_UNIT
from matchbox.cli import build_app
from matchbox.games import GAMES
from matchbox.training.fitting import descent
from matchbox.training.fitting.selfplay import SAMPLE
from tests.support import static_score

CHECKERS = GAMES["checkers"]


def run(*args):
    result = CliRunner().invoke(build_app(), [*map(str, args), "--json"], catch_exceptions=False)
    return json.loads(result.stdout)


def output_by_torch(weights, sample):
    squares = np.flatnonzero(sample["cells"])
    stage, early = (len(squares) - 1) // 4, sample["phase"] / FULL_PHASE
    terms = early * weights["terms"][0] + (1 - early) * weights["terms"][1]
    output = weights["tempo"][stage] + terms @ torch.tensor(sample["counts"]).float()
    for view, side in enumerate((sample["turn"], 1 - sample["turn"])):
        cells = sample["cells"][squares].astype(int) ^ 8 * int(side)
        rows = weights["rows"][64 * cells + (squares ^ sample["flips"][side])]
        sums = (weights["start"] + rows.sum(0)).clamp(0, 1)
        output = output + sums**2 @ weights["outputs"][stage, view]
    return sample["baseline"] + SCORE_UNIT * output


def test_the_gradient_is_autograds():
    chance, samples = np.random.default_rng(1), np.zeros(6, SAMPLE)
    samples["cells"] = chance.choice([0] * 9 + [1, 2, 9, 13], samples["cells"].shape)
    samples["counts"] = chance.integers(-1, 2, samples["counts"].shape)
    samples["turn"], samples["flips"], samples["phase"] = [0, 1] * 3, (7, 56), 9
    samples["baseline"], targets = 100, chance.random(6, np.float32)
    weights = descent.load_weights(shipped_network("chess"))
    slopes = {name: np.zeros_like(array) for name, array in weights.items()}
    error = descent.add_slopes(weights, slopes, samples, targets, 900.0)

    tensors = {name: torch.tensor(array, requires_grad=True) for name, array in weights.items()}
    scores = torch.stack([output_by_torch(tensors, sample) for sample in samples])
    loss = ((torch.sigmoid(scores / 900) - torch.tensor(targets)) ** 2).sum()
    loss.backward()
    assert error == pytest.approx(loss.item(), rel=1e-4)
    for name, tensor in tensors.items():
        assert slopes[name].any() and np.allclose(slopes[name], tensor.grad, atol=1e-5), name


def test_the_search_scores_a_position_as_the_fitting_does():
    stored = descent.load_weights(shipped_network("chess"))
    weights = {name: torch.tensor(array) for name, array in stored.items()}
    searcher, rng = create_agent(GAMES["chess"], "minimax").searcher, Random(1)
    state, sample = GAMES["chess"].start(None), np.zeros(1, SAMPLE)[0]
    for _ in range(60):
        state = state.play_on(rng.choice(state.moves))
        score = static_score(searcher, GAMES["chess"].start(state.board.epd()))
        for name in ("counts", "phase", "flips", "baseline"):
            sample[name] = searcher.tree.network[name]
        sample["cells"], sample["turn"] = searcher.tree.nodes["cells"][0], state.turn
        assert score == pytest.approx(output_by_torch(weights, sample).item(), abs=2.1)


def test_a_target_looks_ahead_in_its_own_game_only():
    samples = np.zeros(3, SAMPLE)
    samples["turn"], samples["result"], samples["last"] = [0, 1, 0], [1, -1, 0], [0, 1, 1]
    assert descent.targets_of(samples, 100.0, 0.5).tolist() == [0.625, 0.25, 0.5]


def test_a_network_fitted_from_scratch_beats_material_alone(tmp_path):
    blank, fitted, rng = tmp_path / "blank", tmp_path / "fitted", Random(1)
    descent.save_weights(descent.fresh_weights(np.random.default_rng(1)), blank)
    size = "--generations", 2, "--positions", 20_000
    assert (
        run("fit", "checkers", "--scratch", "--out", fitted, *size, "--seed", 1)["samples"]
        >= 40_000
    )
    agents = (create_agent(CHECKERS, "minimax", model=path, nodes=300) for path in (fitted, blank))
    assert Tally.of(duel(*agents, fresh_starts(CHECKERS, rng), 160, rng)).score > 0.6


def test_a_book_grows_from_the_start_along_its_own_moves(tmp_path):
    out, start = tmp_path / "book.json", CHECKERS.start(None)
    run("book", "checkers", "--out", out, "--positions", 5, "--nodes", 2000, "--seed", 1)
    first, second, *rest = (book := json.loads(out.read_text()))
    assert first == book_key(start) and len(rest) == 3
    assert second == book_key(start.play_on(max(book[first], key=book[first].get)))
