"""Nodes a second in middlegames from masters' games, by turns with a peer.

python -m benchmarks.speed DATA chess .peers/sunfish/bin/sunfish-uci
python -m benchmarks.speed DATA checkers .peers/py-draughts/bin/python
"""

import argparse
import time
from itertools import islice
from pathlib import Path
from random import Random

from benchmarks import datasets, peers
from benchmarks.strength import Metered
from matchbox.agents import create_agent
from matchbox.games import GAMES

POSITIONS, PLY, SECONDS = 30, 30, 0.5


def middlegames(data, game):
    if game.name == "chess":
        records = datasets.chess_games(data / "chess/capablanca.pgn")
        games = ([move.uci() for move in record.mainline_moves()] for record in records)
    else:
        games = datasets.checkers_games(data / "checkers/tinsley.pdn")
    for moves in games:
        state = game.start(None)
        for text in moves[:PLY]:
            state = state.play_on(state.read_move(state.turn, text))
        if len(moves) > PLY and len(state.moves) > 2:
            yield state


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("game", choices=["chess", "checkers"])
    parser.add_argument("peer")
    args = parser.parse_args()
    game, open_peer = (
        GAMES[args.game],
        peers.uci_peer if args.game == "chess" else peers.draughts_peer,
    )
    with open_peer(args.peer, SECONDS) as peer:
        ours, theirs = Metered(create_agent(game, "minimax", SECONDS)), Metered(peer)
        began = time.process_time()
        for state in islice(middlegames(args.data, game), POSITIONS):
            for agent in (ours, theirs):
                agent.choose(state, state.turn, Random(1))
    print(f"Matchbox, by CPU time: {ours.nodes / (time.process_time() - began):,.0f} nodes/s")
    ratio = ours.nodes / ours.seconds / (theirs.nodes / theirs.seconds)
    print(f"Matchbox: {ours}\npeer: {theirs}\n{ratio:.0f} times as many")


if __name__ == "__main__":
    main()
