"""Checkers for the search."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from matchbox.agents.cache import cached_array
from matchbox.agents.checkers import endings, evaluation, node, sketch
from matchbox.agents.knowledge import shipped_network
from matchbox.agents.search import hooks
from matchbox.agents.search.network import Network, open_network


class CheckersTree(NamedTuple):
    nodes: hooks.Array
    network: Network
    endings: hooks.Array


def _plant(plies: int, network: Path | None) -> CheckersTree:
    table = cached_array("checkers-endings", endings.solve) if network else np.zeros(0, np.uint8)
    return CheckersTree(np.zeros(plies, node.NODE), open_network(network), table)


CHECKERS = hooks.Engine(
    CheckersTree,
    _plant,
    node.load,
    node.move_code,
    {
        hooks.generate: node.generate,
        hooks.make: node.make,
        hooks.gain: node.gain,
        hooks.gesture: node.gesture,
        hooks.verdict: evaluation.verdict,
        hooks.stuck_result: evaluation.stuck_result,
        hooks.evaluate: evaluation.evaluate,
        hooks.material: evaluation.material,
        hooks.sketch: sketch.sketch,
    },
    hooks.Style(margin=45, window=12, reduction=100, tabled_depth=2),
    shipped_network("checkers"),
)
