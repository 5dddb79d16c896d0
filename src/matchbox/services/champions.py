"""Which version of each learner plays, and the files that engine workers load it from."""

import hashlib
import os
from pathlib import Path

from matchbox.agents.learners.model import Subject, starter_card, starter_path
from matchbox.agents.roster import LEARNERS, level_ratings
from matchbox.db import champions, jobs
from matchbox.db.database import Database, Tx
from matchbox.db.training_models import Lineage, ModelVersion
from matchbox.games import GAMES


async def agent_ratings(tx: Tx, game: str) -> dict[str, int]:
    """The fixed rating of each agent that members can play."""
    reigning = await champions.reigning(tx, game)
    return level_ratings()[game] | {name: reigning[name].rating for name in LEARNERS}


async def enrol_starters(tx: Tx, now: float) -> None:
    """Add any starter model that this release is the first to bring."""
    known = {(line.game, line.learner): line for line in await champions.lineages(tx)}
    for subject in (Subject(game, learner) for game in GAMES for learner in LEARNERS):
        data, line = starter_path(subject).read_bytes(), known.get((subject.game, subject.learner))
        digest = hashlib.sha256(data).hexdigest()
        if line and line.starter_digest == digest:
            continue
        card, whose = starter_card(subject), {"game": subject.game, "learner": subject.learner}
        new = ModelVersion(digest=digest, encoder=card.encoder, created_at=now, **whose)
        new.rating = card.rating or 0
        await champions.add_version(tx, new, data)
        if line:
            await _succeed(tx, line, new, data, now)
        else:
            tx.add(Lineage(champion=new.number, starter_digest=digest, **whose))


async def _succeed(tx: Tx, line: Lineage, starter: ModelVersion, data: bytes, now: float) -> None:
    """Its rating compares only with another starter's. A retrained champion has the gate."""
    line.starter_digest = starter.digest
    old = await champions.version(tx, line.game, line.learner, line.champion)
    obsolete = old.encoder != starter.encoder
    if line.pinned and not obsolete:
        return
    await jobs.cancel_all(tx, line.game, line.learner, now, "A new starter model came.")
    if obsolete or (old.parent is None and starter.rating > old.rating):
        await champions.crown(tx, line, starter.number)
    elif old.parent:
        line.tries = 1
        await champions.put_blob(tx, line.candidate_blob, data)


class ModelFiles:
    """A cache, named by hash, which can be deleted at any time."""

    def __init__(self, db: Database, folder: Path) -> None:
        self._db, self._folder = db, folder
        self._written: dict[tuple[str, str, int], Path] = {}

    async def path(self, game: str, agent: str, number: int | None = None) -> Path | None:
        """Of a learner's version, by default its champion. Other agents have no model."""
        if agent not in LEARNERS:
            return None
        known = self._written.get((game, agent, number or 0))
        if known and known.exists():
            return known
        async with self._db.read() as tx:
            version = (await champions.reigning(tx, game))[agent]
            asked = await champions.version(tx, game, agent, number or version.number)
            if asked.kept and asked.encoder == version.encoder:
                version = asked
            path = self._folder / version.digest
            if not (path in self._written.values() and path.exists()):
                data = await champions.blob(tx, version.blob)
                self._write(path, data or b"", await champions.kept_digests(tx))
        self._written[game, agent, version.number] = path
        return path

    def _write(self, path: Path, data: bytes, kept: set[str]) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        for old in self._folder.iterdir():
            if old.stem not in kept:
                old.unlink(missing_ok=True)
        # Another shard's process may share the folder.
        partial = path.with_suffix(f".{os.getpid()}")
        partial.write_bytes(data)
        partial.replace(path)
