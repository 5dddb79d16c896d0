"""Which sense each game has."""

from functools import cache

from matchbox.agents.learners.sense import Sense
from matchbox.games import GAMES
from matchbox.games.arcade.atari.console import AtariCabinet
from matchbox.games.arcade.contest import cabinet_of


@cache
def sense_for(game: str, classic: bool, learner: str) -> Sense:
    """Imports only what this game needs, since a board's sense loads its engine."""
    if not GAMES[game].is_contest:
        from matchbox.agents.learners.board import board_sense

        return board_sense(game)
    cabinet = cabinet_of(GAMES[game], classic)
    if isinstance(cabinet, AtariCabinet):
        from matchbox.agents.learners.atari import atari_sense

        return atari_sense(cabinet, learner)
    from matchbox.agents.learners.minatar import minatar_sense

    return minatar_sense(cabinet, learner)
