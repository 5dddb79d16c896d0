"""A checkers position, with as much of its past as the draw rules need."""

import json
from functools import cached_property
from typing import Self

from matchbox.games.base import Choice, Menu, Move, Outcome, Picture
from matchbox.games.board import BoardState
from matchbox.games.checkers import drawing, rules, typed
from matchbox.games.checkers.position import START_FEN, Position, move_code, read_fen, route


class CheckersState(BoardState):
    """`history` runs from the last capture or man's move up to the present position."""

    def __init__(self, history: tuple[Position, ...], ply: int, last_move: Move | None) -> None:
        self.history = history
        self.now = history[-1]
        self.last_move = last_move
        self._ply = ply

    @classmethod
    def start(cls, position: str | None = None) -> Self:
        now = read_fen(START_FEN if position is None else position)
        return cls((now,), now.turn, None)

    @classmethod
    def restore(cls, snapshot: bytes) -> Self:
        history, ply, last_move = json.loads(snapshot)
        return cls(tuple(Position(*position) for position in history), ply, last_move)

    def snapshot(self) -> bytes:
        return json.dumps([self.history, self.ply, self.last_move]).encode()

    @property
    def ply(self) -> int:
        return self._ply

    @property
    def position(self) -> str:
        return self.now.fen()

    @property
    def key(self) -> str:
        return self.position

    @cached_property
    def _encoded(self) -> dict[Move, int]:
        moves = [0] * rules.MAX_MOVES
        return {move_code(move): move for move in moves[: rules.generate(*self.now, moves)]}

    @cached_property
    def moves(self) -> tuple[Move, ...]:
        return tuple(sorted(self._encoded, key=route))

    @cached_property
    def outcome(self) -> Outcome | None:
        if not self.moves:
            reason = "blocking every move" if self.now.own else "capturing every piece"
            return Outcome(1 - self.turn, reason)
        if self.history.count(self.now) >= 3:
            return Outcome(None, "threefold repetition")
        if len(self.history) > rules.QUIET_PLY_LIMIT:
            return Outcome(None, "the forty-move rule")
        return None

    def notation(self, move: Move) -> str:
        return move

    def picture(self, seat: int, picked: str = "") -> Picture:
        routes = [route(move) for move in self._starting_with(picked)]
        return drawing.picture(self.now, seat, route(self.last_move or ""), routes)

    def diagram(self, seat: int) -> str:
        return drawing.diagram(self.now, seat)

    def _after(self, move: Move) -> Self:
        encoded = self._encoded[move]
        past = self.history if rules.is_quiet(self.now.kings, encoded) else ()
        return type(self)((*past, self.now.after(encoded)), self.ply + 1, move)

    def _read(self, text: str) -> Move:
        return typed.read_move(self.now, self.moves, text)

    def _route(self, move: Move, seat: int) -> list[int]:
        return [drawing.reading_order(seat).index(square) for square in route(move)]

    def _starting_with(self, picked: str) -> list[Move]:
        return [move for move in self.moves if picked in (move, str(route(move)[0]))]

    def _pieces_menu(self) -> Menu:
        origins = dict.fromkeys(str(route(move)[0]) for move in self.moves)
        return Menu("Pick a piece", tuple(Choice(at, at, is_move=False) for at in origins))

    def _targets_menu(self, picked: str) -> Menu:
        return Menu(f"Move from {picked} to", self.choices_for(self._starting_with(picked)))
