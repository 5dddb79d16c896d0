"""The real `matchbox run` process on SQLite, against the tests' stand-in for Discord.

python -m benchmarks.bot
"""

import asyncio
import sqlite3
import statistics
import tempfile
import time
from contextlib import closing
from pathlib import Path
from random import Random

import psutil

from matchbox.games import GAMES
from tests.loopback import SERVER, Loopback, buttons

GAMES_AT_ONCE, WINDOW = 20, 10
MATCHES, MEMBERS = 1_000_000, 20_000


def cpu_ms(discord):
    """Of all the bot's threads, from the scheduler, which is finer than the usual 10 ms ticks."""
    threads = Path(f"/proc/{discord.process.pid}/task").glob("*/schedstat")
    return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e6


def long_game(rng, plies):
    while True:
        state, moves = GAMES["chess"].start(None), []
        while state.due and len(moves) <= plies:
            moves.append(rng.choice(state.moves))
            state = state.play_on(moves[-1])
        if state.due:
            return moves


async def moves(discord):
    """Everything that a tap costs: the gateway, both commits, the picture and the upload."""
    rng, tables = Random(1), []
    for host in range(2, 2 + 2 * GAMES_AT_ONCE, 2):
        card = await discord.slash(host, "challenge", game="chess", side="white")
        board = await discord.tap(host + 1, card, buttons(card)["Accept"])
        tables.append([host, board, long_game(rng, 200 + WINDOW)])
    spent = []
    for ply in range(200 + WINDOW):
        spent.append(cpu_ms(discord))
        for table in tables:
            host, board, line = table
            _, match, revision, _ = next(iter(buttons(board).values())).split(":")
            tap = f"move:{match}:{revision}:{line[ply]}"
            table[1] = await discord.tap(host + ply % 2, board, tap)
    for ply in (10, 200):
        cost = (spent[ply + WINDOW // 2] - spent[ply - WINDOW // 2]) / WINDOW / GAMES_AT_ONCE
        print(f"a person's move at ply {ply}: {cost:.1f} ms of CPU")


async def memory(discord):
    for user in range(1000, 2000):
        game, side = (("chess", "white"), ("checkers", "black"))[user % 2]
        await discord.slash(user, "play", game=game, side=side)
    bot = psutil.Process(discord.process.pid)
    workers = sum(child.memory_info().rss for child in bot.children())
    print(
        f"1,000 open games: bot {bot.memory_info().rss / 1e6:.0f} MB, pool {workers / 1e6:.0f} MB"
    )


def store_history(path):
    """One server has it all. Member 1 has 100 games."""
    numbers = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {})"
    members, matches = numbers.format(MEMBERS), numbers.format(MATCHES)
    with closing(sqlite3.connect(path)) as db:
        db.executescript(f"""
            {members} INSERT INTO members (id, server_id, user_id, name, confirms_moves)
                SELECT i, {SERVER}, i, 'm' || i, 0 FROM n;
            {members} INSERT INTO standings
                (member_id, game, server_id, rating, deviation, volatility, games, updated_at)
                SELECT i, 'chess', {SERVER}, 500 + i * 0.1, 60, 0.06, 100, 0 FROM n;
            {matches} INSERT INTO matches (id, server_id, game, rules_version, status, rated,
                    clock_seconds, host_seat, side_was_chosen, created_at, plies, ended_at, winner,
                    reason, channel_id, version, delivery_failures)
                SELECT i, {SERVER}, 'chess', 1, 'FINISHED', 1, 86400, 0, 0, i, 0, i, 0,
                    'resignation', 1, 1, 0 FROM n;
            INSERT INTO seats (match_id, number, member_id, revision, due, remaining, withheld,
                    rating, provisional, points, ended_at, gave_episode)
                SELECT id, side, 1 + (id + side) % {MEMBERS}, 1, 0, 0, 0, 1500, 0, 1 - side, id, 0
                FROM matches, (SELECT 0 AS side UNION SELECT 1);
            INSERT INTO rating_changes
                (member_id, game, match_id, seat, at, before, after, deviation, volatility)
                SELECT member_id, 'chess', match_id, number, ended_at, 1500, 1500, 60, 0.06
                FROM seats;
        """)


async def leaderboard(discord):
    await discord.kill()
    store_history(discord.data_dir / "matchbox.db")
    await ready(discord)
    table = await discord.slash(1, "leaderboard", game="chess")
    for page in (1, MEMBERS // 10):
        times = []
        for _ in range(100):
            began = time.perf_counter()
            answer = await discord.tap(1, table, f"leaderboard:chess:{page}:0")
            times.append((time.perf_counter() - began) * 1000)
        assert f"Page {page} of" in answer["content"]
        print(f"leaderboard page {page}, {MATCHES:,} matches: {statistics.median(times):.1f} ms")


async def ready(discord):
    """Start the bot, and wait for its worker to go quiet."""
    await discord.start()
    workers = psutil.Process(discord.process.pid).children()
    while await asyncio.to_thread(lambda: sum(each.cpu_percent(0.5) for each in workers)):
        pass


async def main():
    for benchmark in (moves, memory, leaderboard):
        with tempfile.TemporaryDirectory() as folder:
            async with Loopback(Path(folder)) as discord:
                await ready(discord)
                await benchmark(discord)


if __name__ == "__main__":
    asyncio.run(main())
