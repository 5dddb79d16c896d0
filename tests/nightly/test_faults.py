"""Real worker processes, and what the admin who asked is told when one goes wrong."""

import asyncio
import signal
from dataclasses import replace
from datetime import date, datetime
from pathlib import Path

import pytest

from matchbox.db import facts, jobs
from matchbox.db.database import TRAINING
from matchbox.db.models import Episode
from matchbox.db.training_models import Blob, ModelVersion, Verdict, Worker
from tests.nightly.stable import crown, damaged, nominate, pin_all_but, starter, until
from tests.services.club import ANN


async def play(stable):
    """A contest against the champion. Returns its name, and its score."""
    view = await stable.against("qlearning", game="breakout", side="blue")
    await stable.run(view, ANN, ["l1", "r1"])
    await stable.do_chores()
    agent = (await stable.look(view)).match.players[1]
    return agent.name, agent.score


async def test_a_kill_at_any_stage_loses_nothing_and_promotes_once(stable):
    await crown(stable.core.db, damaged())
    await nominate(stable.core.db, starter())
    await play(stable)
    await stable.ask()
    process = await stable.worker(rig="stall")
    saved = await stable.job(lambda job: len(job.curve) > 1)
    await stable.kill(process)
    for rig in ("killed-at-gate", "killed-in-promotion", "killed-after-promotion"):
        assert (await play(stable))[0] == "Q-learning v2"
        async with stable.core.db.write(TRAINING) as tx:
            (await tx.merge(await stable.job(bool))).interruptions = 0
        assert await stable.worker_exits(rig=rig) == -signal.SIGKILL

    await stable.worker()
    await stable.logged("is ready", times=5)
    await asyncio.sleep(3)  # DBOS now runs the interrupted workflow again.
    job = await stable.job()
    assert job.verdict is Verdict.PROMOTED and job.curve[:2] == saved.curve[:2]
    assert "stopped without warning" in await stable.message()
    assert sum(row.parent == 2 for row in await stable.rows(ModelVersion)) == 1
    assert len(await stable.rows(Episode)) == 4
    assert all(blob.name.startswith("model/") for blob in await stable.rows(Blob))
    name, score = await play(stable)
    assert name == "Q-learning v3" and score > 8


async def test_a_job_that_a_worker_took_and_never_began_goes_to_another(stable):
    await stable.ask()
    assert await stable.worker_exits(rig="killed-before-claim") == -signal.SIGKILL
    async with stable.core.db.write(TRAINING) as tx:
        (await tx.get(Worker, 1)).seen_at -= jobs.SILENCE_SECONDS
    await stable.worker("b")
    assert (await stable.job(lambda job: job.worker_id)).worker_id == 2


@pytest.mark.parametrize(
    ("rig", "cause"),
    [
        ("disk", "The disk is full"),
        ("memory", "ran out of memory"),
        ("always-killed", "was killed, which usually means that memory ran out"),
    ],
)
async def test_a_failure_is_named_and_the_champion_plays_on(stable, rig, cause):
    await play(stable)
    await stable.ask()
    process = await stable.worker(rig=rig)
    assert (await stable.job()).verdict is Verdict.FAILED
    assert cause in await stable.message() and process.returncode is None
    name, score = await play(stable)
    assert name == "Q-learning v1" and score > 8
    assert len(await stable.rows(Episode)) == 2
    assert not list(Path("a/worker/scratch").iterdir())  # noqa: ASYNC240


async def test_a_run_that_diverges_sends_its_best_to_the_gate_and_a_bad_episode_is_left_out(stable):
    await play(stable)
    async with stable.core.db.write(TRAINING) as tx:
        facts = {"game": "breakout", "rules_version": 1, "people": [], "reason": ""}
        tx.add(Episode(start="1", actions=[[0, "l1"], [0, "sideways"]], **facts))
    await stable.ask()
    await stable.worker(rig="nan")
    job, message = await stable.job(), await stable.message()
    assert job.gate["pairs"] and job.progress < 1
    assert "loss stopped being finite" in message
    assert "1 member game (1 new)" in message and "1 game that would not replay" in message
    assert len(await stable.rows(Episode)) == 2


async def test_a_damaged_candidate_is_rejected_on_a_night_with_no_episodes(stable):
    await nominate(stable.core.db, damaged())
    await stable.ask()
    await stable.worker(RIG_STEPS="1")
    assert (await stable.job()).verdict is Verdict.REJECTED
    assert "Rejected" in await stable.message() and "only fresh play" in await stable.message()
    assert (await stable.champion()).number == 1
    assert all(blob.name.startswith("model/") for blob in await stable.rows(Blob))


async def test_a_worker_of_another_version_takes_nothing_and_says_why(stable):
    await stable.ask()
    assert await stable.worker_exits(rig="other-version") == 1
    assert "This worker is Matchbox 99.0" in stable.log
    assert "No worker is running" in await stable.message()
    assert "another version, 99.0" in await stable.message()
    assert (await stable.job(bool)).device is None


async def test_a_stop_hands_the_job_back_and_a_second_copy_is_refused(stable):
    await stable.ask()
    process = await stable.worker(rig="stall")
    await stable.job(lambda job: job.curve)
    assert await stable.worker_exits() == 1 and "already using" in stable.log
    process.terminate()
    assert await asyncio.wait_for(process.wait(), 30) == 0
    job = await stable.job(bool)
    assert (job.worker_id, job.interruptions, job.verdict) == (None, 0, None)


@pytest.mark.parametrize(
    ("at", "moments"),
    [
        ("02:30:00", ["2027-03-14T01:59:57-05:00"]),
        ("01:30:00", ["2027-11-07T01:29:57-04:00", "2027-11-07T01:29:57-05:00"]),
    ],
)
async def test_a_change_of_the_clocks_gives_one_night(stable, at, moments):
    day = date.fromisoformat(moments[0][:10]).toordinal()
    stable.schedule = replace(stable.schedule, at=at, zone="America/New_York", seconds=600)
    await stable.restart(0)
    await pin_all_but(stable.core.db)
    async with stable.core.db.write(TRAINING) as tx:
        await facts.put(tx, "night", str(day - 1))
    for count, moment in enumerate(moments, 1):
        process = await stable.worker(RIG_CLOCK=str(datetime.fromisoformat(moment).timestamp()))
        await stable.logged("is ready", count)
        await (until(stable.nights, 60) if count == 1 else asyncio.sleep(8))
        await stable.kill(process)
    assert await stable.nights() == [day] and stable.log.count("The night has begun") == 1
