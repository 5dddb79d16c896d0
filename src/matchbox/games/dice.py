"""Chance that follows from a seed, and seeds as people type them."""

import re
import struct
from hashlib import blake2b
from random import Random
from typing import Any

import numpy as np

from matchbox.games.base import BadPosition

_SEED_LIMIT = 10**18


class Dice:
    """Each draw is a hash of the seed, the moment and a count.

    So there is no state to store, two runs on one seed meet the same luck at the same moment, and
    no library's upgrade changes a stored game. The methods are those that MinAtar calls on numpy.
    """

    def __init__(self, seed: int, moment: int = 0) -> None:
        self._seed, self._moment, self._draws = seed, moment, 0

    def rand(self, size: int | None = None) -> Any:
        if size:
            return np.array([self.rand() for _ in range(size)])
        self._draws += 1
        digest = blake2b(struct.pack("<3q", self._seed, self._moment, self._draws), digest_size=6)
        return int.from_bytes(digest.digest()) / 2**48

    def randint(self, low: int, high: int | None = None, size: int | None = None) -> Any:
        """From `low` up to but not including `high`, or from 0 if there is no `high`."""
        if size:
            return np.array([self.randint(low, high) for _ in range(size)])
        low, high = (0, low) if high is None else (low, high)
        return low + int(self.rand() * (high - low))


def deal_seed(rng: Random) -> str:
    return str(rng.randrange(_SEED_LIMIT))


def read_seed(text: str) -> tuple[int, list[str]]:
    """The seed that begins a typed position, and the words after it."""
    found = re.fullmatch(r"(?:seed:? ?)?#?([0-9]{1,18})((?: \w+)*)", text.lower())
    if not found:
        raise BadPosition("This game starts from a seed: a whole number of up to 18 digits.")
    return int(found[1]), found[2].split()
