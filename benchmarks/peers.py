"""Other engines as agents. Each runs in a process, and an environment, of its own."""

import json
import subprocess
from contextlib import contextmanager
from pathlib import Path

import chess.engine

from matchbox.agents.base import Decision
from matchbox.games.checkers.position import route


class UciAgent:
    def __init__(self, engine, move_time):
        self.engine, self.limit = engine, chess.engine.Limit(time=move_time)

    def choose(self, state, seat, rng):
        played = self.engine.play(state.board, self.limit, info=chess.engine.INFO_BASIC)
        return Decision(played.move.uci(), nodes=played.info.get("nodes", 0))


class DraughtsAgent:
    def __init__(self, process):
        self.process = process

    def choose(self, state, seat, rng):
        print(state.position, file=self.process.stdin, flush=True)
        squares, nodes = json.loads(self.process.stdout.readline())
        [move] = [move for move in state.moves if route(move) == squares]
        return Decision(move, nodes=nodes)


@contextmanager
def uci_peer(command, move_time, elo=None):
    with chess.engine.SimpleEngine.popen_uci(command, timeout=60) as engine:
        if elo:
            engine.configure({"UCI_LimitStrength": True, "UCI_Elo": elo})
        yield UciAgent(engine, move_time)


@contextmanager
def draughts_peer(python, move_time):
    command = [python, "-I", Path(__file__).with_name("peer_draughts.py"), str(move_time)]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as peer:
        yield DraughtsAgent(peer)
