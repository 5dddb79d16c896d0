"""The Universal Chess Interface, for chess programs and engine matches."""

import re
import threading
import time
from collections.abc import Iterable, Iterator
from functools import cached_property
from importlib.metadata import version
from itertools import pairwise
from random import Random
from typing import NamedTuple, TextIO

from matchbox.agents.base import Decision
from matchbox.agents.engines import load_engine
from matchbox.agents.knowledge import book_move, shipped_book
from matchbox.agents.minimax import TABLE_ENTRIES, FullStrength
from matchbox.agents.search.driver import MAX_DEPTH, UNLIMITED
from matchbox.agents.search.transpositions import ENTRY
from matchbox.agents.timing import Allowance
from matchbox.errors import Refusal
from matchbox.games.chess.state import ChessState

_MEGABYTE = 1 << 20
_SPARE_DEPTH = 12
"""For `go mate`, since reductions keep a line from being searched to its nominal depth."""


class _Spin(NamedTuple):
    default: int
    least: int
    most: int


_SPINS = {
    "Hash": _Spin(TABLE_ENTRIES * ENTRY.itemsize // _MEGABYTE, 1, 4096),
    "Move Overhead": _Spin(30, 0, 5000),
    "Threads": _Spin(1, 1, 1),  # Programs set it without asking whether it is there.
}
_CHECKS = {"OwnBook": True, "Ponder": False}


class UciSession:
    def __init__(self, output: TextIO) -> None:
        self._output = output
        self._writing = threading.Lock()
        self._options = {name: spin.default for name, spin in _SPINS.items()} | _CHECKS
        self._state: ChessState | None = ChessState.start()
        self._position: list[str] = []
        self._pondering: list[str] | None = None
        self._thinking: threading.Thread | None = None
        self._may_answer = threading.Event()
        self._muted = False

    @cached_property
    def _agent(self) -> FullStrength:
        entries = self._options["Hash"] * _MEGABYTE // ENTRY.itemsize
        within_limit = 1 << entries.bit_length() - 1
        agent = FullStrength(load_engine("chess"), 0, table_entries=within_limit)
        agent.searcher.forget()  # The table's pages are claimed now, rather than on the clock.
        return agent

    def run(self, lines: Iterable[str]) -> None:
        for line in lines:
            match line.split():
                case ["uci"]:
                    self._introduce()
                case ["isready"]:
                    _ = self._agent
                    self._say("readyok")
                case ["setoption", "name", *words]:
                    self._finish()
                    self._set_option(*" ".join(words).partition(" value ")[::2])
                case ["ucinewgame"]:
                    self._finish()
                    self._agent.searcher.forget()
                case ["position", *words]:
                    self._set_position(words)
                case ["go", *words]:
                    self._finish()
                    self._go(words)
                case ["ponderhit"] if (expected := self._pondering) is not None:
                    # Starting again on the clock loses little, as the table holds what was found.
                    self._muted = True
                    self._finish()
                    self._go(expected)
                case ["stop"]:
                    self._finish(hurry=True)
                case ["quit"]:
                    self._finish(hurry=True)
                    return
        self._finish()

    def _introduce(self) -> None:
        self._say(f"id name Matchbox {version('matchbox')}\nid author the Matchbox contributors")
        for name, (default, least, most) in _SPINS.items():
            self._say(f"option name {name} type spin default {default} min {least} max {most}")
        for name, checked in _CHECKS.items():
            self._say(f"option name {name} type check default {str(checked).lower()}")
        self._say("uciok")

    def _set_option(self, typed: str, value: str) -> None:
        name = {name.lower(): name for name in self._options}.get(typed.lower())
        if name in _CHECKS and value.lower() in ("true", "false"):
            self._options[name] = value.lower() == "true"
        elif name in _SPINS and _is_number(value):
            self._options[name] = max(_SPINS[name].least, min(int(value), _SPINS[name].most))
            if name == "Hash":
                vars(self).pop("_agent", None)
        else:
            self._say(f"info string Cannot set {typed} to {value or 'nothing'}.")

    def _set_position(self, words: list[str]) -> None:
        """Each command repeats the whole game, and replaying it would eat a short clock."""
        words = words if "moves" in words else [*words, "moves"]
        state, done = self._state, len(self._position)
        try:
            if not (state and done and words[:done] == self._position):
                done = words.index("moves") + 1
                fen = " ".join(words[1 : done - 1]) if words[0] == "fen" else None
                state = ChessState.start(fen)
            for move in words[done:]:
                state = state.play_on(move)
            self._state, self._position = state, words
        except Refusal as refusal:
            self._state = None  # A move for the last good position would be worse than none.
            self._say(f"info string {refusal}")

    def _go(self, words: list[str]) -> None:
        began, state, rng = time.perf_counter(), self._state, Random()
        if state is None or not state.moves:
            self._say("bestmove 0000")
            return
        limits = {name: int(n) for name, n in pairwise(words) if _is_number(n)}
        if "ponder" in words:
            self._pondering = [word for word in words if word != "ponder"]
        if "ponder" in words or "infinite" in words:
            limits = {}
        among = [word for word in words if word in state.moves]
        if self._options["OwnBook"] and not among and f"{'wb'[state.turn]}time" in limits:
            among = [move] if (move := book_move(shipped_book("chess"), state, rng)) else []
        allowance = self._allowance(limits, "wb"[state.turn])
        depth = 2 * limits["mate"] + _SPARE_DEPTH if "mate" in limits else MAX_DEPTH
        decisions = self._agent.analyse(
            state,
            state.turn,
            rng,
            allowance,
            max(limits.get("depth", depth), 1),
            max(limits.get("nodes", UNLIMITED), 1),
            among,
        )
        self._muted = False
        self._may_answer.clear()
        if allowance or limits.keys() & {"depth", "nodes", "mate"}:
            self._may_answer.set()
        self._thinking = threading.Thread(target=self._think, args=(decisions, began), daemon=True)
        self._thinking.start()

    def _allowance(self, limits: dict[str, int], side: str) -> Allowance | None:
        if "movetime" in limits:
            return Allowance(limits["movetime"] / 1000)
        if (left := limits.get(f"{side}time")) is None:
            return None
        increment, lag = limits.get(f"{side}inc", 0), self._options["Move Overhead"]
        return Allowance.on_clock(
            left / 1000, increment / 1000, limits.get("movestogo"), lag / 1000
        )

    def _think(self, decisions: Iterator[Decision], began: float) -> None:
        for decision in decisions:
            seconds = time.perf_counter() - began
            score = f"mate {decision.end_in}" if decision.end_in else f"cp {decision.score}"
            self._say(
                f"info depth {decision.depth} score {score} nodes {decision.nodes} "
                f"nps {decision.nodes / seconds:.0f} time {seconds * 1000:.0f} "
                f"hashfull {self._agent.searcher.fullness * 1000:.0f} pv {' '.join(decision.line)}"
            )
        self._may_answer.wait()
        if not self._muted:
            self._say(f"bestmove {' ponder '.join(decision.line[:2])}")

    def _finish(self, hurry: bool = False) -> None:
        """Wait for the running search. One with no limit of its own is stopped."""
        if self._thinking:
            if hurry or not self._may_answer.is_set():
                self._may_answer.set()
                self._agent.searcher.stop()
            self._thinking.join()
        self._thinking = self._pondering = None

    def _say(self, text: str) -> None:
        with self._writing:
            print(text, file=self._output, flush=True)


def _is_number(word: str) -> bool:
    """Of a size that a clock or a count could have."""
    return bool(re.fullmatch(r"-?[0-9]{1,12}", word))
