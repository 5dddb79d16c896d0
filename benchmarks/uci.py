"""Two `matchbox uci` processes play fast games on real clocks, with python-chess as the arbiter.

python -m benchmarks.uci DATA --games 1000

A clock runs from before `position` is sent until `bestmove` has been read. An illegal move or a
crash ends the run with an exception.
"""

import argparse
import sys
import time
from collections import Counter
from itertools import cycle, islice
from pathlib import Path

import chess.engine

from benchmarks import datasets

COMMAND = [sys.executable, "-m", "matchbox", "uci"]


def play(engines, fen, number, base, increment):
    """How it ended, its plies, and the least time that either side had left."""
    board, clocks, least = chess.Board(fen), [base, base], base
    while not (board.is_game_over() or board.is_repetition(3) or board.is_fifty_moves()):
        side = board.ply() % 2
        limit = chess.engine.Limit(
            white_clock=clocks[0], black_clock=clocks[1], white_inc=increment, black_inc=increment
        )
        began = time.perf_counter()
        move = engines[side].play(board, limit, game=number).move
        clocks[side] -= time.perf_counter() - began
        least = min(least, clocks[side])
        if clocks[side] < 0:
            return "on time", len(board.move_stack), least
        if move not in board.legal_moves:
            raise ValueError(f"{move} in {board.fen()}")
        clocks[side] += increment
        board.push(move)
    return "mate" if board.is_checkmate() else "drawn", len(board.move_stack), least


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--base", type=float, default=0.3, help="seconds")
    parser.add_argument("--increment", type=float, default=0.004)
    parser.add_argument("--overhead", type=int, default=10, help="Move Overhead, ms")
    args = parser.parse_args()
    start = chess.engine.SimpleEngine.popen_uci
    endings, plies, closest = Counter(), 0, args.base
    with start(COMMAND, timeout=120) as white, start(COMMAND, timeout=120) as black:
        for engine in (white, black):
            engine.configure({"Move Overhead": args.overhead})
            engine.ping()
        openings = islice(cycle(datasets.openings(args.data, "chess")), args.games)
        for number, fen in enumerate(openings, 1):
            ending, length, least = play((white, black), fen, number, args.base, args.increment)
            endings[ending] += 1
            plies, closest = plies + length, min(closest, least)
            if number % 50 == 0 or number == args.games:
                print(f"{dict(endings)}, {plies:,} moves, least left {closest:.3f} s", flush=True)


if __name__ == "__main__":
    main()
