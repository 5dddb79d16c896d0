"""Stand-ins and examples that several test folders share."""

from random import Random

import pytest

from matchbox.games import GAMES

HOSTILE_NAMES = [
    "@everyone",
    "__a__",
    "=1+1",
    'a"]b',
    "W" * 32,
    "日本語のなまえ",
    "'; DROP TABLE x;--",
]
FOOLS_MATE = ["f2f3", "e7e5", "g2g4", "d8h4"]


def for_games(wanted):
    """Run a test on each game that `wanted` accepts, skipping visibly if it is not installed."""
    return pytest.mark.parametrize(
        "game",
        [
            pytest.param(
                game, id=name, marks=pytest.mark.skipif(not game.installed, reason="no extra")
            )
            for name, game in GAMES.items()
            if wanted(game)
        ],
    )


every_game = for_games(lambda game: True)
solo_games = for_games(lambda game: game.is_contest)
board_games = for_games(lambda game: not game.is_contest)


class InlinePool:
    """Runs the real jobs in this process, which saves starting a worker for each test."""

    def __init__(self, size=1, warm_up=None):
        self.ready = True
        self.waiting = self.moves_waiting = 0
        self.jobs = []
        self.before_job = None

    def start(self):
        pass

    close = mend = start

    async def run(self, function, *args, owner, **_):
        assert owner, "A job that names no server would let that server starve the others"
        self.jobs.append(function.__name__)
        if self.before_job:
            await self.before_job()
        return function(*args)


def static_score(searcher, state):
    """A search that is stopped before it starts has judged its root and nothing else."""
    searcher.set_up(state, state.turn, Random(1))
    searcher.stop()
    next(searcher.deepen(1))
    return searcher.searches["standing"][0, 0]
