"""Rate the levels by duels, and time their moves.

    python -m benchmarks.levels chess --games 200 --write

On a shared board, each level plays the two above it. Full strength would win every game against
level 8, which measures nothing, so a chain of bridges leads from one to the other. In a solo game
every level plays the same seeds, and each two runs on a seed are a contest. Ratings are the
maximum-likelihood Elo fit to the results.
"""

import argparse
import json
import time
from itertools import combinations, islice
from pathlib import Path
from random import Random

import numpy as np
from scipy.optimize import isotonic_regression

from matchbox.agents import create_agent, roster
from matchbox.agents.duel import Tally, dealt, duel, solo_runs
from matchbox.agents.engines import load_engine
from matchbox.agents.minimax import Minimax
from matchbox.games import GAMES
from matchbox.games.arcade.contest import Contest

ANCHOR, ANCHOR_RATING = "minimax:4", 1300
"""A convention, which puts a new member's 1500 among the middle levels of every game."""


def bridges(game):
    """In chess the gap above level 8 is the widest, and the games are the dearest."""
    steps = (20_000, 5), (60_000, 2), (200_000, 1)
    if game.name == "chess":
        steps = (4000, 5), (10_000, 3), (30_000, 2), (100_000, 1)
    elif game.name == "surround":
        steps = ()
    return {f"{nodes} nodes": roster.Level(40, nodes, whim, oversight=0) for nodes, whim in steps}


class Timed:
    def __init__(self, game, name, classic=False):
        self.seconds = []
        if name in bridges(game):
            self.agent = Minimax(load_engine(game.name), bridges(game)[name])
        else:
            self.agent = create_agent(game, name, roster.SERVER_MOVE_TIME, classic)

    def choose(self, *args):
        began = time.process_time()
        decision = self.agent.choose(*args)
        self.seconds.append(time.process_time() - began)
        return decision


def board_results(game, agents, games, slow_games, seed):
    names, rng = list(agents), Random(seed)
    for place, high in enumerate(names):
        slow = high not in roster.LEVELS
        for low in names[max(place - (1 if slow else 2), 0) : place]:
            count = slow_games if slow else games
            tally = Tally.of(duel(agents[high], agents[low], dealt(game, rng), count, rng))
            print(f"{high} against {low}: {tally}", flush=True)
            yield high, low, tally


def contest_results(game, agents, games, slow_games, seed):
    runs = {}
    for name, agent in {"random": create_agent(game, "random"), **agents}.items():
        count = slow_games if name == "minimax" else games
        runs[name] = list(islice(solo_runs(game, agent, False, Random(seed)), count))
        scores = [run.score for run in runs[name]]
        error = np.std(scores, ddof=1) / np.sqrt(count)
        print(f"{name} scores {np.mean(scores):.1f} ± {error:.1f}", flush=True)

    def contests(high, low):
        pairs = zip(runs[high], runs[low], strict=False)
        return Tally.of(Contest(None, 0, pair).outcome.points(0) for pair in pairs)

    print(f"minimax:4 against random: {contests('minimax:4', 'random')}")
    for low, high in combinations(agents, 2):
        yield high, low, contests(high, low)


def fit(names, results):
    """One virtual draw between neighbours keeps a clean sweep finite.

    Neighbours that come out in the wrong order are not told apart, and share their mean.
    """
    strength = np.ones(len(names))
    for _ in range(5000):
        won, expected = np.zeros((2, len(strength)))
        for high, low, tally in results:
            a, b = names.index(high), names.index(low)
            virtual = a - b == 1
            won[a] += tally.score * tally.games + virtual / 2
            won[b] += (1 - tally.score) * tally.games + virtual / 2
            expected[[a, b]] += (tally.games + virtual) / (strength[a] + strength[b])
        strength = won / expected
    games = [sum(tally.games for *pair, tally in results if name in pair) for name in names]
    elo = isotonic_regression(400 * np.log10(strength), weights=games).x
    ratings = ANCHOR_RATING + elo - elo[names.index(ANCHOR)]
    return {name: int(round(rating, -1)) for name, rating in zip(names, ratings, strict=True)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=GAMES)
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--slow-games", type=int, help="above level 8; by default a quarter")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--write", action="store_true", help="update the shipped ratings")
    args = parser.parse_args()
    game = GAMES[args.game]
    names = [*roster.LEVELS, *(() if game.is_contest else bridges(game)), "minimax"]
    agents = {name: Timed(game, name) for name in names}
    play = contest_results if game.is_contest else board_results
    slow_games = args.slow_games or args.games // 4
    ratings = fit(names, list(play(game, agents, args.games, slow_games, args.seed)))
    for name, agent in agents.items():
        mean, worst = np.mean(agent.seconds) * 1000, np.percentile(agent.seconds, 99) * 1000
        print(f"{name}: rated {ratings[name]}, {mean:.1f} ms a move, p99 {worst:.1f} ms")
    if args.write:
        path = Path(roster.__file__).with_name("ratings.json")
        shipped = {game.name: {name: ratings[name] for name in roster.MINIMAXES}}
        path.write_text(json.dumps(json.loads(path.read_text()) | shipped, indent=2) + "\n")


if __name__ == "__main__":
    main()
