import asyncio

from matchbox.bot import create_bot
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
