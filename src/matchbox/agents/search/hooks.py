"""What a game brings to the search.

A game's tree is a NamedTuple of its own whose `nodes` are numpy records, one for each ply of the
line being searched. Each hook picks its implementation by that class while numba compiles. Unlike
passing functions as arguments, this can be cached on disk.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from numba.extending import overload

from matchbox.agents.search.bits import JIT_OPTIONS
from matchbox.games.base import Move

type Tree = Any
type Node = Any
type Array = Any

NODE_FIELDS = [
    ("key", "i8"),  # The position's hash.
    ("turn", "i8"),
    ("quiet_plies", "i8"),  # Plies since the last move that cannot be undone.
    ("forced", "i8"),  # The side to move must answer something: check, or a compulsory capture.
]
"""Every game's node starts with these."""

MAX_MOVES = 256
SQUARE_PAIRS = 4096
"""A move's low twelve bits say where it goes from and to, which is what ordering remembers."""
TARGET_BITS = 63 << 6


@dataclass(frozen=True)
class Engine:
    tree_class: type[Tree]
    node_type: Any
    load: Callable[[Tree, Any, int], Sequence[int]]
    """Write a state and a seat into node 0, and return the keys of the positions before it."""
    move_code: Callable[[Any, int], Move]
    """The referee's code for a move that arises from a state."""
    hooks: dict[Callable[..., Any], Callable[..., Any]]

    def __post_init__(self) -> None:
        _IMPLEMENTATIONS[self.tree_class] = self.hooks


_IMPLEMENTATIONS: dict[type, dict[Callable[..., Any], Callable[..., Any]]] = {}


def _hook(declaration: Any) -> Any:
    @overload(declaration, jit_options=JIT_OPTIONS, strict=False)
    def _select(*args: Any) -> Any:
        return _IMPLEMENTATIONS[args[0].instance_class][declaration]

    return declaration


@_hook
def generate(tree: Tree, ply: int, moves: Array, quiet_too: bool) -> Any:
    """Fill `moves` with legal moves and count them: all, or just those that win material."""


@_hook
def make(tree: Tree, ply: int, move: int) -> Any:
    """Write the node after `move` at `ply + 1`."""


@_hook
def make_pass(tree: Tree, ply: int) -> Any:
    """Write the node after passing, and return True, if having the move is surely no burden."""


@_hook
def evaluate(tree: Tree, ply: int) -> Any:
    """The worth of the position to the side to move."""


@_hook
def material(tree: Tree, ply: int) -> Any:
    """Like `evaluate`, counting the pieces alone."""


@_hook
def gain(tree: Tree, ply: int, move: int) -> Any:
    """For ordering: positive for a move that wins material, negative if it loses some, else 0."""


@_hook
def sketch(tree: Tree, ply: int, replies: Array, view: Array) -> Any:
    """For the learners: draw the position in a blank view, as the side that just moved sees it."""


@_hook
def is_drawn(tree: Tree, ply: int) -> Any:
    """Whether a rule other than repetition has drawn the game."""


@_hook
def stuck_result(tree: Tree, ply: int) -> Any:
    """For a side with no legal move: -1 if it has lost, 0 for a draw, 1 if it has won."""
