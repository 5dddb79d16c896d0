"""How long a member waits for the review of a 40-move game, on the real process.

python -m benchmarks.review
"""

import asyncio
import tempfile
import time
from pathlib import Path
from random import Random

from benchmarks.bot import ready, stamp, start_match
from matchbox.agents import create_agent
from matchbox.games import GAMES
from tests.loopback import Loopback, buttons

PLIES = 80


def long_game(game, rng):
    """Between two club players, more or less."""
    agent = create_agent(game, "minimax:5")
    while True:
        state, moves = game.start(None), []
        while state.due and len(moves) < PLIES:
            moves.append(agent.choose(state, state.due[0], rng).move)
            state = state.play_on(moves[-1])
        if state.due:
            return moves


async def main(folder):
    async with Loopback(folder) as discord:
        await ready(discord)
        for game in (GAMES["chess"], GAMES["checkers"]):
            board = await start_match(discord, 2, game.name, side=game.seats[0])
            for ply, move in enumerate(long_game(game, Random(1))):
                board = await discord.tap(2 + ply % 2, board, f"move:{stamp(board)}:{move}")
            board = await discord.tap(2, board, buttons(board)["Resign"].removeprefix("ask_"))
            began = time.perf_counter()
            answer = await discord.tap(2, board, buttons(board)["Review"])
            await discord.until(answer, lambda message: "accuracy" in message["content"])
            print(f"{game.name}: {time.perf_counter() - began:.1f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(main(Path(folder)))
