"""Surround for the search."""

from typing import NamedTuple

import numpy as np

from matchbox.agents.search import hooks
from matchbox.agents.surround import evaluation, node, sketch


class SurroundTree(NamedTuple):
    nodes: hooks.Array


SURROUND = hooks.Engine(
    SurroundTree,
    lambda plies, network: SurroundTree(np.zeros(plies, node.NODE)),
    node.load,
    node.move_code,
    {
        hooks.generate: node.generate,
        hooks.make: node.make,
        hooks.gesture: node.gesture,
        hooks.stuck_result: node.stuck_result,
        hooks.evaluate: evaluation.evaluate,
        hooks.sketch: sketch.sketch,
    },
    hooks.Style(margin=85),
)
