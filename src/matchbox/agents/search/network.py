"""The fitted evaluation: what a position is worth beyond the game's own baseline.

Each side sees the board from its own seat, and sums a row of weights for every piece on its
square. Both sums are clipped, squared and weighed into one score, by weights that depend on how
many pieces are left.

The sums are never made afresh. Each viewpoint remembers the last board that it saw and corrects
only the cells that differ, which in a search are few. So making a move costs the network nothing.
"""

from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file

from matchbox.agents.search import lanes
from matchbox.agents.search.bits import aligned_zeros, compiled, inlined, lowest, without_lowest
from matchbox.agents.search.hooks import Array, Node
from matchbox.agents.search.lanes import CELLS, WIDTH
from matchbox.errors import Refusal

SECOND_SIDE = 8
"""A cell is 0 if it is empty, or else a kind of piece from 1 to 7, plus this for side 1."""
ROWS = 2 * SECOND_SIDE * CELLS
STAGES, _PIECES_A_STAGE = 8, 4

SUM_UNIT = 255
"""What 1 is stored as in the rows. The sums are clipped to it."""
OUTPUT_UNIT, LARGEST_OUTPUT = 128, 127
SCORE_UNIT = 200
"""The score of an output of 1."""
TERM_UNIT, FULL_PHASE = 16, 24
_LARGEST_SCORE = 2000

SHAPES = {
    "rows": (ROWS, WIDTH),
    "start": (WIDTH,),
    "outputs": (STAGES, 2, WIDTH),
    "terms": (2, WIDTH),
    "tempo": (STAGES,),
}
_VIEWPOINTS = 4
"""Two sides, each with the board mirrored or not."""
NETWORK = np.dtype(
    [
        *((name, "i2", SHAPES[name]) for name in ("rows", "start", "outputs", "terms")),
        ("counts", "i2", WIDTH),
        ("sums", "i2", (_VIEWPOINTS, WIDTH)),
        ("seen", "i1", (_VIEWPOINTS, CELLS)),
        ("before", "i1", CELLS),
        ("tempo", "i2", STAGES),
        ("flips", "i8", 2),
        ("baseline", "i8"),
        ("phase", "i8"),
        ("decisive", "i8"),  # The game took the last score as it was.
    ],
    align=True,
)
type Network = Any


def open_network(path: Path | None) -> Network:
    """With no path, a blank one."""
    network = aligned_zeros(1, NETWORK)[0]
    if path:
        for name, weights in read_weights(path).items():
            network[name] = weights
        network["sums"] = network["start"]
    return network


def read_weights(path: Path) -> dict[str, Array]:
    try:
        weights = load_file(path)
    except (OSError, SafetensorError, TypeError) as error:
        raise Refusal(f"Cannot read {path} as a network: {error}.") from None
    if {name: array.shape for name, array in weights.items()} != SHAPES:
        raise Refusal(f"{path} is not a network for minimax. matchbox fit makes those.")
    return weights


@compiled
def row_of(cell: int, square: int, side: int, flip: int) -> int:
    """`flip` turns a square into the one that it looks like from `side`'s seat."""
    return ((cell ^ SECOND_SIDE * side) * CELLS + (square ^ flip)) & (ROWS - 1)


@compiled
def stage_of(pieces: int) -> int:
    return min((pieces - 1) // _PIECES_A_STAGE, STAGES - 1)


@inlined
def judge(network: Network, node: Node, flips: tuple[int, int], pieces: int, baseline: int) -> Any:
    """The score of the node's `cells`. What it was told is kept, for self-play to record."""
    network.flips[0], network.flips[1] = flips
    network.baseline, network.decisive = baseline, True
    stage, total = stage_of(pieces) & (STAGES - 1), 0
    for side in range(2):
        sums = _look(network, node.cells, side, flips[side])
        outputs = lanes.load(network.outputs[stage, (side ^ node.turn) & 1])
        total += lanes.squared_dot(sums, outputs, SUM_UNIT)
    output = total * SCORE_UNIT // (SUM_UNIT * SUM_UNIT * OUTPUT_UNIT) + network.tempo[stage]
    return baseline + max(-_LARGEST_SCORE, min(output, _LARGEST_SCORE))


@inlined
def clear_counts(network: Network, phase: int) -> None:
    """A game may then count things of its own in `counts`. `phase` falls as the board empties."""
    network.phase = min(phase, FULL_PHASE)
    for term in range(WIDTH):
        network.counts[term] = 0


@inlined
def weigh_counts(network: Network) -> Any:
    """Each count has an early weight and a late one, and the phase decides the blend."""
    counts = lanes.load(network.counts)
    early = lanes.dot(counts, lanes.load(network.terms[0])) * network.phase
    late = lanes.dot(counts, lanes.load(network.terms[1])) * (FULL_PHASE - network.phase)
    return (early + late) // (FULL_PHASE * TERM_UNIT)


@inlined
def _look(network: Network, cells: Array, side: int, flip: int) -> Any:
    """The rows of empty cells are zero, so a piece that comes or goes is no special case."""
    viewpoint = (2 * side + (flip & 1)) & (_VIEWPOINTS - 1)
    changed = lanes.catch_up(network.seen[viewpoint], cells, network.before)
    sums = lanes.load(network.sums[viewpoint])
    while changed:
        square = lowest(changed)
        changed = without_lowest(changed)
        old = lanes.load(network.rows[row_of(network.before[square], square, side, flip)])
        new = lanes.load(network.rows[row_of(cells[square], square, side, flip)])
        sums = lanes.exchange(sums, old, new)
    lanes.store(network.sums[viewpoint], sums)
    return sums
