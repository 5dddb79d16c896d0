"""Each game's engine, compiled once on a machine and then loaded from a cache."""

import hashlib
import os
from functools import cache
from importlib.resources import files
from pathlib import Path
from random import Random

import numba
from filelock import FileLock
from platformdirs import user_cache_path

from matchbox.agents.checkers import CHECKERS
from matchbox.agents.chess import CHESS
from matchbox.agents.search import alphabeta, sketches
from matchbox.agents.search.driver import Searcher
from matchbox.agents.search.hooks import Engine
from matchbox.agents.surround import SURROUND
from matchbox.games import GAMES

ENGINES = {"chess": CHESS, "checkers": CHECKERS, "surround": SURROUND}

_ENTRY_POINTS = (
    alphabeta.list_root_moves,
    alphabeta.search_root,
    alphabeta.count_leaves,
    alphabeta.descend,
    sketches.sketch_moves,
)
_ANY_VIEW_SIZE = 1024
_COMPILED_SOURCES = (*(f"agents/{name}/*.py" for name in ("search", *ENGINES)), "games/*/rules.py")


@cache
def load_engine(game: str) -> Engine:
    """Compile or load all of a game's code, so that no later search pauses for it."""
    searcher = Searcher(ENGINES[game], 1)
    # Processes that start together compile once between them.
    with FileLock(_open_cache() / "lock"):
        searcher.set_up(GAMES[game].start(None), 0, Random(0))
        next(searcher.deepen(1))
        next(searcher.perft(2))
        sketches.Sketcher(ENGINES[game], _ANY_VIEW_SIZE).sketch(GAMES[game].start(None), 0)
    return ENGINES[game]


@cache
def _open_cache() -> Path:
    """numba misses edits to a callee in another file, so the folder is named by all the sources."""
    package = Path(str(files("matchbox")))
    sources = sorted(path for pattern in _COMPILED_SOURCES for path in package.glob(pattern))
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:16]
    home = os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("matchbox", appauthor=False)
    folder = Path(home, f"engine-{digest}")
    folder.mkdir(parents=True, exist_ok=True)
    numba.config.CACHE_DIR = str(folder)
    for function in _ENTRY_POINTS:
        function.enable_caching()
    return folder
