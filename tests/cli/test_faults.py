"""The real `matchbox run` process, when Discord, the database or the disk lets it down."""

import asyncio
import resource
import sqlite3
from contextlib import closing
from itertools import product
from random import Random

import asyncpg
import psutil
import pytest

from matchbox.bot.commands import TAPS
from matchbox.bot.taps import _kinds
from tests.loopback import SERVER, Loopback, buttons
from tests.loopback.api import error, rate_limit
from tests.loopback.ordeal import Ordeal

only_postgresql = pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)


@pytest.fixture
async def discord(tmp_path):
    async with Loopback(tmp_path) as loopback:
        yield loopback


async def begin(discord, server=SERVER):
    card = await discord.slash(105, "challenge", server, game="chess", side="white")
    return await discord.tap(106, card, buttons(card)["Accept"], server)


async def persist(discord, member, move, server=SERVER):
    """As a member would, try again while it says that something went wrong."""
    async with asyncio.timeout(60):
        while "went wrong" in (await discord.slash(member, "move", server, move=move))["content"]:  # noqa: ASYNC110
            await asyncio.sleep(0.5)


def showing(text):
    return lambda message: text in message["content"]


async def test_kills_at_random_moments_lose_and_double_nothing(discord, database_url):
    discord.settings["MATCHBOX_DATABASE_URL"], rng = database_url, Random(1)
    books = await Ordeal(discord, database_url, rng).run(
        [(rng.uniform(1, 3), {}) for _ in "ab"], 0.03
    )
    assert books["moves shown"] and " ERROR " not in discord.output, discord.output


async def test_a_game_outlasts_whatever_discord_does(discord):
    await discord.start()
    board, answers = await begin(discord), []

    async def fault(request):
        return answers.pop(0) if answers and request.path.startswith("/channels") else None

    discord.fault = fault
    answers += [rate_limit(), error(500)]
    await persist(discord, 105, "e4")
    await discord.until(board, showing("1. e4"))

    await discord.drop_gateway()
    await asyncio.wait_for(discord.ready[0].wait(), 30)
    answers.append(error(400, 50083))  # The thread is archived, so the board is posted again.
    await persist(discord, 106, "e5")
    await discord.until(board, lambda message: message.get("deleted"))
    board = [each for each in discord.messages.values() if "1. e4 e5" in each["content"]][-1]

    answers += [error(403, 50013), error(403, 50013)]
    await persist(discord, 105, "Nf3")
    await asyncio.sleep(3)
    assert len(answers) == 1, "a refused request was repeated"
    answers.clear()
    await discord.tap(106, board, buttons(board)["↓ Repost"])
    await persist(discord, 106, "Nc6")
    assert "Nf3 Nc6" in (await discord.tap(105, board, buttons(board)["↓ Repost"]))["content"]
    assert " ERROR " not in discord.output


async def test_a_full_disk_refuses_a_move_and_a_dead_engine_is_replaced(discord):
    await discord.start()
    board = await discord.slash(105, "play", game="chess", side="black", opponent="1")
    await discord.until(board, showing("to move"), 300)
    bot = psutil.Process(discord.process.pid)
    bot.rlimit(resource.RLIMIT_FSIZE, (1, resource.RLIM_INFINITY))
    assert "went wrong" in (await discord.slash(105, "move", move="a6"))["content"]
    for child in bot.children():
        if "spawn_main" in " ".join(child.cmdline()):
            child.kill()
    bot.rlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    await persist(discord, 105, "h6")
    await discord.until(board, showing("h6 2."))


async def test_a_second_copy_is_refused_before_it_logs_in(discord, database_url):
    await discord.start(MATCHBOX_DATABASE_URL=database_url)
    await discord.launch(
        MATCHBOX_DATABASE_URL=database_url, MATCHBOX_SHARD_COUNT="2", MATCHBOX_SHARDS="1"
    )
    assert await discord.process.wait() == 1
    assert discord.output.count("Invite") == discord.output.count("already running") == 1
    assert "to move" in (await begin(discord))["content"]


@only_postgresql
async def test_two_processes_share_the_shards_and_outlast_losing_the_database(
    discord, database_url
):
    discord.shard_count, servers = 2, (int(SERVER), int(SERVER) + (1 << 22))
    discord.settings |= {"MATCHBOX_DATABASE_URL": database_url, "MATCHBOX_SHARD_COUNT": "2"}
    await asyncio.gather(*(discord.start(shard, MATCHBOX_SHARDS=str(shard)) for shard in (0, 1)))
    boards = [await begin(discord, server) for server in servers]

    admin = await asyncpg.connect(database_url)
    others = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
    await admin.execute(f"SELECT pg_terminate_backend(pid, 5000) {others}")
    for server, board in zip(servers, boards, strict=True):
        await persist(discord, 105, "d4", server)
        await discord.until(board, showing("1. d4"))
    leases = f"SELECT count(*) FROM pg_locks WHERE objsubid = 2 AND pid IN (SELECT pid {others})"
    async with asyncio.timeout(60):
        while await admin.fetchval(leases) < 2:  # noqa: ASYNC110
            await asyncio.sleep(0.2)
    await admin.close()
    assert sum("1. d4" in each["content"] for each in discord.messages.values()) == 2


async def test_a_forged_button_acts_for_nobody_else_and_in_no_other_server(discord):
    def books():
        with closing(sqlite3.connect(discord.data_dir / "matchbox.db")) as db:
            queries = (
                "SELECT status, plies, draw_offer_seat, channel_id FROM matches WHERE id = 1",
                f"SELECT stage, paused_at FROM tournaments WHERE server_id = {SERVER}",
                f"SELECT settings FROM servers WHERE id = {SERVER}",
                "SELECT user_id FROM members WHERE user_id IN (105, 106)",
            )
            return [db.execute(query).fetchall() for query in queries]

    await discord.start()
    board = await begin(discord)
    await discord.slash(1, "tournament create", game="chess", name="Secret")
    scrap, before = await discord.slash(107, "help"), books()
    revision = next(iter(buttons(board).values())).split(":")[2]
    forged = [
        "",
        ":",
        "move",
        "move:1:1:e2e4:x",
        "resign:-1",
        "resign:" + "9" * 90,
        "resign:٣",
        "__init__",
    ]
    for action, handler in TAPS.items():
        kinds = [("1", revision, "-1") if kind is int else ("e2e4",) for kind in _kinds(handler)]
        forged += dict.fromkeys(action.id(*args) for args in product(*kinds))
    # A spectator here, and then an admin of another server.
    for member, server in ((107, SERVER), (5, int(SERVER) + 1)):
        for custom_id in forged:
            answer = await discord.tap(member, scrap, custom_id, server)
            answer = await discord.until(answer, lambda m: m["content"] or m.get("embeds"))
            assert member == 107 or not any(word in str(answer) for word in ("m105", "Secret"))
    assert books() == before and " ERROR " not in discord.output, discord.output


async def test_the_last_logins_of_the_day_are_spared(discord):
    discord.logins_left = 10
    await discord.launch()
    async with asyncio.timeout(90):
        while "waits 360 s" not in discord.output:  # noqa: ASYNC110
            await asyncio.sleep(0.2)
    discord.process.terminate()
    assert await discord.process.wait() == 0 and not discord.sockets
