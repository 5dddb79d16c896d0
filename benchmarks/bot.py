"""The real `matchbox run` process on SQLite, against the tests' stand-in for Discord.

python -m benchmarks.bot [moves] [taps] [memory] [club] [leaderboard] [training]
"""

import asyncio
import os
import sqlite3
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import closing
from itertools import count, cycle, islice, product
from pathlib import Path
from random import Random

import psutil

from matchbox.agents import create_agent
from matchbox.games import GAMES, installed_games
from matchbox.games.base import Style
from tests.loopback import SERVER, Loopback, buttons

GAMES_EACH, WINDOW, SPELLS = 10, 5, 4
MATCHES, MEMBERS = 1_000_000, 20_000


class Meter:
    """CPU time of the bot and its workers, from the scheduler, which is finer than 10 ms ticks."""

    def __init__(self, discord):
        self.discord, bot = discord, psutil.Process(discord.process.pid)
        self.folders = [Path(f"/proc/{each.pid}/task") for each in (bot, *bot.children())]
        self.ready, self.total = defaultdict(list), defaultdict(list)

    def read(self):
        threads = (path for folder in self.folders for path in folder.glob("*/schedstat"))
        return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e6

    async def tap(self, label, *tap):
        """Note the cost up to the reply's upload, and with all that follows it."""
        readings = [self.read()]
        self.discord.on_answer = lambda: readings.append(self.read())
        answer = await self.discord.tap(*tap)
        await asyncio.sleep(0.03)
        self.ready[label].append(readings[1] - readings[0])
        self.total[label].append(self.read() - readings[0])
        return answer

    def report(self, label):
        ready, total = (statistics.mean(each[label]) for each in (self.ready, self.total))
        return f"{ready:.1f} ms of CPU to the reply, {total:.1f} ms in all"


def long_game(rng, plies):
    while True:
        state, moves = GAMES["chess"].start(None), []
        while state.due and len(moves) <= plies:
            moves.append(rng.choice(state.moves))
            state = state.play_on(moves[-1])
        if state.due:
            return moves


async def start_match(discord, host, game, **options):
    card = await discord.slash(host, "challenge", game=game, **options)
    return await discord.tap(host + 1, card, buttons(card)["Accept"])


def stamp(message):
    """The match and revision that its buttons carry."""
    return ":".join(next(iter(buttons(message).values())).split(":")[1:3])


async def moves(discord):
    rng, meter = Random(1), Meter(discord)
    for host in range(2, 2 + 2 * GAMES_EACH, 2):
        board = await start_match(discord, host, "chess", side="white")
        for ply, move in enumerate(long_game(rng, 200 + WINDOW)):
            tap = (host + ply % 2, board, f"move:{stamp(board)}:{move}")
            near = [mark for mark in (10, 200) if abs(ply - mark) <= WINDOW]
            board = await (meter.tap(near[0], *tap) if near else discord.tap(*tap))
    for ply in (10, 200):
        print(f"a person's move at ply {ply}: {meter.report(ply)}")


async def taps(discord):
    """One game of each, played as level 8 would, so that it goes the distance."""
    meter, rng = Meter(discord), Random(1)
    arcade = [game for game in GAMES.values() if game.style is not Style.TURNS and game.installed]
    for host, game in zip(range(2, 99, 2), arcade, strict=False):
        agent, state, largest = create_agent(game, "minimax:8"), game.start("5"), 0
        card = await start_match(discord, host, game.name, side="blue", position="5")
        views = [card, card]
        if game.is_contest:
            views = [await discord.tap(host + n, card, buttons(card)["▶ My run"]) for n in (0, 1)]
        for seat in cycle((0, 1)):
            if len(state.due) < 2 and (game.is_contest or not state.due):
                break
            move = agent.choose(state.seen_by(seat), seat, rng).move
            action = f"{'tap' if game.is_contest else 'move'}:{stamp(views[seat])}:{move}"
            answer = await meter.tap(game.name, host + seat, views[seat], action)
            views = [answer if n == seat or not game.is_contest else views[n] for n in (0, 1)]
            state, largest = state.play(seat, move), max(largest, discord.uploads.get("tap.gif", 0))
        costs = meter.ready[game.name]
        first, last = (statistics.mean(part) for part in (costs[2:22], costs[-21:-1]))
        print(f"{game.name}: {meter.report(game.name)}; first {first:.1f} ms, last {last:.1f} ms")
        print(f"  {len(costs)} taps, largest animation {largest / 1000:.0f} KB")
        if game.is_contest:
            stop = buttons(card)["Quit"].removeprefix("ask_")
            await discord.tap(host + state.due[0], views[state.due[0]], stop)
            await discord.until(card, lambda message: "score **" in message["content"])
            print(f"  replay {discord.uploads['replay.gif'] / 1e6:.2f} MB")


async def memory(discord):
    for user in range(1000, 2000):
        game, side = (("chess", "white"), ("checkers", "black"))[user % 2]
        await discord.slash(user, "play", game=game, side=side)
    bot = psutil.Process(discord.process.pid)
    own = bot.memory_info().rss
    workers = sum(child.memory_info().rss for child in bot.children())
    print(f"1,000 open games: bot {own / 1e6:.0f} MB, workers {workers / 1e6:.0f} MB")


async def club(discord):
    """On one core, a game against each learner and full strength at everything, and a review."""
    bot, members = psutil.Process(discord.process.pid), count(1000)
    for thread in (thread for each in (bot, *bot.children()) for thread in each.threads()):
        os.sched_setaffinity(thread.id, {0})
    for game, agent in product(installed_games(), ("dqn", "qlearning", "minimax")):
        member, side = next(members), GAMES[game].seats[1]
        board = await discord.slash(member, "play", game=game, opponent=agent, side=side)
        if GAMES[game].style is Style.TURNS:
            await discord.until(board, lambda message: "to move" in message["content"])
            await discord.tap(
                member, board, f"resign:{stamp(discord.messages[board['id']]).split(':')[0]}"
            )
            review = await discord.tap(
                member, board, buttons(discord.messages[board["id"]])["Review"]
            )
            await discord.until(review, lambda message: "Review" in message["content"])
    await asyncio.sleep(5)
    await quiet(discord)
    sizes = [each.memory_info().rss / 1e6 for each in (bot, *bot.children())]
    print(f"a club: {' + '.join(f'{size:.0f}' for size in sizes)} = {sum(sizes):.0f} MB")


def store_history(path, matches=MATCHES, people=MEMBERS):
    """One server has it all. They are spread evenly among its members."""
    numbers = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {})"
    members, matches = numbers.format(people), numbers.format(matches)
    with closing(sqlite3.connect(path)) as db:
        db.executescript(f"""
            {members} INSERT INTO members (id, server_id, user_id, name, confirms_moves)
                SELECT i, {SERVER}, i, 'm' || i, 0 FROM n;
            {members} INSERT INTO standings
                (member_id, game, server_id, rating, deviation, volatility, games, updated_at)
                SELECT i, 'chess', {SERVER}, 500 + i * 0.1, 60, 0.06, 100, 0 FROM n;
            {matches} INSERT INTO matches (id, server_id, game, rules_version, status, rated,
                    clock_seconds, host_seat, side_was_chosen, start_was_chosen,
                    created_at, plies, ended_at, winner,
                    reason, channel_id, version, delivery_failures)
                SELECT i, {SERVER}, 'chess', 1, 'FINISHED', 1, 86400, 0, 0, 0, i, 0, i, 0,
                    'resignation', 1, 1, 0 FROM n;
            INSERT INTO seats (match_id, number, member_id, revision, due, remaining, withheld,
                    rating, provisional, points, ended_at, gave_episode, newcomer)
                SELECT id, side, 1 + (id + side) % {people}, 1, 0, 0, 0, 1500, 0, 1 - side, id,
                    0, 0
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


async def training(discord):
    """Moves at about 20 a second, in spells with a DQN training and without, turn about."""
    await discord.kill()
    await ready(discord, MATCHBOX_LOCAL_TRAINING="on", MATCHBOX_MANUAL_MINUTES="100")
    rng, hosts, times = Random(1), count(2, 2), defaultdict(list)
    for busy in (False, True) * SPELLS:
        if busy:
            message = await discord.slash(1, "admin retrain", game="checkers")
            await discord.until(message, lambda message: "fresh play" in message["content"])
        for host in islice(hosts, 3):
            board = await start_match(discord, host, "chess", side="white")
            for ply, move in enumerate(long_game(rng, 150)):
                await asyncio.sleep(rng.uniform(0, 0.08))
                began = time.perf_counter()
                board = await discord.tap(host + ply % 2, board, f"move:{stamp(board)}:{move}")
                times[busy].append((time.perf_counter() - began) * 1000)
        if busy:
            assert "Training on" in discord.messages[message["id"]]["content"]
            await discord.slash(1, "admin cancel")
            await asyncio.sleep(6)
    for busy, each in times.items():
        median, p99 = (statistics.quantiles(each, n=100)[place] for place in (49, 98))
        print(f"{len(each)} moves, training {busy}: median {median:.1f} ms, p99 {p99:.1f} ms")


async def ready(discord, **settings):
    """Start the bot, and wait for its worker to go quiet."""
    await discord.start(**settings)
    await quiet(discord)


async def quiet(discord):
    workers = psutil.Process(discord.process.pid).children()
    while await asyncio.to_thread(lambda: sum(each.cpu_percent(0.5) for each in workers)):
        pass


async def main():
    for benchmark in (moves, taps, memory, club, leaderboard, training):
        if sys.argv[1:] and benchmark.__name__ not in sys.argv[1:]:
            continue
        with tempfile.TemporaryDirectory() as folder:
            async with Loopback(Path(folder)) as discord:
                await ready(discord)
                await benchmark(discord)


if __name__ == "__main__":
    asyncio.run(main())
