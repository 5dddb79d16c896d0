"""Use each kind of file that an install carries: art, ratings, migrations, models and books."""

import asyncio
import tempfile
from random import Random

from matchbox.agents import create_agent
from matchbox.agents.knowledge import shipped_book
from matchbox.agents.roster import level_ratings
from matchbox.bot.demo import open_demo
from matchbox.games import GAMES, installed_games
from matchbox.settings import Settings


async def start_demo():
    with tempfile.TemporaryDirectory() as folder:
        async with open_demo(Settings(data_dir=folder)) as preview:
            assert preview.url.startswith("http://127.0.0.1")


if __name__ == "__main__":
    for game in map(GAMES.get, installed_games()):
        state = game.start(None)
        for name in ("minimax:1", "minimax", "qlearning", "dqn"):
            move = create_agent(game, name).choose(state, 0, Random()).move
            assert state.play(0, move).picture(0).data
        assert level_ratings()[game.name]
    assert shipped_book("chess") and shipped_book("checkers")
    asyncio.run(start_demo())
    print("The installed package works.")
