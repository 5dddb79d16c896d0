"""DQN's speed on each device, over the same few seconds of training from scratch.

    python -m benchmarks.devices

Evaluations and the filling of the replay memory are left out.
"""

import tempfile
import time
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

from matchbox.agents.learners.model import Subject
from matchbox.training.device import best_device
from matchbox.training.recipes import recipe_for
from matchbox.training.run import Plan, Run

SUBJECTS = (
    Subject("breakout", "dqn", classic=True),
    Subject("atari-pong", "dqn", classic=True),
    Subject("checkers", "dqn"),
    Subject("chess", "dqn"),
)
SECONDS, SETTLING_STEPS = 2.5, 10


def speed(subject, device):
    """Steps played, and transitions learned from, in a second."""
    recipe = replace(recipe_for(subject), trials=2, longest_trial=1, warm_up=500)
    with (
        tempfile.TemporaryDirectory() as folder,
        patch("matchbox.training.device.best_device", lambda: device),
    ):
        run = Run(Plan(subject, Path(folder, "model"), 1, "", steps=10**9), recipe=recipe)
        training = run.train()
        while run.steps < recipe.warm_up + SETTLING_STEPS * recipe.environments:
            next(training)
        steps, rounds, began = run.steps, 0, time.perf_counter()
        while (seconds := time.perf_counter() - began) < SECONDS:
            next(training)
            rounds += 1
    return (run.steps - steps) / seconds, rounds * recipe.updates * recipe.batch / seconds


if __name__ == "__main__":
    with patch("torch.cuda.is_available", lambda: False):
        cpu = best_device()
    for subject in SUBJECTS:
        for device in dict.fromkeys((cpu, best_device())):
            steps, learned = speed(subject, device)
            print(f"{subject}, on {device}: {steps:,.0f} steps/s, {learned:,.0f} learned/s")
