"""A 640 px chess board, ours and python-chess's SVG through cairosvg.

pip install cairosvg
python -m benchmarks.pictures DATA
"""

import itertools
import statistics
import sys
import time
from pathlib import Path

import cairosvg
import chess.svg

from benchmarks import datasets
from matchbox.games import GAMES


def positions(data):
    for game in datasets.chess_games(data / "chess/capablanca.pgn"):
        state = GAMES["chess"].start(None)
        for move in game.mainline_moves():
            state = state.play_on(move.uci())
            yield state


def peer(state):
    last = chess.Move.from_uci(state.last_move)
    return cairosvg.svg2png(chess.svg.board(state.board, lastmove=last, size=640))


def main():
    states = list(itertools.islice(positions(Path(sys.argv[1])), 500))
    for name, draw in {"Matchbox": lambda s: s.picture(s.turn).data, "cairosvg": peer}.items():
        times, sizes = [], []
        for state in states:
            began = time.perf_counter()
            sizes.append(len(draw(state)))
            times.append(time.perf_counter() - began)
        mean, size = statistics.mean(times) * 1000, statistics.mean(sizes) / 1000
        print(f"{name}: {mean:.2f} ms and {size:.0f} KB a board")


if __name__ == "__main__":
    main()
