"""Q-values as the sum of many small tables, one row from each pattern that a view shows.

A row is named by a hash that is the same in every process. It is given a place in one shared array
when it is first written, and until then it reads as the zeros in place 0.
"""

from typing import Any

import numpy as np
from numba import njit

from matchbox.agents.learners.model import Weights
from matchbox.agents.learners.sense import Integers, Part, Sense, Sight, Values, Views

_ROW_BITS = 20
_ROWS = _USED = 1 << _ROW_BITS
"""The entry after the last row's counts the places in use."""
_MULTIPLIER = 0x2545F4914F6CDD1D
_SAVED_BYTES = 500_000


class Tables:
    def __init__(self, sense: Sense) -> None:
        longest = max(len(each.parts) for each in sense.patterns)
        padded = [
            (each.context, *each.parts, *[Part(0, 0)] * (longest - len(each.parts)))
            for each in sense.patterns
        ]
        tables: dict[str | int, int] = {}
        names = (each.shared or number for number, each in enumerate(sense.patterns))
        salts = np.array([tables.setdefault(name, len(tables) + 1) for name in names])
        self._patterns = np.array(padded, np.int32), salts
        self._outputs = sense.outputs
        self.load({"rows": np.zeros(0, np.int32), "values": np.zeros((0, sense.outputs))})

    def values(self, views: Views) -> Values:
        values: Values = _values(self._cells, self._places, self._patterns, views)
        return values

    def update(
        self,
        views: Views,
        outputs: Integers,
        rewards: Values,
        discounts: Values,
        after: Sight,
        alpha: float,
    ) -> float:
        """Apply the Q-learning rule to each transition in turn. Returns the mean squared error."""
        taken = views, outputs, rewards, discounts
        return float(_update(self._cells, self._places, self._patterns, *taken, *after, alpha))

    def weights(self, exact: bool = False) -> Weights:
        """Unless `exact`, in half precision and without the least of the rows, to save space."""
        rows = np.flatnonzero(self._places[:_ROWS]).astype(np.int32)
        values = self._cells[self._places[rows]]
        if exact:
            return {"rows": rows, "values": values}
        room = _SAVED_BYTES // (4 + 2 * self._outputs)
        kept = np.sort(np.argsort(np.abs(values).max(axis=1), kind="stable")[-room:])
        return {"rows": rows[kept], "values": values[kept].astype(np.float16)}

    def load(self, weights: Weights) -> None:
        used = len(weights["rows"])
        self._cells = np.zeros((1 + _ROWS, self._outputs), np.float32)
        self._cells[1 : 1 + used] = weights["values"]
        self._places = np.zeros(_ROWS + 1, np.int32)
        self._places[weights["rows"]] = np.arange(1, 1 + used)
        self._places[_USED] = used


@njit(cache=True)
def _find_rows(patterns: Any, view: Any, rows: Any) -> int:
    """Fill `rows` with the row of each pattern that is not silent, and count them."""
    parts, salts = patterns
    count = 0
    for number in range(len(salts)):
        key = 0
        for part in range(1, parts.shape[1]):
            key = key << 8 | view[parts[number, part, 0]] & parts[number, part, 1]
        if key:
            context = view[parts[number, 0, 0]] & parts[number, 0, 1]
            key = (key * _MULTIPLIER ^ (salts[number] << 8 | context)) * _MULTIPLIER
            key = (key ^ key >> 32) * _MULTIPLIER
            rows[count] = key >> 64 - _ROW_BITS & _ROWS - 1
            count += 1
    return count


@njit(cache=True)
def _values(cells: Any, places: Any, patterns: Any, views: Any) -> Any:
    values = np.zeros((len(views), cells.shape[1]), np.float32)
    rows = np.empty(len(patterns[1]), np.int64)
    for number in range(len(views)):
        for row in rows[: _find_rows(patterns, views[number], rows)]:
            for output in range(cells.shape[1]):
                values[number, output] += cells[places[row], output]
    return values


@njit(cache=True)
def _update(
    cells: Any,
    places: Any,
    patterns: Any,
    views: Any,
    outputs: Any,
    rewards: Any,
    discounts: Any,
    after_views: Any,
    after_counts: Any,
    alpha: float,
) -> float:
    """Q(s,a) += alpha * (r + gamma * max Q(s',a') - Q(s,a)), shared among the rows of Q(s,a)."""
    found = np.empty(len(patterns[1]), np.int64)
    start, squares = 0, 0.0
    for number in range(len(views)):
        after = after_views[start : start + after_counts[number]]
        start += len(after)
        error = rewards[number] + discounts[number] * _values(cells, places, patterns, after).max()
        rows, output = found[: _find_rows(patterns, views[number], found)], outputs[number]
        for row in rows:
            if not places[row]:
                places[row] = places[_USED] = places[_USED] + 1
            error -= cells[places[row], output]
        for row in rows:
            cells[places[row], output] += alpha * error / len(rows)
        squares += error * error
    return squares / len(views)
