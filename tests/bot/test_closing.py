import asyncio

import pytest

from matchbox.bot import create_bot
from matchbox.db.database import Database
from matchbox.services.chores import Chore
from matchbox.settings import load_settings


async def test_closing_lets_an_interrupted_chore_tidy_up(monkeypatch):
    bot, begun, tidied = create_bot(load_settings()), asyncio.Event(), []

    async def due(*_):
        return [(Chore.EXPIRE, 1, 1)]

    async def expire(*_):
        try:
            begun.set()
            await asyncio.Event().wait()
        finally:
            await asyncio.sleep(0.05)
            tidied.append(True)

    monkeypatch.setattr("matchbox.services.chores.due", due)
    monkeypatch.setattr("matchbox.services.chores.expire", expire)
    async with bot:
        bot.ticker.start()
        await begun.wait()
        await bot.close()
    assert tidied


async def test_a_hold_lets_a_write_finish_and_begins_no_other(database_url):
    db, inside, ended = Database(database_url), asyncio.Event(), []

    async def write(name):
        async with db.write(1):
            inside.set()
            await asyncio.sleep(0.05)
        ended.append(name)

    await db.open()
    early = asyncio.create_task(write("early"))
    await inside.wait()
    await db.hold()
    assert early.done()
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(write("late"), 0.2)
    assert ended == ["early"]
    await db.close()
