"""SIGKILLs at random moments, during games, tournaments and training, while Discord misbehaves.

    python -m benchmarks.crashes [KILLS] [DATABASE_URL]

The database must be empty. By default it is a new SQLite file. It fails if the books are wrong.
"""

import asyncio
import sys
import tempfile
from pathlib import Path
from random import Random

from tests.loopback import Loopback
from tests.loopback.ordeal import Ordeal

TRAINING = {"MATCHBOX_LOCAL_TRAINING": "on", "MATCHBOX_MANUAL_MINUTES": "1440"}
MISBEHAVING = 0.03


def life(number, rng):
    """One in ten is cut short as it starts, and one in twenty lasts until it is training."""
    if number % 20 == 10:
        return rng.uniform(15, 30), TRAINING
    return (-rng.uniform(0.5, 2.5) if number % 10 == 5 else rng.uniform(0.2, 5)), {}


async def main(kills="200", url=None):
    rng = Random(1)
    with tempfile.TemporaryDirectory() as folder:
        url = url or f"sqlite:///{folder}/matchbox.db"
        async with Loopback(Path(folder), MATCHBOX_DATABASE_URL=url) as discord:
            try:
                lives = [life(number, rng) for number in range(1, int(kills))]
                print(await Ordeal(discord, url, rng).run(lives, MISBEHAVING))
            finally:
                errors = [line for line in discord.output.splitlines() if " ERROR " in line]
                print(f"{len(errors)} errors logged", *errors[:10], sep="\n")


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
