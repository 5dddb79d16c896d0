"""Chess for the search."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from matchbox.agents.chess import evaluation, exchange, instinct, moves, node, sketch
from matchbox.agents.knowledge import shipped_network
from matchbox.agents.search import hooks
from matchbox.agents.search.network import Network, open_network


class ChessTree(NamedTuple):
    nodes: hooks.Array
    network: Network
    sight: hooks.Array


def _plant(plies: int, network: Path | None) -> ChessTree:
    return ChessTree(
        np.zeros(plies, node.NODE), open_network(network), np.zeros(1, instinct.SIGHT)[0]
    )


CHESS = hooks.Engine(
    ChessTree,
    _plant,
    node.load,
    node.move_code,
    {
        hooks.generate: moves.generate,
        hooks.make: node.make,
        hooks.make_pass: node.make_pass,
        hooks.gain: exchange.gain,
        hooks.evaluate: evaluation.evaluate,
        hooks.material: evaluation.material,
        hooks.sketch: sketch.sketch,
        hooks.verdict: evaluation.verdict,
        hooks.hazard: exchange.hazard,
        hooks.glance: instinct.glance,
        hooks.promise: instinct.promise,
        hooks.gesture: node.gesture,
        hooks.patterns: evaluation.patterns,
        hooks.stuck_result: evaluation.stuck_result,
    },
    hooks.Style(
        margin=75,
        window=20,
        reduction=100,
        patience=6,
        singular_depth=6,
        correction=50,
        tabled_depth=0,
        daring=True,
        few_evasions=True,
    ),
    shipped_network("chess"),
)
