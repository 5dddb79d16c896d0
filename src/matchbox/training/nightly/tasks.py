"""The heavy work of a job. Each task has a process of its own, and does its imports there."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from matchbox.agents.learners.model import Subject
from matchbox.competition.promotion import GateReport

TRAINING_SHARE, GATE_SHARE = 0.75, 0.2
"""Of a job's seconds. The rest is for starting their processes."""
NEWS_SECONDS = 3
_LEAST_TRAINING = 0.25
"""The share of its time that a run keeps, however long its episodes took to load."""


@dataclass(frozen=True)
class Brief:
    """A job, and the folder that holds its files for as long as a task runs."""

    subject: Subject
    label: str
    seed: int
    seconds: float
    folder: Path
    cache: Path

    @property
    def parent(self) -> Path:
        """The model that training starts from, or the champion that the gate defends."""
        return self.folder / "parent"

    @property
    def files(self) -> tuple[Path, Path]:
        """The best model so far, and the checkpoint."""
        return self.folder / "best", self.folder / "best.checkpoint"


@dataclass(frozen=True)
class Progress:
    share: float
    curve: list[Any]
    measure: str
    played: list[int]
    unplayable: int
    files: tuple[bytes, ...] = ()
    """Sent after each evaluation."""
    trouble: str | None = None


def probe() -> Iterator[tuple[str, bool]]:
    """The device, and whether it is a GPU."""
    from matchbox.training.device import best_device

    device = best_device()
    yield device.name, device.is_gpu


def train(brief: Brief, episodes: list[Any]) -> Iterator[Progress]:
    began, seconds = time.monotonic(), TRAINING_SHARE * brief.seconds
    from matchbox.games import GAMES
    from matchbox.training.experience import Episode
    from matchbox.training.run import Diverged, Plan, Run

    GAMES[brief.subject.game].require_installed()
    plan = Plan(brief.subject, brief.files[0], brief.seed, brief.label)
    plan = replace(plan, parent=brief.parent, cache=brief.cache)
    run = Run(plan, [Episode(*each) for each in episodes])
    left = max(seconds - (time.monotonic() - began), _LEAST_TRAINING * seconds)
    run.plan = replace(plan, seconds=left)

    def progress() -> Progress:
        curve = [list(point) for point in run.curve]
        return Progress(run.progress, curve, run.measure, run.stored.played, run.stored.unplayable)

    saved, told = len(run.curve), time.monotonic()
    try:
        for _ in run.train():
            if len(run.curve) > saved:
                saved = len(run.curve)
                yield replace(progress(), files=tuple(path.read_bytes() for path in brief.files))
            elif time.monotonic() - told > NEWS_SECONDS:
                told = time.monotonic()
                yield progress()
    except Diverged:
        trouble = "The loss stopped being finite, so training ended early with its best model."
        yield replace(progress(), files=(plan.out.read_bytes(),), trouble=trouble)


def judge(brief: Brief, champion_rating: int) -> Iterator[GateReport]:
    from matchbox.training.gate import gate

    models = brief.files[0], brief.parent
    return gate(brief.subject, *models, champion_rating, brief.seed, GATE_SHARE * brief.seconds)
