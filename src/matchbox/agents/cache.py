"""The folder for what is made once on a machine: compiled code, and the endgame tables."""

import hashlib
import os
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock
from platformdirs import user_cache_path

_COMPILED_SOURCES = (
    *(f"agents/{name}/*.py" for name in ("search", "chess", "checkers", "surround")),
    "games/*/rules.py",
)


@cache
def cache_folder() -> Path:
    """numba misses edits to a callee in another file, so the folder is named by all the sources."""
    package = Path(str(files("matchbox")))
    sources = sorted(path for pattern in _COMPILED_SOURCES for path in package.glob(pattern))
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:16]
    home = os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("matchbox", appauthor=False)
    folder = Path(home, f"engine-{digest}")
    folder.mkdir(parents=True, exist_ok=True)
    return folder


@cache
def cached_array(name: str, make: Callable[[], Any]) -> Any:
    """Mapped from its file, so that every worker shares the one copy."""
    path = cache_folder() / f"{name}.npy"
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            unfinished = path.with_suffix(".part")
            with unfinished.open("wb") as file:
                np.save(file, make(), allow_pickle=False)
                os.fsync(file.fileno())
            unfinished.replace(path)
    return np.asarray(np.load(path, mmap_mode="c", allow_pickle=False))
