"""From stored episodes to a DQN's replay memory, with a run's limit on transitions lifted.

    python -m benchmarks.loading GAME TRANSITIONS

The episodes are random play. It loads twice: with an empty cache, and with what that left.
"""

import asyncio
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from random import Random

from matchbox.agents.learners.model import Subject
from matchbox.db import episodes
from matchbox.db.database import INSTALLATION, Database
from matchbox.db.models import Episode as Row
from matchbox.games import GAMES
from matchbox.training.experience import Episode, expand
from matchbox.training.learner import create_learner
from matchbox.training.recipes import recipe_for


def random_episodes(game, transitions, rng):
    while transitions > 0:
        start, actions = game.deal(rng), []
        state = game.start(start)
        while state.due and len(actions) < 120:
            actions.append((state.due[0], rng.choice(state.legal_moves(state.due[0]))))
            state = state.play(*actions[-1])
        transitions -= len(actions)
        facts = {"rules_version": game.rules_version, "people": [], "reason": ""}
        yield Row(game=game.name, start=start, actions=actions, **facts)


async def main(game, transitions, folder):
    subject, db = Subject(game.name, "dqn"), Database(f"sqlite:///{folder / 'matchbox.db'}")
    recipe, episodes.MOST = replace(recipe_for(subject), most_stored=transitions), transitions
    await db.open()
    async with db.write(INSTALLATION) as tx:
        tx.add_all(random_episodes(game, transitions, Random(1)))
    create_learner(subject, recipe, [], 1)
    for cache in ("empty", "filled"):
        began = time.perf_counter()
        async with db.read() as tx:
            rows = await episodes.for_training(tx, game.name, game.rules_version, seen=0)
        stored = expand(subject, recipe, [Episode(r.start, r.actions) for r in rows], folder / "c")
        create_learner(subject, recipe, stored.transitions, 1)
        took = time.perf_counter() - began
        print(f"{game.name}: {len(stored.transitions):,} in {took:.1f} s, cache {cache}")
        del stored
    await db.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        asyncio.run(main(GAMES[sys.argv[1]], int(sys.argv[2]), Path(name)))
