"""Checkers for the search."""

from typing import NamedTuple

from matchbox.agents.checkers import evaluation, node, sketch
from matchbox.agents.search import hooks


class CheckersTree(NamedTuple):
    nodes: hooks.Array


CHECKERS = hooks.Engine(
    CheckersTree,
    node.NODE,
    node.load,
    node.move_code,
    {
        hooks.generate: node.generate,
        hooks.make: node.make,
        hooks.make_pass: node.make_pass,
        hooks.gain: node.gain,
        hooks.is_drawn: node.is_drawn,
        hooks.stuck_result: node.stuck_result,
        hooks.evaluate: evaluation.evaluate,
        hooks.material: evaluation.material,
        hooks.sketch: sketch.sketch,
    },
)
