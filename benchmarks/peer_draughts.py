"""Runs in py-draughts' environment: a FEN in, and a route and a count of nodes out, a line each.

SimpleEngine is its only engine for an eight by eight board. That board leaves captures optional,
so here they are made compulsory, and the engine searches the game that it is playing.
"""

import json
import sys

from draughts.boards._core import CORE_AMERICAN
from draughts.boards.american import Board
from draughts.engines import SimpleEngine
from loguru import logger


class EnglishBoard(Board):
    @property
    def legal_moves(self):
        return self._legal_moves_from_core(
            CORE_AMERICAN, max_capture=False, captures_optional=False
        )


if __name__ == "__main__":
    logger.remove()
    engine = SimpleEngine(depth_limit=40, time_limit=float(sys.argv[1]))
    for fen in sys.stdin:
        move = engine.get_best_move(EnglishBoard.from_fen(fen.strip()))
        print(json.dumps([[int(at) + 1 for at in move.square_list], engine.nodes]), flush=True)
