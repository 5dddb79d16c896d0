"""Full-strength minimax against a peer, on paired openings.

python -m benchmarks.strength DATA chess --uci .peers/sunfish/bin/sunfish-uci
python -m benchmarks.strength DATA checkers --agent material:4
"""

import argparse
import time
from contextlib import ExitStack
from pathlib import Path
from random import Random

import chess.engine

from benchmarks import datasets
from matchbox.agents import create_agent
from matchbox.agents.base import Decision
from matchbox.agents.duel import Tally, duel
from matchbox.games import GAMES


class UciAgent:
    def __init__(self, engine, move_time):
        self.engine, self.limit = engine, chess.engine.Limit(time=move_time)

    def choose(self, state, seat, rng):
        played = self.engine.play(state.board, self.limit, info=chess.engine.INFO_BASIC)
        return Decision(played.move.uci(), nodes=played.info.get("nodes", 0))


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


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("game", choices=GAMES)
    peer = parser.add_mutually_exclusive_group(required=True)
    peer.add_argument("--uci", help="the command of a UCI engine")
    peer.add_argument("--agent")
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--move-time", type=float, default=0.1)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()

    game, rng = GAMES[args.game], Random(args.seed)
    openings = datasets.openings(args.data, game.name)
    rng.shuffle(openings)
    with ExitStack() as stack:
        if args.uci:
            engine = stack.enter_context(chess.engine.SimpleEngine.popen_uci(args.uci))
            theirs = Metered(UciAgent(engine, args.move_time))
        else:
            theirs = Metered(create_agent(game, args.agent, args.move_time))
        ours = Metered(create_agent(game, "minimax", args.move_time))
        tally = Tally.of(duel(ours, theirs, map(game.start, openings), args.games, rng))
    print(f"{tally}\nMatchbox: {ours}\npeer: {theirs}")


if __name__ == "__main__":
    main()
