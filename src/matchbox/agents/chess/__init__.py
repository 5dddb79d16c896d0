"""Chess for the search."""

from typing import NamedTuple

from matchbox.agents.chess import evaluation, exchange, moves, node, sketch
from matchbox.agents.search import hooks


class ChessTree(NamedTuple):
    nodes: hooks.Array


CHESS = hooks.Engine(
    ChessTree,
    node.NODE,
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
        hooks.is_drawn: evaluation.is_drawn,
        hooks.stuck_result: evaluation.stuck_result,
    },
)
