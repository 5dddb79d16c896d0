"""Who the agents are, and how they have done in a server."""

from collections import Counter
from dataclasses import dataclass
from importlib.metadata import version

from matchbox.agents.roster import (
    LEARNERS,
    OPPONENTS,
    agent_label,
    agent_method,
    level_ratings,
)
from matchbox.db import champions, jobs, matches
from matchbox.db.database import Tx
from matchbox.games.base import Game
from matchbox.services.core import Core
from matchbox.services.standings import Score
from matchbox.services.training_views import JobView, Version

RECORD_GAMES = 5000
"""An agent's record is from a server's latest games, so that it never gets slower to count."""


@dataclass(frozen=True)
class Portrait:
    label: str
    method: str
    rating: int
    version: str
    record: Score
    """The agent's own wins, draws and losses against this server's members."""
    history: list[Version]
    last_run: JobView | None


async def agent_portraits(core: Core, server_id: int, game: Game) -> list[Portrait]:
    async with core.db.read() as tx:
        counts = Counter(await matches.agent_results(tx, server_id, game.name, RECORD_GAMES))
        reigning = await champions.reigning(tx, game.name)
        careers = {name: await _career(tx, game.name, name) for name in LEARNERS}
    return [
        Portrait(
            agent_label(name),
            agent_method(name, game.is_contest),
            reigning[name].rating if name in reigning else level_ratings()[game.name][name],
            f"v{reigning[name].number if name in reigning else version('matchbox')}",
            Score(*(counts[name, points] for points in (1, 0.5, 0))),
            *careers.get(name, ([], None)),
        )
        for name in OPPONENTS
    ]


async def _career(tx: Tx, game: str, learner: str) -> tuple[list[Version], JobView | None]:
    history = await champions.history(tx, game, learner)
    last = [await JobView.of(tx, j) for j in await jobs.finished(tx, 1, game=game, learner=learner)]
    return [Version(each.number, each.rating) for each in history], last[0] if last else None
