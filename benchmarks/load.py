"""The real `matchbox run` process under a steady mix of interactions, with 2,000 open games.

    python -m benchmarks.load RATE:SECONDS [RATE:SECONDS ...] [--url URL [--processes N]]

Of every 100 interactions, 25 are board moves against levels 1 to 4, 5 are MinAtar taps, and the
rest are piece selections, autocompletes and table pages. They arrive at random, and do not wait for
each other. A game that ends is replaced, on top of that rate.
"""

import argparse
import asyncio
import gc
import statistics
import tempfile
import time
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from random import Random

import psutil

from benchmarks.bot import quiet, stamp
from tests.loopback import SERVER, Loopback, buttons

OPEN_GAMES = 2000
SERVERS = [int(SERVER) + (n << 22) for n in range(20)]
"""Each falls in the shard after the last one's."""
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
            Seat(1000 + n, SERVERS[n // 20 % len(SERVERS)], games[n % 20] or ARCADE[n // 20 % 5])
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


def usage(processes):
    """Seconds of CPU, and MB."""
    seconds = sum(sum(each.cpu_times()[:2]) for each in processes)
    return seconds, sum(each.memory_info().rss for each in processes) / 1e6


async def start_bots(discord, count):
    discord.shard_count, bots = count, []
    for shard in range(count):
        await discord.start(shard, MATCHBOX_SHARD_COUNT=str(count), MATCHBOX_SHARDS=str(shard))
        bots.append(psutil.Process(discord.process.pid))
        await quiet(discord)
    return bots


async def measure(crowd, bots, rate, seconds):
    # The stand-in keeps every message, and its own collections would count as the bot's delays.
    gc.collect()
    gc.disable()
    groups = {"bot": bots, "workers": [child for bot in bots for child in bot.children()]}
    before = {name: usage(group)[0] for name, group in groups.items()}
    await crowd.run(rate, seconds)
    late = sum(each > 3 for each in crowd.times["answer"])
    print(f"{rate:g} a second for {seconds:g} s: {dict(crowd.counts)}")
    print(f"  answers: {spread(crowd.times['answer'])}; {late} over 3 s")
    print(f"  agents' replies: {spread(crowd.times['reply'])}")
    for name, group in groups.items():
        cpu, memory = usage(group)
        share = (cpu - before[name]) / seconds
        print(f"  {name}: {share:.0%} of a core, {memory:.0f} MB", flush=True)


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("spells", nargs="+", metavar="RATE:SECONDS")
    parser.add_argument("--url", default="", help="of an empty database; by default a SQLite file")
    parser.add_argument("--processes", type=int, default=1, help="with a shard each")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        async with Loopback(Path(folder), MATCHBOX_DATABASE_URL=args.url) as discord:
            bots = await start_bots(discord, args.processes)
            discord.patience, crowd = 120, Crowd(discord)
            for seat in crowd.seats:
                while not seat.message:
                    await crowd.open(seat)
            await quiet(discord)
            print(f"{OPEN_GAMES:,} games are open", flush=True)
            for spell in args.spells:
                await measure(crowd, bots, *map(float, spell.split(":")))
            print(discord.output.count(" ERROR "), "errors logged")


if __name__ == "__main__":
    asyncio.run(main())
