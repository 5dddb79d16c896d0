"""What full strength is shipped with: a network and an opening book, for chess and checkers."""

import json
from functools import cache
from pathlib import Path
from random import Random

from matchbox.games.base import Move, State

type Book = dict[str, dict[Move, int]]
"""By position, without its move counters: the sound moves, and how often to play each."""

_FEN_FIELDS = 4


def shipped_network(game: str) -> Path:
    return Path(__file__).with_name(f"{game}-network.safetensors")


def book_path(game: str) -> Path:
    return Path(__file__).with_name(f"{game}-book.json")


@cache
def shipped_book(game: str) -> Book:
    """Empty for a game that has none."""
    path = book_path(game)
    return dict(json.loads(path.read_bytes())) if path.exists() else {}


def write_book(book: Book, path: Path) -> None:
    """A position a line, so that a new book can be compared with the old."""
    lines = (f"{json.dumps(position)}: {json.dumps(moves)}" for position, moves in book.items())
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n")


def book_key(state: State) -> str:
    return " ".join(state.position.split()[:_FEN_FIELDS])


def book_move(book: Book, state: State, rng: Random) -> Move | None:
    moves = book.get(book_key(state)) if book else None
    return rng.choices(list(moves), list(moves.values()))[0] if moves else None
