"""Rate the levels by duels, and time their moves.

    python -m benchmarks.levels chess --games 200 --write

Each level plays the two above it. Full strength would win every game against level 8, which
measures nothing, so a chain of bridges leads from one to the other. Ratings are the
maximum-likelihood Elo fit to those results.
"""

import argparse
import json
import time
from pathlib import Path
from random import Random

import numpy as np

from matchbox.agents import create_agent, roster
from matchbox.agents.duel import Tally, duel
from matchbox.agents.engines import load_engine
from matchbox.agents.minimax import Minimax
from matchbox.games import GAMES

LEVEL_ONE = 400
"""A convention: it puts a first-time player's equal well below a new member's 1500."""
BRIDGES = {
    f"{nodes} nodes": roster.Level(depth=40, nodes=nodes, whim=whim, oversight=0)
    for nodes, whim in ((20_000, 5), (60_000, 2), (200_000, 1))
}
LADDER = (*roster.LEVELS, *BRIDGES, "minimax")


class Timed:
    def __init__(self, agent):
        self.agent, self.seconds = agent, []

    def choose(self, *args):
        began = time.process_time()
        decision = self.agent.choose(*args)
        self.seconds.append(time.process_time() - began)
        return decision


def fit(results):
    """One virtual draw for each pairing keeps a clean sweep finite."""
    strength = np.ones(len(LADDER))
    for _ in range(5000):
        won, expected = np.zeros((2, len(strength)))
        for (a, b), tally in results.items():
            won[a] += tally.score * tally.games + 0.5
            won[b] += (1 - tally.score) * tally.games + 0.5
            expected[[a, b]] += (tally.games + 1) / (strength[a] + strength[b])
        strength = won / expected
    return LEVEL_ONE + 400 * np.log10(strength / strength[0])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=GAMES)
    parser.add_argument("--games", type=int, default=200, help="a quarter of it above level 8")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--write", action="store_true", help="update the shipped ratings")
    args = parser.parse_args()
    game, names, rng = GAMES[args.game], LADDER, Random(args.seed)
    agents = [
        Timed(
            Minimax(load_engine(game.name), BRIDGES[name])
            if name in BRIDGES
            else create_agent(game, name, roster.SERVER_MOVE_TIME)
        )
        for name in names
    ]

    results = {}
    for high in range(1, len(names)):
        slow = names[high] not in roster.LEVELS
        for low in range(max(high - (1 if slow else 2), 0), high):
            games = args.games // 4 if slow else args.games
            points = duel(agents[high], agents[low], [game.start(None)], games, rng)
            results[high, low] = Tally.of(points)
            print(f"{names[high]} against {names[low]}: {results[high, low]}", flush=True)

    ratings = {
        name: int(round(rating, -1)) for name, rating in zip(names, fit(results), strict=True)
    }
    for (name, rating), agent in zip(ratings.items(), agents, strict=True):
        mean, worst = np.mean(agent.seconds), np.percentile(agent.seconds, 99)
        print(f"{name}: {rating}, {mean * 1000:.1f} ms a move, p99 {worst * 1000:.1f} ms")
    if args.write:
        ratings = {name: ratings[name] for name in roster.OPPONENTS}
        path = Path(roster.__file__).with_name("ratings.json")
        path.write_text(
            json.dumps(json.loads(path.read_text()) | {game.name: ratings}, indent=2) + "\n"
        )


if __name__ == "__main__":
    main()
