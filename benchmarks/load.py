"""The real `matchbox run` process under a steady mix of interactions, with 2,000 open games.

    python -m benchmarks.load RATE:SECONDS [RATE:SECONDS ...]

Of every 100 interactions, 25 are board moves against levels 1 to 4, 5 are MinAtar taps, and the
rest are piece selections, autocompletes and table pages. They arrive at random, and do not wait for
each other. A game that ends is replaced, on top of that rate.
"""

import asyncio
import gc
import statistics
import sys
import tempfile
import time
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from random import Random

import psutil

from benchmarks.bot import quiet, ready, stamp
from tests.loopback import SERVER, Loopback, buttons

OPEN_GAMES, SERVERS = 2000, 20
MIX = {"move": 25, "tap": 5, "pick": 25, "autocomplete": 25, "page": 20}
ARCADE = ("asterix", "breakout", "freeway", "seaquest", "invaders")


@dataclass
class Seat:
    member: int
    server: int
    game: str
    message: dict | None = None
    busy: bool = False


class Crowd:
    def __init__(self, discord):
        self.discord, self.rng = discord, Random(1)
        games = ["chess", "checkers"] * 9 + ["chess", None]
        self.seats = [
            Seat(1000 + n, int(SERVER) + n // 20 % SERVERS, games[n % 20] or ARCADE[n // 20 % 5])
            for n in range(OPEN_GAMES)
        ]
        self.boards = [seat for seat in self.seats if seat.game not in ARCADE]
        self.runs = [seat for seat in self.seats if seat.game in ARCADE]
        self.times, self.counts = defaultdict(list), Counter()

    async def open(self, seat):
        side = {"chess": "white", "checkers": "black"}.get(seat.game, "blue")
        options = {"game": seat.game, "opponent": str(1 + seat.member // 2 % 4), "side": side}
        message = await self.timed(self.discord.slash(seat.member, "play", seat.server, **options))
        seat.message = message if buttons(message) else None
        self.counts["games begun" if seat.message else "games turned away"] += 1
        if seat.message and seat.game in ARCADE:
            await self.tap(seat, buttons(message)["▶ My run"])

    async def timed(self, interaction):
        began = time.perf_counter()
        answer = await interaction
        self.times["answer"].append(time.perf_counter() - began)
        self.counts["others turned away"] += "very busy" in answer.get("content", "")
        return answer

    async def tap(self, seat, custom_id):
        answer = await self.timed(
            self.discord.tap(seat.member, seat.message, custom_id, seat.server)
        )
        if "Tap again" in answer["content"]:
            self.counts["moves turned away"] += 1
            return False
        seat.message = await self.discord.until(answer, lambda m: m["content"], 60)
        return True

    def choices(self, seat, action):
        return [each for each in buttons(seat.message).values() if each.startswith(action)]

    def free_seat(self, seats, action):
        for _ in range(2000):
            seat = self.rng.choice(seats)
            if not seat.busy and seat.message and self.choices(seat, action):
                return seat
        return None

    async def act(self, kind):
        self.counts[kind] += 1
        if kind in ("autocomplete", "page"):
            seat = self.rng.choice(self.boards)
            if kind == "autocomplete":
                asking = self.discord.slash(
                    seat.member, "move", seat.server, typing="move", move=""
                )
            else:
                asking = self.discord.slash(seat.member, "leaderboard", seat.server, game="chess")
            await self.timed(asking)
        elif seat := self.free_seat(self.runs if kind == "tap" else self.boards, kind):
            seat.busy = True
            await self.play(seat, kind)
            seat.busy = False
        else:
            self.counts["not sent"] += 1

    async def play(self, seat, kind):
        began, before = time.perf_counter(), stamp(seat.message)
        # Back would put the piece down again, and leave too few in hand for the moves.
        answered = await self.tap(
            seat,
            self.rng.choice(
                [c for c in self.choices(seat, kind) if c[-1] != ":"] or self.choices(seat, kind)
            ),
        )
        if kind == "move" and answered:
            seat.message = await self.discord.until(
                seat.message, lambda m: "thinking" not in m["content"] and stamp(m) != before, 120
            )
            self.times["reply"].append(time.perf_counter() - began)
        if "over" in seat.message["content"] or "Rematch" in buttons(seat.message):
            await self.open(seat)

    async def run(self, rate, seconds):
        self.times, self.counts = defaultdict(list), Counter()
        due = began = time.perf_counter()
        async with asyncio.TaskGroup() as group:
            while (due := due + self.rng.expovariate(rate)) < began + seconds:
                await asyncio.sleep(due - time.perf_counter())
                group.create_task(self.act(self.rng.choices(list(MIX), list(MIX.values()))[0]))


def spread(times):
    median, p99 = (statistics.quantiles(times, n=100, method="inclusive")[n] for n in (49, 98))
    return f"median {1000 * median:.0f} ms, p99 {1000 * p99:.0f}, worst {1000 * max(times):.0f}"


def usage(bot):
    processes = [bot, *bot.children()]
    return [sum(each.cpu_times()[:2]) for each in processes], [
        each.memory_info().rss for each in processes
    ]


async def main(spells):
    with tempfile.TemporaryDirectory() as folder:
        async with Loopback(Path(folder)) as discord:
            await ready(discord)
            discord.patience, crowd, bot = 120, Crowd(discord), psutil.Process(discord.process.pid)
            for seat in crowd.seats:
                while not seat.message:
                    await crowd.open(seat)
            await quiet(discord)
            print(f"{OPEN_GAMES:,} games are open", flush=True)
            for rate, seconds in (map(float, spell.split(":")) for spell in spells):
                # The stand-in keeps every message, and its own collections would count as waits.
                gc.collect()
                gc.disable()
                before, _ = usage(bot)
                await crowd.run(rate, seconds)
                after, memory = usage(bot)
                cpu = [(end - start) / seconds for start, end in zip(before, after, strict=True)]
                late = sum(each > 3 for each in crowd.times["answer"])
                print(f"{rate:g} a second for {seconds:g} s: {dict(crowd.counts)}")
                print(f"  answers: {spread(crowd.times['answer'])}; {late} over 3 s")
                print(f"  agents' replies: {spread(crowd.times['reply'])}")
                print(f"  bot: {cpu[0]:.0%} of a core, {memory[0] / 1e6:.0f} MB", end="; ")
                print(f"workers: {sum(cpu[1:]):.0%}, {sum(memory[1:]) / 1e6:.0f} MB", flush=True)
            print(discord.output.count(" ERROR "), "errors logged")


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1:]))
