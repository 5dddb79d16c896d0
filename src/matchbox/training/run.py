"""One run of training: play, learn, evaluate, keep the best, and be ready to be stopped."""

import math
import shutil
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

from matchbox.agents.learners.model import Card, Model, Subject
from matchbox.agents.learners.player import fitting, open_model, sense_of
from matchbox.errors import Refusal
from matchbox.training.exam import examine
from matchbox.training.experience import Episode, expand, open_arena
from matchbox.training.exploring import Explorer
from matchbox.training.learner import create_learner
from matchbox.training.recipes import Recipe, recipe_for
from matchbox.training.transitions import Transition, Transitions

EXAMS = 6
"""Besides the one at the start."""
_EXAM_SPACING = 4
_SLOWEST_PACE = 0.02
_TUNING_PACE = 0.4
"""For a model that has already learned, which the full rate would shake loose."""


class Diverged(Refusal):
    pass


@dataclass(frozen=True)
class Plan:
    """With `steps`, the clock plays no part, so a run can be repeated exactly."""

    subject: Subject
    out: Path
    seed: int
    command: str
    seconds: float | None = None
    steps: int | None = None
    parent: Path | None = None
    """The model to start from. None begins from nothing."""
    cache: Path | None = None
    """A folder for the stored episodes' transitions."""

    @property
    def checkpoint(self) -> Path:
        return self.beside("checkpoint")

    def beside(self, suffix: str) -> Path:
        return self.out.with_name(f"{self.out.name.removesuffix('.safetensors')}.{suffix}")


class Point(NamedTuple):
    """One evaluation."""

    steps: int
    seconds: float
    score: float
    stderr: float


class Run:
    """`plan.out` always holds the best model so far.

    The command that left a checkpoint resumes it. Any other starts a new run from where that one
    stopped, unless it has no parent.
    """

    def __init__(
        self,
        plan: Plan,
        episodes: Iterable[Episode] = (),
        recipe: Recipe | None = None,
        clock: Callable[[], float] = time.perf_counter,
    ) -> None:
        subject = plan.subject
        self.plan, self.recipe, self._clock = plan, recipe or recipe_for(subject), clock
        self.steps, self.seconds, self.curve = 0, 0.0, list[Point]()
        self._exam_seconds = 0.0
        self._lineage = Card(subject, sense_of(subject).version, (plan.command,), plan.seed, 0)
        saved = open_model(subject, plan.checkpoint) if plan.checkpoint.exists() else None
        self.resumed = bool(saved and saved.card.commands[-1] == plan.command)
        if saved and self.resumed:
            self._lineage = replace(saved.card, notes={})
            self.steps, self.seconds, curve = saved.card.notes["progress"]
            self.curve = [Point(*point) for point in curve] if plan.out.exists() else []

        self.stored = expand(subject, self.recipe, episodes, plan.cache)
        self._rng = Random(f"training {plan.seed} {self.steps}")
        seed = self._rng.getrandbits(63)
        self.learner = create_learner(subject, self.recipe, self.stored.transitions, seed)
        if saved and (self.resumed or plan.parent):
            with fitting(plan.checkpoint):
                self.learner.restore(saved.weights)
            if not self.resumed:
                self._descend_from(saved.card, saved.card.notes["progress"][0])
        elif plan.parent:
            parent = open_model(subject, plan.parent)
            with fitting(plan.parent):
                self.learner.begin_from(parent.weights)
            self._descend_from(parent.card, 0)
        if not self.resumed and plan.out.exists():
            shutil.copyfile(plan.out, plan.beside("previous"))

    @property
    def progress(self) -> float:
        plan = self.plan
        return min(self.steps / plan.steps if plan.steps else self.seconds / (plan.seconds or 1), 1)

    @property
    def best(self) -> Point:
        return max(self.curve, key=lambda point: (point.score, point.steps))

    @property
    def measure(self) -> str:
        """What the curve's scores are."""
        return f"% against {self.recipe.yardstick}" if self.recipe.yardstick else "mean score"

    def train(self) -> Iterator[None]:
        """Yields after each step, when it is safe to `save` and stop. Raises `Diverged`."""
        arena = open_arena(self.plan.subject, self.recipe, self._rng)
        explorer = Explorer(self.recipe, np.random.default_rng(self._rng.getrandbits(63)))
        began, stage = self._clock() - self.seconds, int(self.progress * EXAMS)
        if not self.curve:
            self._examine()
        unlearned: list[Transition] = []
        while self.progress < 1:
            sight = arena.sight()
            options = sight.by_decision(self.learner.values(sight.views))
            choices, greedy = explorer.choose(options, self._epsilon)
            # A GPU learns from the last step while the games make the next.
            loss = self.learner.learn(Transitions.of(unlearned), self._pace) if unlearned else 0
            learned, unlearned = len(unlearned), arena.step(choices.tolist(), greedy.tolist())
            self._check(float(loss))
            self.steps += learned
            self.seconds = self._clock() - began
            if int(self.progress * EXAMS) > stage and self._can_afford_exam:
                stage = int(self.progress * EXAMS)
                self._examine()
            yield
        self.plan.checkpoint.unlink(missing_ok=True)

    def save(self) -> None:
        notes = {"progress": [self.steps, self.seconds, self.curve]}
        Model(replace(self._lineage, notes=notes), self.learner.snapshot()).save(
            self.plan.checkpoint
        )

    def _descend_from(self, card: Card, later_steps: int) -> None:
        commands, steps = (*card.commands, self.plan.command), card.steps + later_steps
        self._lineage = replace(self._lineage, commands=commands, steps=steps)

    @property
    def _can_afford_exam(self) -> bool:
        """A timed run spends at most a quarter of its time on them, the first and last aside."""
        timed = not self.plan.steps and self.progress < 1
        return (
            not timed or self.seconds - self.curve[-1].seconds > _EXAM_SPACING * self._exam_seconds
        )

    @property
    def _is_tuning(self) -> bool:
        return self._lineage.version > 1

    @property
    def _epsilon(self) -> float:
        left = 0 if self._is_tuning else max(1 - self.progress / self.recipe.exploring, 0)
        return self.recipe.epsilon + (1 - self.recipe.epsilon) * left

    @property
    def _pace(self) -> float:
        return max(1 - self.progress, _SLOWEST_PACE) * (_TUNING_PACE if self._is_tuning else 1)

    def _check(self, loss: float) -> None:
        if not math.isfinite(loss):
            self.plan.checkpoint.unlink(missing_ok=True)
            raise Diverged(
                f"The loss stopped being finite after {self.steps:,} steps. The best model, from "
                f"step {self.best.steps:,}, is kept in {self.plan.out}."
            )

    def _examine(self) -> None:
        """Always on the same seeds, which training never meets."""
        rng, began = Random(f"exam {self._lineage.seed}"), self._clock()
        mark = examine(self.plan.subject, self.recipe, self.learner.values, rng)
        self._exam_seconds = self._clock() - began
        self.curve.append(Point(self.steps, round(self.seconds, 1), *mark))
        if self.best is self.curve[-1]:
            card = replace(self._lineage, steps=self._lineage.steps + self.steps)
            Model(card, self.learner.judge.weights()).save(self.plan.out)
        self.save()
