"""Win at Chess: how many of its 300 best moves full strength has chosen when its time is up.

python -m benchmarks.tactics DATA
"""

import argparse
from pathlib import Path
from random import Random

from benchmarks import datasets
from matchbox.agents import create_agent
from matchbox.games import GAMES


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--move-time", type=float, default=1)
    args = parser.parse_args()
    game, missed = GAMES["chess"], []
    agent = create_agent(game, "minimax", args.move_time)
    for number, (fen, best) in enumerate(datasets.tactics(args.data), 1):
        state = game.start(fen)
        agent.searcher.forget()
        if agent.choose(state, state.turn, Random(1)).move not in best:
            missed.append(number)
    print(f"{number - len(missed)} of {number}. Missed: {missed}")


if __name__ == "__main__":
    main()
