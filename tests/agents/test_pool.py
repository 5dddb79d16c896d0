import asyncio
import os
import time
from functools import partial

import pytest

from matchbox.agents.pool import Pool, Priority, WorkerFailed


@pytest.fixture
async def pool():
    pool = Pool(1, warm_up=os.getpid)
    pool.start()
    yield pool
    pool.close()


async def test_a_dead_worker_is_replaced(pool):
    first = await pool.run(os.getpid)
    with pytest.raises(WorkerFailed, match="died"):
        await pool.run(os._exit, 1)
    assert await pool.run(os.getpid) not in (first, os.getpid())


async def test_a_stalled_worker_is_killed(pool):
    first = await pool.run(os.getpid)
    with pytest.raises(WorkerFailed, match="stalled"):
        await pool.run(time.sleep, 60, stall_seconds=0.1)
    assert await pool.run(os.getpid) != first


async def test_a_jobs_own_error_reaches_its_caller_and_keeps_the_worker(pool):
    first = await pool.run(os.getpid)
    with pytest.raises(ValueError, match="invalid literal"):
        await pool.run(int, "x")
    assert await pool.run(os.getpid) == first


async def test_a_move_goes_before_a_hint_that_was_already_waiting(pool):
    order = (Priority.MOVE, Priority.HINT, Priority.MOVE)
    _, hint, move = await asyncio.gather(*(pool.run(time.time_ns, priority=p) for p in order))
    assert move < hint


async def test_a_cancelled_job_does_not_keep_its_turn(pool):
    jobs = [asyncio.create_task(pool.run(abs, -n)) for n in range(3)]
    await asyncio.sleep(0)
    jobs[1].cancel()
    assert await jobs[2] == 2


async def test_closing_during_a_warm_up_that_nobody_awaits_any_more_logs_nothing(caplog):
    pool = Pool(1, warm_up=partial(time.sleep, 60))
    pool.start()
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(pool.run(os.getpid), 0.2)
    pool.close()
    await asyncio.sleep(0.5)
    assert not caplog.records


async def test_an_owner_with_a_backlog_takes_turns_with_the_others():
    pool, served = Pool(1, warm_up=None), []

    async def ask(owner):
        served.append(await pool.run(str, owner, owner=owner))

    pool.start()
    await asyncio.gather(*map(ask, [1] * 6 + [2, 3, 2]))
    pool.close()
    assert "".join(served) == "112312111"
