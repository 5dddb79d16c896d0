"""Full-strength minimax against a peer, on paired openings.

python -m benchmarks.strength DATA chess --uci /usr/games/stockfish --elo 2500
python -m benchmarks.strength DATA chess --uci .peers/sunfish/bin/sunfish-uci
python -m benchmarks.strength DATA checkers --py-draughts .peers/py-draughts/bin/python
python -m benchmarks.strength DATA checkers --agent material:4
"""

import argparse
import statistics
import sys
import time
from contextlib import nullcontext
from itertools import batched
from pathlib import Path
from random import Random

from benchmarks import datasets, peers
from matchbox.agents import create_agent
from matchbox.agents.duel import Tally, duel
from matchbox.games import GAMES


class Metered:
    def __init__(self, agent):
        self.agent, self.moves, self.nodes, self.seconds = agent, 0, 0, 0

    def choose(self, *args):
        began = time.perf_counter()
        decision = self.agent.choose(*args)
        self.seconds += time.perf_counter() - began
        self.moves += 1
        self.nodes += decision.nodes
        return decision

    def __str__(self):
        return f"{self.seconds / self.moves:.3f} s a move, {self.nodes / self.seconds:,.0f} nodes/s"


def open_peer(args, game):
    if args.uci:
        return peers.uci_peer(args.uci, args.move_time, args.elo)
    if args.py_draughts:
        return peers.draughts_peer(args.py_draughts, args.move_time)
    return nullcontext(create_agent(game, args.agent, args.move_time))


def summary(pairs):
    """The interval is from the pairs, since the two games on an opening are not independent."""
    scores = [statistics.fmean(pair) for pair in pairs]
    error = statistics.stdev(scores) / len(scores) ** 0.5 if len(scores) > 1 else 0
    return f"{Tally.of(points for pair in pairs for points in pair)} ± {1.96 * error:.1%} at 95%"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("game", choices=GAMES)
    peer = parser.add_mutually_exclusive_group(required=True)
    peer.add_argument("--uci", help="the command of a UCI engine")
    peer.add_argument("--py-draughts", help="the Python of an environment that has it")
    peer.add_argument("--agent")
    parser.add_argument("--elo", type=int, help="the UCI engine's UCI_Elo")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--move-time", type=float, default=0.1)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()

    game, rng = GAMES[args.game], Random(args.seed)
    openings = datasets.openings(args.data, game.name)
    rng.shuffle(openings)
    with open_peer(args, game) as peer:
        ours, theirs = Metered(create_agent(game, "minimax", args.move_time)), Metered(peer)
        points, pairs = duel(ours, theirs, map(game.start, openings), args.games, rng), []
        for pair in batched(points, 2, strict=False):
            pairs.append(pair)
            print(summary(pairs), file=sys.stderr)
    print(f"{summary(pairs)}\nMatchbox: {ours}\npeer: {theirs}")


if __name__ == "__main__":
    main()
