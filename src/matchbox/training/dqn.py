"""Deep Q-learning: Double, dueling, n-step, from a prioritised replay memory."""

import copy
import math
from collections.abc import Sequence
from typing import SupportsFloat

import numpy as np
import torch
from torch import Tensor

from matchbox.agents.learners.model import Weights
from matchbox.agents.learners.network import Network
from matchbox.agents.learners.sense import Sense, Values, Views
from matchbox.training.device import Device
from matchbox.training.recipes import Recipe, stored_count
from matchbox.training.replay import Replay, Sample
from matchbox.training.transitions import Transition, Transitions

_ADAM_STATE = ("step", "exp_avg", "exp_avg_sq")


@torch.no_grad()
def targets(online: Network, target: Network, sample: Sample) -> Tensor:
    """The online network picks among the legal options that follow, and the target values it."""
    after, counts = sample.after_views, sample.after_counts
    count, width, _ = after.shape
    legal = torch.arange(width, device=counts.device) < counts[:, None]
    if after.is_cuda or width == 1:  # Here the padding costs less than leaving it out would.
        options = online(after.flatten(0, 1)).view(count, width, -1)
    else:
        values = online(after[legal])
        options = values.new_empty(count, width, values.shape[1]).index_put_((legal,), values)
    outputs = options.shape[2]
    best = options.masked_fill(~legal[:, :, None], -math.inf).flatten(1).argmax(dim=1)
    rows = torch.arange(count, device=counts.device) * width + best // outputs
    views = after.flatten(0, 1).index_select(0, rows)
    future: Tensor = target(views).gather(1, (best % outputs)[:, None])[:, 0]
    return sample.returns + sample.discounts * future


class DeepQLearner:
    def __init__(
        self, sense: Sense, recipe: Recipe, stored: Sequence[Transition], seed: int, device: Device
    ) -> None:
        torch.manual_seed(seed)
        self.device, self._recipe, self._sense = device, recipe, sense
        self.judge = Network(sense).to(device.torch_device)
        self._target = copy.deepcopy(self.judge).requires_grad_(False)
        self._optimiser = torch.optim.Adam(self.judge.parameters(), fused=True, eps=1e-6)
        self._generator = torch.Generator(device.torch_device).manual_seed(seed)
        self._updates = 0
        self._fresh = self._replay(recipe.capacity, recipe.capacity * recipe.views_each)
        self._stored = self._replay(len(stored), sum(len(each.after) for each in stored))
        if stored:
            self._stored.add(Transitions.of(stored))

    def values(self, views: Views) -> Values:
        with self.device.autocast():
            return self.judge.values(views)

    def learn(self, fresh: Transitions, pace: float) -> SupportsFloat:
        recipe = self._recipe
        self._fresh.add(fresh)
        if len(self._fresh) < recipe.warm_up:
            return 0
        if not self._updates and self._sense.layout.grey and not self.judge.backdrop.any():
            self._take_backdrop()
        self._optimiser.param_groups[0]["lr"] = recipe.learning_rate * pace
        for _ in range(recipe.updates):
            loss = self._update()
            self._updates += 1
            if self._updates % recipe.target_period == 0:
                self._target.load_state_dict(self.judge.state_dict())
        return loss

    def _update(self) -> Tensor:
        old = stored_count(self._recipe.batch, len(self._stored))
        shares = [(self._fresh, self._recipe.batch - old), (self._stored, old)][: 1 + bool(old)]
        width = max(self._fresh.widest, self._stored.widest)
        drawn = (replay.sample(count, width) for replay, count in shares)
        rows, samples = zip(*drawn, strict=True)
        sample = Sample(*map(torch.cat, zip(*samples, strict=True))) if old else samples[0]

        with self.device.autocast():
            wanted = targets(self.judge, self._target, sample)
            found = self.judge(sample.views).gather(1, sample.outputs[:, None])[:, 0]
        losses = torch.nn.functional.huber_loss(found, wanted, reduction="none")
        loss = (sample.weights * losses).mean()
        self._optimiser.zero_grad()
        loss.backward()
        self._optimiser.step()

        errors = (wanted - found.detach()).split([count for _, count in shares])
        for (replay, _), its_rows, its_errors in zip(shares, rows, errors, strict=True):
            replay.reprioritise(its_rows, its_errors)
        mean: Tensor = loss.detach()
        return mean

    def begin_from(self, weights: Weights) -> None:
        self.judge.load(weights)
        self._target.load(weights)

    def snapshot(self) -> Weights:
        snapshot = {"updates": np.array([self._updates])}
        for role, network in (("online", self.judge), ("target", self._target)):
            snapshot |= {f"{role}/{k}": v for k, v in network.weights(exact=True).items()}
        for number, state in self._optimiser.state_dict()["state"].items():
            snapshot |= {f"{key}/{number}": state[key].cpu().numpy().copy() for key in _ADAM_STATE}
        return snapshot

    def restore(self, snapshot: Weights) -> None:
        def under(role: str) -> Weights:
            prefix = f"{role}/"
            return {k.removeprefix(prefix): v for k, v in snapshot.items() if k.startswith(prefix)}

        self._updates = int(snapshot["updates"][0])
        self.judge.load(under("online"))
        self._target.load(under("target"))
        # The fused step needs each moment laid out in memory as its parameter is.
        for number, parameter in enumerate(self.judge.parameters() if under("step") else ()):
            step, *moments = (torch.tensor(snapshot[f"{key}/{number}"]) for key in _ADAM_STATE)
            moments = [torch.empty_like(parameter).copy_(moment) for moment in moments]
            state = step.to(parameter.device), *moments
            self._optimiser.state[parameter] = dict(zip(_ADAM_STATE, state, strict=True))

    def _replay(self, capacity: int, view_capacity: int) -> Replay:
        size, n = self._sense.layout.size, self._recipe.lookahead
        return Replay(capacity, view_capacity, size, n, self._generator)

    def _take_backdrop(self) -> None:
        """The mean screen. Without it a small ball is lost against everything that stands still."""
        mean = self._fresh.sample(self._recipe.warm_up, 1)[1].views.float().mean(dim=0)
        self.judge.backdrop.copy_(mean)
        self._target.backdrop.copy_(mean)
