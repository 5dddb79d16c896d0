"""Check the rules against outside data: every perft count, and every recorded game.

python -m benchmarks.rules DATA
"""

import sys
import time
from pathlib import Path
from random import Random

from benchmarks import datasets
from matchbox.agents.engines import load_engine
from matchbox.agents.search.driver import Searcher
from matchbox.errors import Refusal
from matchbox.games import GAMES
from matchbox.games.base import AmbiguousMove


def check_perfts(data):
    checked, wrong, leaves, began = 0, 0, 0, time.perf_counter()
    for game, position, counts in datasets.perfts(data):
        searcher = Searcher(load_engine(game), 1)
        searcher.set_up(GAMES[game].start(position), 0, Random(0))
        for depth, expected in counts.items():
            found = sum(searcher.perft(depth))
            checked, leaves = checked + 1, leaves + found
            if found != expected:
                wrong += 1
                print(f"{game} {position} depth {depth}: {found}, not {expected}")
    seconds = time.perf_counter() - began
    print(f"perft: {checked - wrong} of {checked} match ({leaves:,} leaves in {seconds:.0f} s)")


def replay(state, typed):
    """Raises Refusal. Where the text fits several moves, the rest of the game decides."""
    for index, text in enumerate(typed):
        # Players over the board may pass up a draw that ends a game here.
        live = type(state).start(state.position.rsplit(" ", 2)[0]) if state.outcome else state
        try:
            if live.outcome:
                state = state.play_on(next(m for m in state.moves if state.notation(m) == text))
            else:
                state = live.play(live.turn, live.read_move(live.turn, text))
        except AmbiguousMove as question:
            for choice in question.choices:
                try:
                    return replay(live.play(live.turn, choice.value), typed[index + 1 :])
                except Refusal:
                    continue
            raise
        except Refusal as refusal:
            raise Refusal(f"{text}: {refusal}") from None
    return state


def check_games(name, games):
    replayed = 0
    for number, typed in enumerate(games, 1):
        try:
            replay(GAMES[name].start(None), typed)
            replayed += 1
        except Refusal as refusal:
            print(f"{name} game {number}: {refusal}")
    print(f"{name}: {replayed} of {number} games replay")


def main():
    data = Path(sys.argv[1])
    check_perfts(data)
    games = datasets.chess_games(data / "chess/capablanca.pgn")
    check_games("chess", (sans(game) for game in games))
    check_games("checkers", datasets.checkers_games(data / "checkers/tinsley.pdn"))


def sans(game):
    board = game.board()
    return [board.san_and_push(move) for move in game.mainline_moves()]


if __name__ == "__main__":
    main()
