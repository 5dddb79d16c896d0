"""Atari 2600 paddle games, through ale-py. Each is an entry in `cartridges`."""

from functools import cache, partial

from matchbox.games.arcade.atari.cartridges import CARTRIDGES
from matchbox.games.arcade.atari.console import AtariCabinet
from matchbox.games.arcade.contest import solo_game

_CONTROLS = (
    "Play pauses as the ball comes at you. Follow its arrow, allow for the walls, and tap the "
    "numbered position where your paddle should meet it."
)

ATARI_GAMES = [
    solo_game(
        cache(partial(AtariCabinet, cartridge)),
        cartridge.title,
        f"{cartridge.guide}\n{_CONTROLS}",
        "12",
        extra=("atari", "ale_py"),
    )
    for cartridge in CARTRIDGES
]
