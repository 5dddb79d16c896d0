"""Add golden runs for each solo game that has none: `python tools/record_golden_runs.py`.

Existing ones are never rewritten. They stand for the matches that servers have stored.
"""

import hashlib
import json
from pathlib import Path
from random import Random

from matchbox.agents import create_agent
from matchbox.games import GAMES

PATH = Path(__file__).parents[1] / "tests/games/golden_runs.json"
RUNS = {"1 solo": "minimax:7", "2 solo": "minimax:2", "3 classic": "minimax:4"}
MOST_MOVES = 150


def record(game, start, name):
    agent, rng, state = create_agent(game, name), Random(1), game.start(start)
    moves, history = [], []
    while state.due and len(moves) < MOST_MOVES:
        moves.append(agent.choose(state, 0, rng).move)
        state = state.play(0, moves[-1])
        history.append((state.runs[0].score, state.runs[0].lives, state.runs[0].steps))
    digest = hashlib.sha256(repr(history).encode()).hexdigest()[:16]
    return {"start": start, "moves": " ".join(moves), "score": history[-1][0], "history": digest}


if __name__ == "__main__":
    golden = json.loads(PATH.read_text())
    for game in GAMES.values():
        if game.is_contest and game.name not in golden:
            golden[game.name] = [record(game, *run) for run in RUNS.items()]
    PATH.write_text(json.dumps(golden, indent=1) + "\n")
