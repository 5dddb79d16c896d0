"""`matchbox run` and its own worker, through a stand-in for Discord."""

from datetime import UTC, datetime, timedelta

import psutil

from matchbox.db import jobs
from matchbox.db.database import Database
from tests.cli.test_run import gone
from tests.loopback import TOKEN, Loopback, buttons
from tests.nightly.stable import RIGGING, crown, damaged, pin_all_but, until


async def contest(discord):
    """Play one tap against the learner, and return the result."""
    card = await discord.slash(5, "play", game="breakout", opponent="qlearning")
    view = await discord.tap(5, card, buttons(card)["▶ My run"])
    view = await discord.until(view, lambda message: len(buttons(message)) > 3)
    view = await discord.tap(5, view, next(iter(buttons(view).values())))
    number = buttons(card)["▶ My run"].split(":")[1]
    await discord.tap(5, view, f"stop:{number}")
    return (await discord.until(card, lambda message: "Rematch" in buttons(message)))["content"]


async def test_the_night_replaces_a_weak_champion_and_the_next_game_meets_the_new_one(tmp_path):
    db = Database(f"sqlite:///{tmp_path / 'matchbox.db'}")
    night = (datetime.now(UTC) + timedelta(hours=2)).replace(microsecond=0)
    settings = {"MATCHBOX_TRAINING_TIME": f"{night:%H:%M:%S}", "MATCHBOX_TRAINING_MINUTES": "0.25"}
    async with Loopback(tmp_path) as discord:
        await discord.start(**settings)
        await crown(db, damaged())
        await pin_all_but(db)
        assert "Q-learning v2" in await contest(discord)
        await discord.kill()

        # The worker's clock reads a few seconds before the hour.
        rig = {"PYTHONPATH": RIGGING, "RIG": "real-probe", "RIG_STEPS": "100000"}
        rig["RIG_CLOCK"] = str(night.timestamp() - 3)
        await discord.start(**settings, **rig, MATCHBOX_LOCAL_TRAINING="on")

        async def finished():
            async with db.read() as tx:
                return await jobs.finished(tx, 1)

        (job,) = await until(finished)
        assert (job.verdict, job.new_episodes) == ("promoted", 1), discord.output
        assert 0 <= job.created_at - night.timestamp() < 60
        assert "Q-learning v3" in await contest(discord)
        assert "🟢 Worker 1" in (await discord.slash(5, "admin training"))["content"]

        children = psutil.Process(discord.process.pid).children(recursive=True)
        await discord.kill()
        assert await gone(children) and TOKEN not in discord.output
    await db.close()
