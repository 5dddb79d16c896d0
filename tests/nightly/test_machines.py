"""Two worker processes on one PostgreSQL, with no folder in common."""

import asyncio
import signal
from pathlib import Path

import psutil
import pytest

from matchbox.db import jobs
from matchbox.db.database import TRAINING
from matchbox.db.training_models import ModelVersion, Verdict, Worker
from tests.nightly.stable import Stable, crown, damaged, nominate, starter


@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
async def test_the_gpu_is_preferred_and_its_job_is_taken_over_when_it_falls_silent(database_url):
    stable = Stable(database_url)
    await stable.start()
    try:
        await crown(stable.core.db, damaged())
        await nominate(stable.core.db, starter())
        await stable.worker("small server")
        sleeper = psutil.Process((await stable.worker("gpu box", rig="gpu stall")).pid)
        await stable.logged("is ready", times=2)
        gpu, cpu = sorted(await stable.rows(Worker), key=lambda worker: not worker.has_gpu)

        await stable.ask()
        begun = await stable.job(lambda job: len(job.curve) > 1)
        assert begun.worker_id == gpu.id
        async with stable.core.db.write(
            TRAINING
        ) as tx:  # So that it is not frozen holding the lock.
            sleeper.send_signal(signal.SIGSTOP)
            (await tx.get(Worker, gpu.id)).seen_at -= jobs.SILENCE_SECONDS
            assert await asyncio.wait_for(stable.pair(), 30)  # No game waits for that lock.
            await asyncio.wait_for(stable.wait(1), 30)
        await stable.job(lambda job: job.worker_id == cpu.id)
        sleeper.send_signal(signal.SIGCONT)
        Path("go on").touch()  # noqa: ASYNC240

        job = await stable.job()
        assert (job.verdict, job.worker_id) == (Verdict.PROMOTED, cpu.id)
        assert job.curve[:2] == begun.curve[:2]
        assert sum(row.parent == 2 for row in await stable.rows(ModelVersion)) == 1
    finally:
        await stable.close()
