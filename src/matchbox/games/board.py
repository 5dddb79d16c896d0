"""What chess and checkers share: two seats that take turns moving pieces."""

import re
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import Self

from matchbox.games import weighing
from matchbox.games.base import Choice, IllegalMove, Menu, Move, Picture, State
from matchbox.games.records import number_moves
from matchbox.games.typed_text import move_text

FEW_MOVES = 10
"""Up to this many moves are offered at once, for one tap instead of two."""


class BoardState(State):
    @property
    @abstractmethod
    def ply(self) -> int:
        """Half-moves since the start of move 1, so even when seat 0 is to move."""

    @property
    @abstractmethod
    def moves(self) -> tuple[Move, ...]:
        """What the side to move could play if no draw rule had ended the game."""

    @abstractmethod
    def _after(self, move: Move) -> Self: ...

    @abstractmethod
    def _read(self, text: str) -> Move: ...

    @abstractmethod
    def _route(self, move: Move, seat: int) -> list[int]:
        """The squares that it visits, counted from the top left as `seat` sees the board."""

    @abstractmethod
    def _pieces_menu(self) -> Menu: ...

    @abstractmethod
    def _targets_menu(self, picked: str) -> Menu: ...

    @property
    def turn(self) -> int:
        return self.ply % 2

    @property
    def due(self) -> tuple[int, ...]:
        return () if self.outcome else (self.turn,)

    def legal_moves(self, seat: int) -> tuple[Move, ...]:
        return self.moves if seat in self.due else ()

    def play(self, seat: int, move: Move) -> Self:
        self._require_due(seat)
        return self.play_on(move)

    def play_on(self, move: Move) -> Self:
        """Play for the side to move, even past a draw that over the board needs claiming."""
        if move not in self.moves:
            raise IllegalMove("That move is not legal here.")
        return self._after(move)

    def _require_due(self, seat: int) -> None:
        if seat not in self.due:
            raise IllegalMove("It is not your move.")

    def read_move(self, seat: int, text: str) -> Move:
        self._require_due(seat)
        return self._read(re.sub(r"^\d+\s*\.[.\s]*(?=\D|\d+\D+\d)", "", move_text(text)))

    def recap(self, notations: Sequence[str]) -> str:
        return " ".join(number_moves(self.ply - len(notations), notations))

    def menu(self, seat: int, picked: str = "") -> Menu:
        moves = self.legal_moves(seat)
        if len(moves) <= FEW_MOVES:
            return Menu("Pick a move", self.choices_for(moves))
        targets = self._targets_menu(picked) if picked else None
        return targets if targets and targets.choices else self._pieces_menu()

    def weighed(self, seat: int, values: Mapping[Move, float], played: Move) -> tuple[Picture, ...]:
        """From the other side, where the agent's opponent sat."""
        moves = weighing.ranked(values, played)[: weighing.MOST_ARROWS]
        routes = [(self._route(move, 1 - seat), values[move]) for move in moves]
        return (weighing.on_board(self.picture(1 - seat), routes),)

    def choices_for(self, moves: Sequence[Move]) -> tuple[Choice, ...]:
        return tuple(Choice(self.notation(move), move) for move in moves)
