"""How long a round change takes, and whether Swiss pairings agree with py4swiss.

    python -m benchmarks.tournaments

Each round is paired in a real worker and stored in SQLite, after seeded random results.
"""

import asyncio
import tempfile
import time
from contextlib import chdir
from random import Random

from matchbox.agents.pool import Pool
from matchbox.bot.tournaments import card
from matchbox.db import tournaments
from matchbox.games.base import Outcome
from matchbox.services import finishing
from matchbox.services.table import Table
from matchbox.services.tournaments import advancing, organising
from tests.competition.swiss_check import compare
from tests.services.club import SERVER, Club
from tests.services.tournaments.event import Event, people

FIELDS = (("swiss", 8), ("swiss", 128), ("knockout", 128), ("arena", 128), ("swiss", 512))
MOST_ROUNDS = 10


async def timed(work):
    """Its seconds, and the longest that it held up the event loop."""
    task, longest = asyncio.ensure_future(work), 0
    began = time.perf_counter()
    while not task.done():
        before = time.perf_counter()
        await asyncio.wait([task], timeout=0.001)
        longest = max(longest, time.perf_counter() - before)
    await task
    return time.perf_counter() - began, longest


async def finish_round(club, event, rng):
    async with club.core.db.write(SERVER) as tx:
        live = await tournaments.live_matches(tx, event.id)
        for match in live:
            table = await Table.of(club.core, tx, match, club.now)
            await finishing.finish(table, Outcome(rng.choice([0, 0, 1, 1, None]), "chance"))
    return bool(live)


async def draw_card(event):
    await asyncio.to_thread(card.render, await event.look())


async def main():
    club, rng = Club("sqlite:///tournaments.db"), Random(1)
    await club.start()
    club.core.pool = Pool(1, warm_up=None)
    club.core.pool.start()
    await club.core.pool.run(int)
    for format, field in FIELDS:
        event = await Event.create(club, people(field), format=format)
        await event.do(organising.start)
        rounds = []
        for _ in range(MOST_ROUNDS):
            rounds.append(await timed(advancing.advance(club.core, SERVER, event.id)))
            if not await finish_round(club, event, rng):
                break
        seconds, stalls = zip(*rounds, strict=True)
        drawing, _ = await timed(draw_card(event))
        print(
            f"{format} of {field}: rounds {' '.join(f'{each:.2f}' for each in seconds)} s; "
            f"loop held for {1000 * max(stalls):.0f} ms at most; card {1000 * drawing:.0f} ms"
        )
    await club.core.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        asyncio.run(main())
    for verdict, rounds in compare(range(200)).most_common():
        print(f"{rounds} rounds: {verdict}")
