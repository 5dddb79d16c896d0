"""What a game brings to the search.

A game's tree is a NamedTuple of its own whose `nodes` are numpy records, one for each ply of the
line being searched. Each hook picks its implementation by that class while numba compiles. Unlike
passing functions as arguments, this can be cached on disk. A game may leave out a hook whose body
here suits it.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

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
GESTURES = 768

WIN = 30_000
DECIDED = WIN - 1000
"""Scores beyond this are forced wins, less one for each ply that they take."""
INFINITY = WIN + 1
UNKNOWN = WIN + 2


class Style(NamedTuple):
    """How selective the search is in a game. Each default turns its technique off."""

    margin: int
    """The most that one more ply is expected to change a score."""
    window: int = 0
    """How far from the last iteration's score the next one first looks."""
    reduction: int = 0
    """How much less deeply late moves are searched, as a percentage of the usual."""
    patience: int = 2 * MAX_MOVES
    """Next to the leaves, about how many moves are tried before the quiet ones are given up."""
    singular_depth: int = WIN
    """From this depth, a move that is far better than the rest is searched deeper."""
    correction: int = 0
    """How much weight the evaluation's recent errors get."""
    tabled_depth: int = 1
    """Nearer the leaves than this, the table costs more than it saves. Quiescence is depth 0."""
    daring: bool = False
    """It acts on weaker signs too: a bad history, a shallower search, a swing in the evaluation."""
    few_evasions: bool = False
    """Quiescence tries no more quiet answers to a threat once one does not lose outright."""


@dataclass(frozen=True)
class Engine:
    tree_class: type[Tree]
    plant: Callable[[int, Path | None], Tree]
    """A tree of so many nodes, with the network in a file. With none it can only make moves."""
    load: Callable[[Tree, Any, int], Sequence[int]]
    """Write a state and a seat into node 0, and return the keys of the positions before it."""
    move_code: Callable[[Any, int], Move]
    """The referee's code for a move that arises from a state."""
    hooks: dict[Callable[..., Any], Callable[..., Any]]
    style: Style
    network: Path | None = None
    """The one that is shipped."""

    def __post_init__(self) -> None:
        _IMPLEMENTATIONS[self.tree_class] = self.hooks


_IMPLEMENTATIONS: dict[type, dict[Callable[..., Any], Callable[..., Any]]] = {}


def _hook(declaration: Any) -> Any:
    @overload(declaration, jit_options=JIT_OPTIONS, strict=False)
    def _select(*args: Any) -> Any:
        return _IMPLEMENTATIONS[args[0].instance_class].get(declaration, declaration)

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
    return False


@_hook
def evaluate(tree: Tree, ply: int) -> Any:
    """The worth of the position to the side to move."""


@_hook
def material(tree: Tree, ply: int) -> Any:
    """Like `evaluate`, counting the pieces alone."""
    return 0


@_hook
def gain(tree: Tree, ply: int, move: int) -> Any:
    """For ordering: positive for a move that wins material, negative if it loses some, else 0."""
    return 0


@_hook
def hazard(tree: Tree, ply: int, move: int) -> Any:
    """The material that a quiet move gives away, where that is plain without a search."""
    return 0


@_hook
def glance(tree: Tree, ply: int) -> Any:
    """Get ready for `promise` to be asked about each of the node's moves."""


@_hook
def promise(tree: Tree, ply: int, move: int) -> Any:
    """For ordering: the plain reasons for a quiet move, less those against. From -2 to 2."""
    return 0


@_hook
def gesture(tree: Tree, ply: int, move: int) -> Any:
    """For ordering: a number below GESTURES, for what sort of piece goes where."""


@_hook
def patterns(tree: Tree, ply: int) -> Any:
    """Three words, each shared by positions that the evaluation may misjudge in the same way."""
    return 0, 0, 0


@_hook
def sketch(tree: Tree, ply: int, replies: Array, view: Array) -> Any:
    """For the learners: draw the position in a blank view, as the side that just moved sees it."""


@_hook
def verdict(tree: Tree, ply: int, tables: bool) -> Any:
    """The score, if endgame `tables` or a rule other than repetition settle it, or else UNKNOWN."""
    return UNKNOWN


@_hook
def stuck_result(tree: Tree, ply: int) -> Any:
    """For a side with no legal move: -1 if it has lost, 0 for a draw, 1 if it has won."""
