"""Every slash command, there and back, with a small history and with ten times as much.

    python -m benchmarks.commands

One server has 2,000 members, with 100 games each and then 1,000.
"""

import asyncio
import re
import statistics
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from benchmarks.bot import ready, store_history
from tests.loopback import Loopback, Mention, buttons

HISTORIES, MEMBERS, REPEATS = (100_000, 1_000_000), 2000, 7


async def round_of_commands(discord, member, times):
    async def timed(name, /, who=member, label=None, **options):
        began = time.perf_counter()
        answer = await discord.slash(who, name, **options)
        answer = await discord.until(answer, lambda m: m["content"] or m.get("embeds"))
        times[label or name].append(1000 * (time.perf_counter() - began))
        await asyncio.sleep(0.1)
        return answer

    await timed("play", game="chess", side="white", opponent="1")
    await timed("move", move="e4")
    card = await timed("challenge", game="chess")
    await discord.tap(member, card, buttons(card)["Withdraw"])
    for name in ("games", "daily", "profile", "export", "privacy", "help"):
        await timed(name)
    for name in ("leaderboard", "agents"):
        await timed(name, game="chess")
    await timed("export", label="export, one game", number=member)
    await timed("preferences", confirm_moves=False)
    await timed("watch", game="checkers", first="1", second="1")
    for name in ("settings", "play-button", "tournaments", "status", "training"):
        await timed(f"admin {name}")
    await timed("admin retrain", game="chess")
    await timed("admin cancel")
    await timed("admin rollback", who=1, game="chess")
    await timed("admin pin", who=1, game="checkers")

    await timed("tournament create", game="chess", format="swiss")
    for entrant in range(member, member + 8):
        await timed("tournament join", who=entrant)
    await timed("tournament start")
    await asyncio.sleep(2.5)
    for name in ("show", "list", "pause", "resume", "leave", "export", "log", "cancel"):
        await timed(f"tournament {name}")
    await timed("tournament extend", by="5")
    await timed("tournament remove", member=Mention(member + 1))
    question = await timed("tournament end")
    await discord.tap(member, question, buttons(question)["End it"])
    boards = (m["content"] for m in discord.messages.values() if "Round 1" in m["content"])
    number = max(map(int, re.findall(r" · #(\d+)", "".join(boards))))
    await timed("tournament correct", number=number, result="white")
    for name in ("bar", "unbar"):
        await timed(f"admin {name}", member=Mention(member + 500))
    await asyncio.sleep(1.5)


async def measure(matches):
    times = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        async with Loopback(Path(folder)) as discord:
            await discord.start()
            await discord.kill()
            store_history(discord.data_dir / "matchbox.db", matches, MEMBERS)
            await ready(discord)
            for repeat in range(REPEATS):
                await round_of_commands(discord, 10 + 10 * repeat, times)
            assert " ERROR " not in discord.output, discord.output
    return {name: statistics.median(each) for name, each in times.items()}


if __name__ == "__main__":
    small, large = (asyncio.run(measure(matches)) for matches in HISTORIES)
    for name in sorted(large, key=large.get, reverse=True):
        ratio = large[name] / small[name]
        print(f"/{name}: {small[name]:.0f} ms, then {large[name]:.0f}, {ratio:.1f}x")
