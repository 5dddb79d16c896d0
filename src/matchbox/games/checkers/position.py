"""Checkers positions and moves in the standard numbering, and FEN."""

import re
from typing import NamedTuple

from matchbox.games.base import BadPosition, Move
from matchbox.games.checkers import rules
from matchbox.games.typed_text import position_text

SEATS = ("black", "white")
SQUARES = range(1, 33)
MAX_PIECES = 12
START_FEN = "B:W21-32:B1-12"

_FEN = re.compile(r"([BW]):([BW])([^:]*):(?!\2)[BW]([^:]*)(?::[HF]\d+)*")
_ENTRY = re.compile(r"(K?)(\d+)(?:-K?(\d+))?")


def bit(square: int) -> int:
    return 1 << (square - 1 + (square - 1) // 8)


class Position(NamedTuple):
    """The first four arguments of the functions in `rules`."""

    own: int
    other: int
    kings: int
    turn: int

    def pieces(self, seat: int) -> list[int]:
        mask = self.own if seat == self.turn else self.other
        return [square for square in SQUARES if mask & bit(square)]

    def is_king(self, square: int) -> bool:
        return bool(self.kings & bit(square))

    def after(self, move: int) -> Position:
        return Position(*rules.play(*self, move), 1 - self.turn)

    def fen(self) -> str:
        black, white = (
            ",".join("K" * self.is_king(square) + str(square) for square in self.pieces(seat))
            for seat in (rules.BLACK, rules.WHITE)
        )
        return f"{'BW'[self.turn]}:W{white}:B{black}"


def move_code(move: int) -> Move:
    """`11-15`, or a jump with every square it lands on."""
    stops = [rules.origin(move)]
    for jump in range(rules.jump_count(move)):
        stops.append(stops[-1] + 2 * rules.jump_step(move, jump))
    joint, stops = ("x", stops) if len(stops) > 1 else ("-", [*stops, rules.destination(move)])
    return joint.join(str(stop + 1 - stop // 9) for stop in stops)


def route(move: Move) -> list[int]:
    return [int(square) for square in re.findall(r"\d+", move)]


def read_fen(text: str) -> Position:
    found = _FEN.fullmatch(re.sub(r"\s*([:,-])\s*|(?<=\D)\s", r"\1", position_text(text).upper()))
    if not found:
        raise BadPosition(
            f"That is not a checkers FEN. One looks like {START_FEN}, or W:W22:B9,K18"
        )
    turn, first = "BW".index(found[1]), "BW".index(found[2])
    sides, kings = [0, 0], 0
    for seat, listing in ((first, found[3]), (1 - first, found[4])):
        for square, king in _entries(listing):
            if (sides[0] | sides[1]) & bit(square):
                raise BadPosition(f"Square {square} is listed twice.")
            if not king and bit(square) & rules.CROWN_ROWS[seat]:
                raise BadPosition(
                    f"A man on {square} would be crowned. Write K{square} for a king."
                )
            sides[seat] |= bit(square)
            kings |= bit(square) * king
        if not 0 < sides[seat].bit_count() <= MAX_PIECES:
            raise BadPosition(f"{SEATS[seat].title()} needs from 1 to {MAX_PIECES} pieces.")
    return Position(sides[turn], sides[1 - turn], kings, turn)


def _entries(listing: str) -> list[tuple[int, bool]]:
    entries = []
    for entry in filter(None, listing.split(",")):
        if not (found := _ENTRY.fullmatch(entry)):
            raise BadPosition("List the squares with commas, and K before a king: 9,10,K18")
        first, last = int(found[2]), int(found[3] or found[2])
        if not 1 <= first <= last <= 32:
            raise BadPosition("Squares are numbered from 1 to 32.")
        entries += [(square, bool(found[1])) for square in range(first, last + 1)]
    return entries
