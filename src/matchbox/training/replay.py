"""Prioritised replay with n-step returns, held on the device that trains."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from matchbox.training.transitions import Transitions

PRIORITY_EXPONENT = 0.5
IMPORTANCE_EXPONENT = 0.4
PRIORITY_FLOOR = 1e-3
"""Added to every error, so that nothing is passed over for good."""
_NONE = -1


class Sample(NamedTuple):
    views: Tensor
    outputs: Tensor
    returns: Tensor
    """The rewards of up to n steps, discounted."""
    discounts: Tensor
    """What the value after those steps counts for."""
    after_views: Tensor
    """The same number for each transition..."""
    after_counts: Tensor
    """...of which only the first so many are real."""
    weights: Tensor


class Replay:
    """Two rings: the transitions, and the views that follow them, whose number varies."""

    def __init__(
        self, capacity: int, view_capacity: int, view_size: int, n: int, generator: torch.Generator
    ) -> None:
        def column(kind: torch.dtype, *shape: int) -> Tensor:
            return torch.empty(shape or (capacity,), dtype=kind, device=generator.device)

        self._capacity, self._n, self._generator = capacity, n, generator
        self._views = column(torch.uint8, capacity, view_size)
        self._after_views = column(torch.uint8, view_capacity, view_size)
        self._outputs, self._starts, self._counts, self._next = (
            column(torch.int64) for _ in range(4)
        )
        self._rewards, self._discounts = column(torch.float32), column(torch.float32)
        self._priorities = column(torch.float32).zero_()
        self._highest = torch.ones((), device=generator.device)
        self._added = self._views_added = 0
        self.widest = 1
        """The most views that have followed any transition."""
        self._last_in_lane: dict[int, int] = {}

    def __len__(self) -> int:
        return min(self._added, self._capacity)

    def add(self, new: Transitions) -> None:
        """At the highest priority so far, so that each is likely to be learned from once."""
        rows = np.arange(self._added, self._added + len(new.views)) % self._capacity
        places = np.arange(self._views_added, self._views_added + len(new.after.views))
        at = self._tensor(rows)
        self._views[at] = self._tensor(new.views)
        self._after_views[self._tensor(places % len(self._after_views))] = self._tensor(
            new.after.views
        )
        self._outputs[at] = self._tensor(new.outputs)
        self._rewards[at] = self._tensor(new.rewards)
        self._discounts[at] = self._tensor(new.discounts)
        self._starts[at] = self._tensor(new.after.starts + self._views_added)
        self._counts[at] = self._tensor(new.after.counts)
        self._priorities[at] = self._highest
        self._next.index_fill_(0, at, _NONE)
        self.widest = max(self.widest, int(new.after.counts.max()))
        self._link(rows.tolist(), new)
        self._added += len(rows)
        self._views_added += len(places)
        if self._views_added - self._added > len(self._after_views) - self._capacity:
            overwritten = self._starts < self._views_added - len(self._after_views)
            self._priorities.masked_fill_(overwritten, 0)

    def sample(self, count: int, width: int) -> tuple[Tensor, Sample]:
        """The rows, for `reprioritise`, and their contents. One comes from each equal stratum.

        `width` is at least `widest`. No shape depends on the data, so a GPU is never waited for.
        """
        device = self._generator.device
        totals = self._priorities[: len(self)].cumsum(0, dtype=torch.float64)
        jitter = torch.rand(count, generator=self._generator, device=device, dtype=torch.float64)
        marks = (torch.arange(1, count + 1, device=device) - jitter) / count * totals[-1]
        rows = torch.searchsorted(totals, marks)

        last, returns, discounts = rows, self._rewards[rows], self._discounts[rows]
        for _ in range(self._n - 1):
            following = self._next[last]
            going = following != _NONE
            last = torch.where(going, following, last)
            returns = torch.where(going, returns + discounts * self._rewards[last], returns)
            discounts = torch.where(going, discounts * self._discounts[last], discounts)

        places = self._starts[last, None] + torch.arange(width, device=device)
        views = self._after_views.index_select(0, places.flatten() % len(self._after_views))
        after = views.view(count, width, -1), self._counts[last]
        weights = self._priorities[rows] ** -IMPORTANCE_EXPONENT
        taken = self._views.index_select(0, rows), self._outputs[rows], returns, discounts
        return rows, Sample(*taken, *after, weights / weights.max())

    def reprioritise(self, rows: Tensor, errors: Tensor) -> None:
        # A run that has diverged may sample again before its loss is read.
        priorities = (errors.nan_to_num(0, 0, 0).abs() + PRIORITY_FLOOR) ** PRIORITY_EXPONENT
        self._priorities[rows] = priorities
        self._highest.clamp_(min=priorities.max())

    def _link(self, rows: list[int], new: Transitions) -> None:
        links = []
        for row, lane, follows in zip(rows, new.lanes.tolist(), new.follows.tolist(), strict=True):
            if follows:
                links.append((self._last_in_lane[lane], row))
            self._last_in_lane[lane] = row
        if links:
            earlier, later = self._tensor(np.array(links)).T
            self._next[earlier] = later

    def _tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self._generator.device, non_blocking=True)
