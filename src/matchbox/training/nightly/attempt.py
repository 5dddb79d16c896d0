"""One worker's attempt at a job. It saves to the database, so that another can go on."""

import logging
import shutil
import time
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from matchbox.agents.learners.model import Subject
from matchbox.db import champions, episodes, jobs
from matchbox.db.database import TRAINING, Database, Tx
from matchbox.db.training_models import Job
from matchbox.games import GAMES
from matchbox.training.nightly import tasks, verdicts
from matchbox.training.nightly.child import Trouble, cause_of, in_child
from matchbox.training.nightly.tasks import Brief, Progress

log = logging.getLogger(__name__)


class Superseded(Exception):
    """The job has ended, or has been handed to someone else."""


@dataclass(frozen=True)
class Bench:
    """What a worker brings to every job."""

    db: Database
    worker_id: int
    device: str
    folder: Path

    @property
    def scratch(self) -> Path:
        return self.folder / "scratch"


@dataclass(frozen=True)
class Attempt:
    bench: Bench
    job_id: int
    ticket: int

    async def run(self) -> None:
        try:
            job = await self._claim()
            log.info("Job %d: %s at %s", job.id, job.learner, job.game)
            if not job.trained:
                await self._train(job)
            await self._judge(job)
        except Superseded:
            pass
        except Exception as error:
            log.warning("Job %d: %s", self.job_id, error, exc_info=not isinstance(error, Trouble))
            self._clear_folder()  # First, in case it is what fills the disk.
            with suppress(Superseded):
                async with self._holding() as (tx, job):
                    # Whatever the task did not raise itself may be a passing fault of the database.
                    end = verdicts.fail if type(error) is Trouble else verdicts.interrupt
                    await end(tx, job, cause_of(error), time.time())
        finally:
            self._clear_folder()

    async def _claim(self) -> Job:
        async with self._holding() as (_, job):
            job.worker_id = self.bench.worker_id
            job.device = self.bench.device if job.learner == "dqn" else "the CPU"
            return job

    async def _train(self, job: Job) -> None:
        brief = self._brief(job)
        async with self.bench.db.read() as tx:
            line = await champions.lineage(tx, job.game, job.learner)
            champion = await champions.version(tx, job.game, job.learner, line.champion)
            await _fetch(tx, line.candidate_blob if line.tries else champion.blob, brief.parent)
            for name, path in zip(job.blobs, brief.files, strict=True):
                await _fetch(tx, name, path)
            rules, seen = GAMES[job.game].rules_version, line.seen_episode
            last = await episodes.last_id(tx, job.game)
            found = await episodes.for_training(tx, job.game, rules, seen)
        stored = [(each.start, each.actions, each.id) for each in found]
        async with aclosing(in_child(tasks.train, brief, stored)) as news:
            async for progress in news:
                await self._note(progress, seen)
        async with self._holding() as (_, job):
            job.trained, job.last_episode = True, last

    async def _note(self, progress: Progress, seen: int) -> None:
        async with self._holding() as (tx, job):
            job.progress, job.curve, job.measure = progress.share, progress.curve, progress.measure
            job.episodes, job.unplayable = len(progress.played), progress.unplayable
            job.new_episodes = sum(number > seen for number in progress.played)
            job.trouble = progress.trouble or job.trouble
            for name, data in zip(job.blobs, progress.files, strict=False):
                await champions.put_blob(tx, name, data)

    async def _judge(self, job: Job) -> None:
        """Its seed is the job's, so a gate that is run again gives no second chance."""
        brief, told = self._brief(job), time.monotonic()
        async with self.bench.db.read() as tx:
            champion = (await champions.reigning(tx, job.game))[job.learner]
            await _fetch(tx, champion.blob, brief.parent)
            await _fetch(tx, job.blobs[0], brief.files[0])
        async with aclosing(in_child(tasks.judge, brief, champion.rating)) as news:
            async for report in news:
                if time.monotonic() - told > tasks.NEWS_SECONDS:
                    told = time.monotonic()
                    async with self._holding() as (_, job):
                        job.gate = asdict(report)
        async with self._holding() as (tx, job):
            await verdicts.conclude(tx, job, report, brief.files[0].read_bytes(), time.time())
        log.info("Job %d: %s", job.id, job.verdict)

    @asynccontextmanager
    async def _holding(self) -> AsyncIterator[tuple[Tx, Job]]:
        """Every write goes through here, so a worker that was given up for dead changes nothing."""
        async with self.bench.db.write(TRAINING) as tx:
            job = await jobs.get(tx, self.job_id)
            if job.ticket != self.ticket or job.verdict:
                raise Superseded
            yield tx, job

    @property
    def _folder(self) -> Path:
        return self.bench.scratch / f"{self.job_id}-{self.ticket}"

    def _brief(self, job: Job) -> Brief:
        self._folder.mkdir(parents=True, exist_ok=True)
        subject, label = Subject(job.game, job.learner), f"job {job.id}, seed {job.seed}"
        return Brief(
            subject, label, job.seed, job.seconds, self._folder, self.bench.folder / "cache"
        )

    def _clear_folder(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)


async def _fetch(tx: Tx, name: str, path: Path) -> None:
    if data := await champions.blob(tx, name):
        path.write_bytes(data)  # noqa: ASYNC240
