"""A cache of each episode's transitions, which is far quicker than playing it again."""

import hashlib
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, save

from matchbox.agents.learners.sense import Sight
from matchbox.training.transitions import Transition, Transitions

MOST_BYTES = 1 << 30
_COLUMNS = ("views", "outputs", "rewards", "discounts", "lanes", "follows")


class Shelf:
    def __init__(self, folder: Path, terms: object) -> None:
        """`terms` is everything besides an episode that its transitions depend on."""
        folder.mkdir(parents=True, exist_ok=True)
        self._folder, self._terms = folder, repr((version("matchbox"), terms))

    def take(self, episode: object) -> list[Transition] | None:
        path = self._path(episode)
        try:
            arrays = load(path.read_bytes())
        except FileNotFoundError, SafetensorError:
            return None
        path.touch()
        after = Sight(arrays.pop("after"), arrays.pop("counts"))
        return Transitions(after=after, **arrays).each()

    def put(self, episode: object, transitions: Sequence[Transition]) -> None:
        if transitions:
            batch = Transitions.of(transitions)
            arrays = {name: getattr(batch, name) for name in _COLUMNS}
            after = {"after": batch.after.views, "counts": batch.after.counts}
            self._path(episode).write_bytes(save(arrays | after))

    def prune(self) -> None:
        """Down to the limit, the longest unused first."""
        stats = {path: path.stat() for path in self._folder.iterdir()}
        paths = sorted(stats, key=lambda path: -stats[path].st_mtime)
        for path, total in zip(paths, np.cumsum([stats[p].st_size for p in paths]), strict=True):
            if total > MOST_BYTES:
                path.unlink()

    def _path(self, episode: object) -> Path:
        return self._folder / hashlib.sha256(f"{self._terms} {episode}".encode()).hexdigest()
