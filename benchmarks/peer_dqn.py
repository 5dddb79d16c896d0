"""Classic Breakout from scratch on one core: our DQN and Stable-Baselines3's, by score and time.

    pip install stable-baselines3
    python -m benchmarks.peer_dqn [peer] [short] [1] [2] [3]

`short` trains ours for a few seconds, and a number trains it for three minutes on that seed. The
peer has the network and settings of Young and Tian's paper. Both play the same machine, and are
scored on the same 100 seeds. Only our time includes the evaluations that choose the model.
"""

import sys
import tempfile
import time
from itertools import islice
from pathlib import Path
from random import Random

import numpy as np
import torch

from benchmarks.learners import SEED, spread
from matchbox.agents import create_agent
from matchbox.agents.base import Decision
from matchbox.agents.duel import solo_runs
from matchbox.agents.learners.model import Subject
from matchbox.games import GAMES
from matchbox.games.arcade.contest import cabinet_of
from matchbox.training.run import Plan, Run

GAME, SECONDS = GAMES["breakout"], 180
CABINET = cabinet_of(GAME, classic=True)
MOVES = list(CABINET.labels)


def score(agent):
    return spread([run.score for run in islice(solo_runs(GAME, agent, True, Random(SEED)), 100)])


def ours(seed, seconds):
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "model")
        run = Run(Plan(Subject(GAME.name, "dqn", classic=True), out, seed, "", seconds))
        for _ in run.train():
            pass
        result = score(create_agent(GAME, "dqn", classic=True, model=out))
    print(f"Matchbox, seed {seed}, {run.seconds:.0f} s, {run.steps:,} steps: {result}", flush=True)


def screen(machine):
    return machine.env.state().transpose(2, 0, 1).astype(np.float32)


def peer():
    import gymnasium
    from stable_baselines3 import DQN
    from stable_baselines3.common.torch_layers import BaseFeaturesExtractor

    class Breakout(gymnasium.Env):
        observation_space = gymnasium.spaces.Box(0, 1, (4, 10, 10))
        action_space = gymnasium.spaces.Discrete(len(MOVES))

        def reset(self, *, seed=None, options=None):
            super().reset(seed=seed)
            self.machine = CABINET.boot(int(self.np_random.integers(2**59)))
            return screen(self.machine), {}

        def step(self, action):
            before = self.machine.score
            self.machine.press(MOVES[action])
            return screen(self.machine), self.machine.score - before, self.machine.over, False, {}

    class Convolution(BaseFeaturesExtractor):
        def __init__(self, space):
            super().__init__(space, 16 * 8 * 8)
            self.conv = torch.nn.Conv2d(4, 16, 3)

        def forward(self, screens):
            return self.conv(screens).relu().flatten(1)

    class Greedy:
        def choose(self, state, seat, rng):
            return Decision(MOVES[model.predict(screen(state.machine(0)), deterministic=True)[0]])

    torch.set_num_threads(1)
    model = DQN(
        "MlpPolicy",
        Breakout(),
        **{"learning_rate": 2.5e-4, "buffer_size": 100_000, "learning_starts": 5000},
        **{"batch_size": 32, "train_freq": 1, "target_update_interval": 1000},
        **{"exploration_fraction": 0.02, "exploration_final_eps": 0.1, "seed": 1},
        policy_kwargs={"features_extractor_class": Convolution, "net_arch": [128]},
    )
    deadline = time.perf_counter() + SECONDS
    model.learn(5_000_000, callback=lambda *_: time.perf_counter() < deadline)
    print(f"Stable-Baselines3, {SECONDS} s, {model.num_timesteps:,} steps: {score(Greedy())}")


if __name__ == "__main__":
    for part in sys.argv[1:] or ("peer", "short", "1", "2", "3"):
        if part == "peer":
            peer()
        elif part == "short":
            for seconds in (5, 10, 18):
                ours(1, seconds)
        else:
            ours(int(part), SECONDS)
