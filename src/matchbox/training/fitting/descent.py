"""Fitting a network to samples, by gradient descent on the error in the chance of winning.

torch keeps the weights and takes the steps. The gradient is worked out in numba, because a board
touches so few rows that autograd would spend most of its time on the rest.
"""

import math
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from numba import njit
from safetensors.numpy import save

from matchbox.agents.search import network
from matchbox.agents.search.hooks import Array
from matchbox.agents.search.lanes import CELLS, WIDTH
from matchbox.agents.search.network import SCORE_UNIT, SECOND_SIDE, SHAPES, row_of, stage_of

UNITS = {
    "rows": network.SUM_UNIT,
    "start": network.SUM_UNIT,
    "outputs": network.OUTPUT_UNIT,
    "terms": network.TERM_UNIT * SCORE_UNIT,
    "tempo": SCORE_UNIT,
}
_LARGEST = {"rows": 3.5, "start": 3.5, "outputs": network.LARGEST_OUTPUT / network.OUTPUT_UNIT}
"""So that no board's sums, and no product in the output, can overflow 16 bits."""
_BATCH = 2048
_SMOOTHING_PERIOD = 8
_FAST: dict[str, Any] = {"fastmath": True, "error_model": "numpy"}

type Weights = dict[str, Array]


class Lesson(NamedTuple):
    scale: float
    """The score at which the odds of winning are e to 1."""
    passes: int
    rate: float
    decay: float
    """How hard the network's weights are pulled towards 0. Fewer samples need more."""
    smoothing: float
    """How hard a piece's rows are pulled towards those of the four squares next to it."""


def fresh_weights(chance: np.random.Generator) -> Weights:
    """They score every position at its baseline."""
    weights = {name: np.zeros(shape, np.float32) for name, shape in SHAPES.items()}
    weights["rows"][:] = chance.normal(0, 0.04, SHAPES["rows"])
    weights["rows"].reshape(2, SECOND_SIDE, -1)[:, 0] = 0
    weights["start"][:] = 0.25
    return weights


def load_weights(path: Path) -> Weights:
    stored = network.read_weights(path)
    return {name: stored[name].astype(np.float32) / unit for name, unit in UNITS.items()}


def save_weights(weights: Weights, path: Path) -> None:
    rounded = {name: np.rint(weights[name] * unit).astype(np.int16) for name, unit in UNITS.items()}
    unfinished = path.with_suffix(".part")
    unfinished.write_bytes(save(rounded))
    unfinished.replace(path)


@njit(**_FAST)
def targets_of(samples: Array, scale: float, foresight: float) -> Array:
    """Each sample's chance of winning, as a fading average of the scores from there to the end.

    That looks much further than the sample's own search, with far less noise than the result.
    """
    targets, outlook = np.empty(len(samples), np.float32), 0.0
    for index in range(len(samples) - 1, -1, -1):
        sample = samples[index]
        sign = 1 - 2 * sample.turn
        if sample.last:
            outlook = sign * sample.result
        outlook += (1 - foresight) * (sign * math.tanh(sample.score / scale / 2) - outlook)
        targets[index] = (1 + sign * outlook) / 2
    return targets


def descend(
    weights: Weights, samples: Array, targets: Array, lesson: Lesson, chance: np.random.Generator
) -> float:
    """Improve `weights` in place, and return the last pass's mean squared error."""
    slopes = {name: np.zeros_like(array) for name, array in weights.items()}
    tensors = {name: torch.from_numpy(array) for name, array in weights.items()}
    for name, tensor in tensors.items():
        tensor.grad = torch.from_numpy(slopes[name])
    groups = [
        {"params": [tensors[name] for name in ("rows", "outputs")], "weight_decay": lesson.decay},
        {"params": [tensors[name] for name in ("start", "terms", "tempo")], "weight_decay": 0},
    ]
    optimiser = torch.optim.AdamW(groups, fused=True)
    batches, step, error = math.ceil(len(samples) / _BATCH), 0, 0.0
    for _ in range(lesson.passes):
        error = 0.0
        for batch in np.array_split(chance.permutation(len(samples)), batches):
            rate = lesson.rate * (1 - step / (lesson.passes * batches))
            for group in optimiser.param_groups:
                group["lr"] = rate
            error += add_slopes(weights, slopes, samples.take(batch), targets[batch], lesson.scale)
            optimiser.step()
            optimiser.zero_grad(set_to_none=False)
            if (step := step + 1) % _SMOOTHING_PERIOD == 0:
                _smooth(tensors["rows"], _SMOOTHING_PERIOD * rate * lesson.smoothing)
            for name, largest in _LARGEST.items():
                tensors[name].clamp_(-largest, largest)
    return error / len(samples)


def _smooth(rows: torch.Tensor, share: float) -> None:
    boards = rows.view(-1, 8, 8, WIDTH)
    for axis in (1, 2):
        flow = boards.diff(dim=axis) * share
        boards.narrow(axis, 0, 7).add_(flow)
        boards.narrow(axis, 1, 7).sub_(flow)


def add_slopes(
    weights: Weights, slopes: Weights, samples: Array, targets: Array, scale: float
) -> float:
    """Add the gradient of the summed squared error to `slopes`, and return that error."""
    arrays = (tuple(each[name] for name in SHAPES) for each in (weights, slopes))
    return float(_add_slopes(*arrays, samples, targets, scale))


@njit(**_FAST)
def _add_slopes(weights: Any, slopes: Any, samples: Array, targets: Array, scale: float) -> float:
    rows, start, outputs, terms, tempo = weights
    row_slopes, start_slopes, output_slopes, term_slopes, tempo_slopes = slopes
    sums, active = np.empty((2, WIDTH), np.float32), np.empty((2, CELLS), np.uint64)
    total, zero, one = 0.0, np.float32(0), np.float32(1)
    for index, sample in enumerate(samples):
        pieces = _list_rows(sample, active)
        stage = stage_of(pieces)
        output, early = tempo[stage], np.float32(sample.phase / network.FULL_PHASE)
        blend, counts = (early, one - early), sample.counts
        for view in range(2):
            for lane in range(WIDTH):
                sums[view, lane] = start[lane]
            for piece in range(pieces):
                row = active[view, piece]
                for lane in range(WIDTH):
                    sums[view, lane] += rows[row, lane]
            for lane in range(WIDTH):
                clipped = sums[view, lane] = min(max(sums[view, lane], zero), one)
                output += clipped * clipped * outputs[stage, view, lane]
            for term in range(WIDTH):
                output += np.float32(counts[term]) * blend[view] * terms[view, term]

        guess = 1 / (1 + math.exp(-(sample.baseline + SCORE_UNIT * output) / scale))
        error = guess - targets[index]
        total += error * error
        slope = np.float32(2 * error * guess * (1 - guess) * SCORE_UNIT / scale)
        tempo_slopes[stage] += slope
        for view in range(2):
            for lane in range(WIDTH):
                clipped = sums[view, lane]
                output_slopes[stage, view, lane] += slope * clipped * clipped
                through = slope * (clipped + clipped) * outputs[stage, view, lane]
                sums[view, lane] = through if clipped < one else zero
            for lane in range(WIDTH):
                start_slopes[lane] += sums[view, lane]
                term_slopes[view, lane] += slope * blend[view] * np.float32(counts[lane])
            for piece in range(pieces):
                row = active[view, piece]
                for lane in range(WIDTH):
                    row_slopes[row, lane] += sums[view, lane]
    return total


@njit(_nrt=False, **_FAST)
def _list_rows(sample: Any, active: Array) -> int:
    """Each piece's row as the mover sees it, and as the other side does. Returns how many."""
    pieces = 0
    for square in range(CELLS):
        cell = sample.cells[square]
        for view in range(2):
            side = (sample.turn ^ view) & 1
            active[view, pieces] = row_of(cell, square, side, sample.flips[side])
        pieces += cell != 0
    return pieces
