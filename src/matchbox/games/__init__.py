"""Rules, notation and pictures, with no I/O. Each game is a line in `GAMES`."""

from matchbox.errors import Refusal
from matchbox.games.base import Game
from matchbox.games.checkers import CHECKERS
from matchbox.games.chess import CHESS

GAMES = {game.name: game for game in (CHESS, CHECKERS)}


def find_game(name: str) -> Game:
    """The game that a person named, in any case."""
    game = GAMES.get(name.strip().lower())
    if game is None:
        raise Refusal(f"There is no such game. Choose from: {', '.join(GAMES)}.")
    return game
