import asyncio

from matchbox.bot.lulls import Lulls


async def keep_busy(turns, done):
    for _ in range(turns):
        sum(range(200_000))
        await asyncio.sleep(0)
    done.append("busy")


async def order_of_finishing(turns):
    done = []
    busy = asyncio.create_task(keep_busy(turns, done))
    await Lulls().next()
    busy.cancel()
    return [*done, "patient"]


async def test_patient_work_goes_after_a_burst(monkeypatch):
    monkeypatch.setattr("matchbox.bot.lulls._LONGEST_WAIT_SECONDS", 30)
    assert await order_of_finishing(10) == ["busy", "patient"]


async def test_it_is_not_starved_by_work_that_never_ends():
    assert await order_of_finishing(10**9) == ["patient"]
