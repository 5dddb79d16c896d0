"""The Universal Chess Interface, for chess programs and engine matches."""

import threading
import time
from collections.abc import Iterable, Iterator
from functools import cached_property
from importlib.metadata import version
from itertools import pairwise
from random import Random
from typing import TextIO

from matchbox.agents.base import Decision
from matchbox.agents.engines import load_engine
from matchbox.agents.minimax import FullStrength
from matchbox.agents.search.driver import MAX_DEPTH, UNLIMITED
from matchbox.errors import Refusal
from matchbox.games.chess.state import ChessState

_MOVES_EXPECTED = 28
_OVERHEAD_MS = 30


class UciSession:
    def __init__(self, output: TextIO) -> None:
        self._output = output
        self._writing = threading.Lock()
        self._state: ChessState | None = ChessState.start()
        self._thinking: threading.Thread | None = None
        self._may_answer = threading.Event()

    @cached_property
    def _agent(self) -> FullStrength:
        return FullStrength(load_engine("chess"), 0)

    def run(self, lines: Iterable[str]) -> None:
        for line in lines:
            match line.split():
                case ["uci"]:
                    self._say(f"id name Matchbox {version('matchbox')}")
                    self._say("id author the Matchbox contributors\nuciok")
                case ["isready"]:
                    _ = self._agent
                    self._say("readyok")
                case ["ucinewgame"]:
                    self._finish()
                    self._agent.searcher.forget()
                case ["position", *words]:
                    self._set_position(words)
                case ["go", *words]:
                    self._finish()
                    self._go(words)
                case ["stop"]:
                    self._finish(hurry=True)
                case ["quit"]:
                    self._finish(hurry=True)
                    return
        self._finish()

    def _set_position(self, words: list[str]) -> None:
        split = words.index("moves") if "moves" in words else len(words)
        try:
            state = ChessState.start(" ".join(words[1:split]) if words[:1] == ["fen"] else None)
            for move in words[split + 1 :]:
                state = state.play_on(move)
            self._state = state
        except Refusal as refusal:
            self._state = None  # A move for the last good position would be worse than none.
            self._say(f"info string {refusal}")

    def _go(self, words: list[str]) -> None:
        state = self._state
        if state is None or not state.moves:
            self._say("bestmove 0000")
            return
        limits = {name: int(n) for name, n in pairwise(words) if n.removeprefix("-").isdecimal()}
        decisions = self._agent.analyse(
            state,
            state.turn,
            Random(),
            _seconds_for_move(limits, "wb"[state.turn]),
            max(limits.get("depth", MAX_DEPTH), 1),
            min(limits.get("nodes", UNLIMITED), UNLIMITED),
        )
        self._may_answer.clear()
        if limits and "infinite" not in words:
            self._may_answer.set()
        self._thinking = threading.Thread(target=self._think, args=(decisions,), daemon=True)
        self._thinking.start()

    def _think(self, decisions: Iterator[Decision]) -> None:
        began = time.perf_counter()
        for decision in decisions:
            seconds = time.perf_counter() - began
            score = f"mate {decision.end_in}" if decision.end_in else f"cp {decision.score}"
            self._say(
                f"info depth {decision.depth} score {score} nodes {decision.nodes} "
                f"nps {decision.nodes / seconds:.0f} time {seconds * 1000:.0f} "
                f"pv {' '.join(decision.line)}"
            )
        self._may_answer.wait()
        self._say(f"bestmove {decision.move}")

    def _finish(self, hurry: bool = False) -> None:
        """Wait for the running search. One with no limit of its own is stopped."""
        if self._thinking:
            if hurry or not self._may_answer.is_set():
                self._may_answer.set()
                self._agent.searcher.stop()
            self._thinking.join()

    def _say(self, text: str) -> None:
        with self._writing:
            print(text, file=self._output, flush=True)


def _seconds_for_move(limits: dict[str, int], side: str) -> float | None:
    if "movetime" in limits:
        return limits["movetime"] / 1000
    if (left := limits.get(f"{side}time")) is None:
        return None
    share = left / max(limits.get("movestogo", _MOVES_EXPECTED), 1) + limits.get(f"{side}inc", 0)
    return (min(share, left * 0.7) - _OVERHEAD_MS) / 1000
