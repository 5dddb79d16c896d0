"""The real `matchbox run` process, with real workers, against a stand-in for Discord."""

import asyncio

import psutil
import pytest

from tests.loopback import TOKEN, Loopback, buttons


@pytest.fixture
async def discord(tmp_path):
    async with Loopback(tmp_path) as loopback:
        yield loopback


async def gone(processes):
    def alive(process):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE

    for _ in range(100):
        if not any(map(alive, processes)):
            return True
        await asyncio.sleep(0.1)
    return False


async def test_a_wrong_token_gives_one_line_that_does_not_repeat_it(discord):
    await discord.launch(DISCORD_TOKEN="not.the.token")
    assert await discord.process.wait() == 1
    (line,) = discord.output.splitlines()
    assert "refused DISCORD_TOKEN" in line and "not.the.token" not in line


async def test_a_game_goes_on_after_a_kill_and_a_stop_leaves_no_child(discord):
    await discord.start()
    board = await discord.slash(5, "play", game="checkers", side="black", clock="1+0")
    await discord.tap(5, board, buttons(board)["11-15"])
    workers = psutil.Process(discord.process.pid).children()
    await discord.kill()
    assert workers and await gone(workers)

    await discord.start()
    board = await discord.until(board, lambda message: "to move" in message["content"])
    label, custom_id = next(iter(buttons(board).items()))
    assert f"2. {label}" in (await discord.tap(5, board, custom_id))["content"]

    workers = psutil.Process(discord.process.pid).children()
    discord.process.terminate()
    assert await asyncio.wait_for(discord.process.wait(), 30) == 0
    assert await gone(workers)
    assert "Invite Matchbox to a server: https://discord.com/oauth2/authorize?" in discord.output
    assert TOKEN not in discord.output
    assert "ERROR" not in discord.output, discord.output


@pytest.mark.parametrize("delay", [0.3, 60])
async def test_a_stop_gives_an_answer_under_way_a_moment_and_no_more(discord, delay):
    async def stop_before_the_reply(request):
        if request.method == "PATCH":
            discord.fault = None
            discord.process.terminate()
            await asyncio.sleep(delay)

    await discord.start()
    board = await discord.slash(5, "play", game="checkers", side="white")
    board = await discord.until(board, lambda message: "to move" in message["content"])
    await asyncio.sleep(0.2)
    discord.fault = stop_before_the_reply
    await discord.tap(5, board, next(iter(buttons(board).values())))
    assert await asyncio.wait_for(discord.process.wait(), 30) == 0
    assert ("to move" in discord.messages[board["id"]]["content"]) == (delay < 1)
    assert "ERROR" not in discord.output, discord.output


async def test_commands_are_answered_during_the_first_compile(discord, tmp_path):
    await discord.start(NUMBA_CACHE_DIR=str(tmp_path / "empty"))
    assert "warming up" in (await discord.slash(5, "play", side="black"))["content"]
    assert "leaderboard" in (await discord.slash(5, "leaderboard"))["content"]


async def test_a_run_goes_on_after_its_emulator_is_killed(discord):
    await discord.start()
    card = await discord.slash(5, "challenge", game="freeway")
    card = await discord.tap(6, card, buttons(card)["Accept"])
    view = await discord.tap(5, card, buttons(card)["▶ My run"])
    view = await discord.until(view, lambda message: "⏸4" in buttons(message))
    for child in psutil.Process(discord.process.pid).children():
        if "spawn_main" in " ".join(child.cmdline()):
            child.kill()
    await discord.tap(5, view, buttons(view)["⏸4"])
    assert await discord.until(view, lambda message: "You played ⏸4" in message["content"])
