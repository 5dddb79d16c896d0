"""Rules, notation and pictures, with no I/O. Each game is a line in `GAMES`."""

import re

from matchbox.errors import Refusal
from matchbox.games.arcade.atari import ATARI_GAMES
from matchbox.games.arcade.minatar import MINATAR_GAMES
from matchbox.games.base import Game
from matchbox.games.checkers import CHECKERS
from matchbox.games.chess import CHESS
from matchbox.games.surround import SURROUND

GAMES = {game.name: game for game in (CHESS, CHECKERS, SURROUND, *MINATAR_GAMES, *ATARI_GAMES)}
"""Those that are not installed are here too, since their stored matches must still open."""


def installed_games() -> list[str]:
    return [name for name, game in GAMES.items() if game.installed]


def find_game(name: str) -> Game:
    """The game that a person named, however they spaced or capitalised it."""
    game = GAMES.get(re.sub(r"[\s_-]+", "-", name.strip().lower()).removeprefix("space-"))
    if game is None:
        raise Refusal(f"There is no such game. Choose from: {', '.join(installed_games())}.")
    game.require_installed()
    return game
