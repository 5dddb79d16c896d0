"""The wall time and peak memory of every command that ends by itself.

python -m benchmarks.cli [MATCHES]

With 0 matches, it leaves out the large database.
With MATCHBOX_TEST_POSTGRES set, it measures on PostgreSQL too. It exits with 1 if help is too slow.
"""

import contextlib
import os
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path

import psycopg

from matchbox.cli import build_app

HELP_SECONDS, HELP_RUNS = 0.4, 9
POSTGRES = os.environ.get("MATCHBOX_TEST_POSTGRES")
SMALL = Path(__file__).resolve().parent.parent / "tests/db/releases/0.1.0.backup"
ENGINES = {
    "perft chess {}": (1, 6),
    "best checkers B:W21-32:B1-12 --nodes {}": (1000, 10_000_000),
    "duel chess minimax:2 minimax:3 --seed 1 --games {}": (2, 100),
    "eval breakout qlearning --seed 1 --episodes {}": (1, 100),
    "eval breakout dqn --seed 1 --episodes {}": (1, 100),
    "train breakout --out model --seed 1 --steps {}": (1000, 50_000),
    "fit chess --out network --generations 1 --seed 1 --positions {}": (1000, 20_000),
    "book chess --out book --seed 1 --positions {}": (1, 20),
}
"""A small job and a large one for each."""
# In a process of its own, because a child's peak memory starts from its parent's.
MAKE_LARGE = """
import asyncio, sys
from benchmarks import bot
from tests.services.club import Club

async def set_up():
    club = Club("sqlite:///large.db")
    await club.start()
    await club.core.close()

asyncio.run(set_up())
bot.MATCHES = int(sys.argv[1])
bot.store_history("large.db")
"""


def measure(*args, url=""):
    """Seconds by the clock, seconds of CPU, and MB."""
    env = os.environ | {"MATCHBOX_DATA_DIR": "data", "MATCHBOX_DATABASE_URL": url}
    command = [sys.executable, "-m", "matchbox", *args]
    began = time.perf_counter()
    with subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, f"matchbox {args[0]} failed"
    return time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def show(label, seconds, cpu, megabytes):
    print(f"{label:<70}{seconds:8.2f} s{cpu:8.2f} s of CPU{megabytes:6.0f} MB", flush=True)


def time_help():
    runs = [measure("--help") for _ in range(HELP_RUNS)]
    medians = [statistics.median(each) for each in zip(*runs, strict=True)]
    show("--help", *medians)
    names = [command.name for command in build_app().registered_commands]
    slowest, name = max((measure(name, "--help"), name) for name in names)
    show(f"{name} --help, the slowest", *slowest)
    return medians[0]


def time_engines():
    for command, sizes in ENGINES.items():
        for size in sizes:
            with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
                show(command.format(size), *measure(*command.format(size).split()))


@contextlib.contextmanager
def empty_database(kind):
    name = f"benchmark_{uuid.uuid4().hex}"
    if kind == "SQLite":
        yield f"sqlite:///{name}.db"
        return
    with psycopg.connect(POSTGRES, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
        try:
            yield f"{POSTGRES.rpartition('/')[0]}/{name}"
        finally:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


def time_upkeep(size, backup):
    for kind in ("SQLite", "PostgreSQL") if POSTGRES else ("SQLite",):
        with empty_database(kind) as url:
            for args in (("restore", backup), ("backup", "again", "--overwrite"), ("doctor",)):
                show(f"{args[0]}, {size}, {kind}", *measure(*args, url=url))


def make_large_backup(matches):
    root = Path(__file__).resolve().parent.parent
    paths = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), str(root)]))
    env = os.environ | {"PYTHONPATH": paths}
    subprocess.run([sys.executable, "-c", MAKE_LARGE, matches], env=env, check=True)
    measure("backup", "large.backup", url="sqlite:///large.db")
    for name in ("large.db", "large.backup"):
        print(f"{name}, {int(matches):,} matches: {Path(name).stat().st_size / 1e6:.0f} MB")
    return "large.backup"


def main(matches="1000000"):
    help_seconds = time_help()
    time_engines()
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        time_upkeep("small", SMALL)
        if int(matches):
            time_upkeep("large", make_large_backup(matches))
    if help_seconds >= HELP_SECONDS:
        sys.exit(f"matchbox --help must take under {HELP_SECONDS} s.")


if __name__ == "__main__":
    main(*sys.argv[1:])
