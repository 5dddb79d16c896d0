"""The jobs that emulate a contest. They take and give snapshots, and run in a worker."""

from collections.abc import Sequence
from typing import NamedTuple

from matchbox.games import GAMES
from matchbox.games.arcade import reel
from matchbox.games.arcade.contest import Contest
from matchbox.games.base import Move, Picture


class Performance(NamedTuple):
    snapshot: bytes
    taps_used: int
    pictures: tuple[Picture, ...]


def warm_up() -> None:
    for game in GAMES.values():
        if game.is_contest and game.installed:
            game.start(None).picture(0)


def advance(game: str, snapshot: bytes, seat: int, move: Move) -> bytes:
    return _contest(game, snapshot).play(seat, move).snapshot()


def perform(game: str, snapshot: bytes, seat: int, moves: Sequence[Move]) -> Performance:
    before = _contest(game, snapshot)
    film = [before.machine(seat).shot()]
    after, used = before.perform(seat, moves, film)
    animation = reel.animation(before.cabinet, film)
    return Performance(after.snapshot(), used, (animation, after.picture(seat)))


def still(game: str, snapshot: bytes, seat: int) -> Picture:
    return _contest(game, snapshot).picture(seat)


def rerun(game: str, snapshot: bytes, moves: Sequence[tuple[int, Move]]) -> Picture:
    return _contest(game, snapshot).rerun(moves)


def rebuild(game: str, start: str | None, moves: Sequence[tuple[int, Move]]) -> bytes:
    GAMES[game].require_installed()
    return GAMES[game].replay(start, moves).snapshot()


def _contest(game: str, snapshot: bytes) -> Contest:
    GAMES[game].require_installed()
    state = GAMES[game].restore(snapshot)
    assert isinstance(state, Contest)
    return state
