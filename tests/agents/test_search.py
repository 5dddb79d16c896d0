"""The shared search, on a game that it has never seen."""

import os
import subprocess
import sys
from random import Random
from typing import NamedTuple

import numpy as np

from matchbox.agents.engines import load_engine
from matchbox.agents.search import hooks
from matchbox.agents.search.driver import Searcher

WIDTH = 3
NODE = np.dtype([*hooks.NODE_FIELDS, ("place", "i8"), ("values", "i8", WIDTH**8)], align=True)


class ToyTree(NamedTuple):
    """Every node has three children, numbered as in a heap. Values are the first player's."""

    nodes: np.ndarray


def generate(tree, ply, moves, quiet_too):
    for move in range(WIDTH):
        moves[move] = move + 1
    return WIDTH if quiet_too else 0


def make(tree, ply, move):
    node, child = tree.nodes[ply], tree.nodes[ply + 1]
    child.key = child.place = node.place * WIDTH + move
    child.turn = 1 - node.turn


def value(tree, ply):
    node = tree.nodes[ply]
    return tree.nodes[0].values[node.place] * (1 - 2 * node.turn)


TOY_HOOKS = {
    hooks.generate: generate,
    hooks.make: make,
    hooks.evaluate: value,
    hooks.material: value,
    hooks.make_pass: lambda tree, ply: False,
    hooks.gain: lambda tree, ply, move: 0,
    hooks.hazard: lambda tree, ply, move: 0,
    hooks.gesture: lambda tree, ply, move: move,
    hooks.patterns: lambda tree, ply: (0, 0, 0),
    hooks.verdict: lambda tree, ply, tables: hooks.UNKNOWN,
    hooks.stuck_result: lambda tree, ply: 0,
}


def search(leaves, depth):
    def load(tree, state, seat):
        tree.nodes["values"][0, (len(leaves) - 1) // 2 :][: len(leaves)] = leaves
        return []

    def plant(plies, network):
        return ToyTree(np.zeros(plies, NODE))

    engine = hooks.Engine(ToyTree, plant, load, lambda _, move: move - 1, TOY_HOOKS, hooks.Style(1))
    searcher = Searcher(engine, 64)
    searcher.set_up(None, 0, Random(1), plain=True)
    return next(searcher.deepen(depth, first=depth))


def plain_minimax(leaves, best=max):
    if len(leaves) == 1:
        return leaves[0]
    size, other = len(leaves) // WIDTH, min if best is max else max
    return best(plain_minimax(leaves[at : at + size], other) for at in range(0, len(leaves), size))


def check_toy_trees():
    decision = search([9, -6, 0, 0, 2, 1, -4, -3, 1], 2)
    assert (decision.move, decision.score) == (1, 0)
    rng = Random(1)
    for _ in range(50):
        leaves = [rng.randint(-99, 99) for _ in range(WIDTH**7)]
        decision = search(leaves, 7)
        assert decision.score == plain_minimax(leaves)
        assert decision.nodes < sum(WIDTH**ply for ply in range(1, 8))


def in_new_process(code, **env):
    env = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), **env}
    return subprocess.check_output([sys.executable, "-c", code], env=env, text=True)


def test_it_gives_minimaxs_value_from_fewer_nodes():
    """In a process of its own, so that the toy game stays out of the engines' cache."""
    code = "from tests.agents.test_search import check_toy_trees; check_toy_trees(); print('ok')"
    assert in_new_process(code) == "ok\n"


def test_a_second_process_compiles_nothing():
    load_engine("chess")
    code = """
from matchbox.agents.engines import load_engine, root
load_engine("chess")
print(len(root.iterate.stats.cache_hits), len(root.iterate.stats.cache_misses))
"""
    assert in_new_process(code) == "1 0\n"
