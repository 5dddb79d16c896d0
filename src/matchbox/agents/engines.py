"""Each game's engine, compiled once on a machine and then loaded from a cache."""

from dataclasses import replace
from functools import cache
from random import Random

import numba
from filelock import FileLock

from matchbox.agents.cache import cache_folder
from matchbox.agents.checkers import CHECKERS
from matchbox.agents.chess import CHESS
from matchbox.agents.search import root, sketches
from matchbox.agents.search.driver import Searcher
from matchbox.agents.search.hooks import Engine
from matchbox.agents.surround import SURROUND
from matchbox.games import GAMES

ENGINES = {"chess": CHESS, "checkers": CHECKERS, "surround": SURROUND}

_ENTRY_POINTS = (root.list_root_moves, root.iterate, root.count_leaves, sketches.sketch_moves)
_ANY_VIEW_SIZE = 1024


@cache
def load_engine(game: str) -> Engine:
    """Compile or load all of a game's code, so that no later search pauses for it."""
    searcher = Searcher(replace(ENGINES[game], network=None), 1)
    _enable_caching()
    # Processes that start together compile once between them.
    with FileLock(cache_folder() / "lock"):
        searcher.set_up(GAMES[game].start(None), 0, Random(0))
        next(searcher.deepen(1))
        next(searcher.perft(2))
        sketches.Sketcher(ENGINES[game], _ANY_VIEW_SIZE).sketch(GAMES[game].start(None), 0)
    return ENGINES[game]


@cache
def _enable_caching() -> None:
    numba.config.CACHE_DIR = str(cache_folder())
    for function in _ENTRY_POINTS:
        function.enable_caching()
