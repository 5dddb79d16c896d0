"""Surround for the search."""

from typing import NamedTuple

from matchbox.agents.search import hooks
from matchbox.agents.surround import evaluation, node, sketch


class SurroundTree(NamedTuple):
    nodes: hooks.Array


SURROUND = hooks.Engine(
    SurroundTree,
    node.NODE,
    node.load,
    node.move_code,
    {
        hooks.generate: node.generate,
        hooks.make: node.make,
        hooks.make_pass: node.never,
        hooks.gain: node.no_gain,
        hooks.is_drawn: node.never,
        hooks.stuck_result: node.stuck_result,
        hooks.evaluate: evaluation.evaluate,
        hooks.material: node.nothing,
        hooks.sketch: sketch.sketch,
    },
)
