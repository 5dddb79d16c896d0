"""A club whose learners can be made weak, with real `matchbox worker` processes beside it."""

import asyncio
import contextlib
import hashlib
import os
import sys
import time
from dataclasses import replace
from pathlib import Path

from matchbox.agents.learners.model import Model, Subject, starter_path
from matchbox.bot import training_text
from matchbox.db import champions, jobs
from matchbox.db.database import TRAINING
from matchbox.db.training_models import Job, ModelVersion
from matchbox.games import GAMES
from matchbox.services import bulletins, retraining
from tests.services.club import ANN, CHANNEL, Club

SUBJECT = Subject("breakout", "qlearning")
"""It learns in seconds, and needs no torch."""
RIGGING = str(Path(__file__).parent / "rigging")


def starter(subject=SUBJECT):
    return starter_path(subject).read_bytes()


def damaged(subject=SUBJECT):
    """A valid file, whose every weight is zero."""
    model = Model.load(starter_path(subject), subject)
    weights = {k: v * (v.dtype.kind != "f") for k, v in model.weights.items()}
    Model(model.card, weights).save(Path("damaged"))
    return Path("damaged").read_bytes()


async def crown(db, data, subject=SUBJECT, rating=300):
    async with db.write(TRAINING) as tx:
        line = await champions.lineage(tx, subject.game, subject.learner)
        new = ModelVersion(game=line.game, learner=line.learner, parent=line.champion, encoder=1)
        new.digest, new.rating, new.created_at = hashlib.sha256(data).hexdigest(), rating, 0
        await champions.add_version(tx, new, data)
        await champions.crown(tx, line, new.number)


async def nominate(db, data, subject=SUBJECT):
    """Make it the candidate that an earlier night left undecided."""
    async with db.write(TRAINING) as tx:
        line = await champions.lineage(tx, subject.game, subject.learner)
        line.tries = 1
        await champions.put_blob(tx, line.candidate_blob, data)


async def pin_all_but(db, subject=SUBJECT):
    async with db.write(TRAINING) as tx:
        for line in await champions.lineages(tx):
            line.pinned = Subject(line.game, line.learner) != subject


async def until(condition, seconds=150):
    async with asyncio.timeout(seconds):
        while not (found := await condition()):  # noqa: ASYNC110
            await asyncio.sleep(0.1)
    return found


class Stable(Club):
    def __init__(self, url):
        super().__init__(url)
        self.now, self.processes = time.time(), []
        self.schedule = replace(self.schedule, seconds=0)

    async def close(self):
        for process in self.processes:
            await self.kill(process)
        await self.core.close()
        print(self.log)

    async def worker(self, name="a", rig="", **env):
        """Each has a data folder of its own, as on a machine of its own."""
        env |= {"MATCHBOX_DATABASE_URL": self.url, "MATCHBOX_DATA_DIR": name}
        env = os.environ | env | {"RIG": rig, "PYTHONPATH": RIGGING}
        with self._log.open("a") as log:
            command = sys.executable, "-m", "matchbox", "worker"
            process = await asyncio.create_subprocess_exec(*command, env=env, stderr=log)
        self.processes.append(process)
        return process

    async def worker_exits(self, **options):
        return await asyncio.wait_for((await self.worker(**options)).wait(), 150)

    async def kill(self, process):
        with contextlib.suppress(ProcessLookupError):
            process.kill()
        await process.wait()

    _log = Path("workers.log")

    @property
    def log(self):
        return self._log.read_text() if self._log.exists() else ""

    async def logged(self, text, times=1):
        async def seen():
            return self.log.count(text) >= times

        await until(seen)

    async def ask(self, subject=SUBJECT, person=ANN):
        game = GAMES[subject.game]
        self.request = await retraining.request(self.core, person, CHANNEL, game, subject.learner)

    async def job(self, condition=lambda job: job.verdict):
        """The job that was last asked for, once `condition` holds for it."""

        async def found():
            async with self.core.db.read() as tx:
                job = await jobs.get(tx, self.request.job.id)
            return condition(job) and job

        return await until(found)

    async def message(self):
        """What the admin who asked now reads."""
        return training_text.bulletin(await bulletins.report(self.core, self.request.id))

    async def champion(self, subject=SUBJECT):
        async with self.core.db.read() as tx:
            return (await champions.reigning(tx, subject.game))[subject.learner]

    async def nights(self):
        return sorted({job.night for job in await self.rows(Job)})
