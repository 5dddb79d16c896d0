"""Seven short nights of one DQN, through the same jobs, gate and promotion as a worker's.

    python -m benchmarks.nights GAME SECONDS weak|shipped with|without

The players are simulated: each day, levels 2 to 6 of minimax play 30 games against the champion.
After each promotion the champion is measured on seeds that training and the gate never see.
"""

import asyncio
import sys
import tempfile
from contextlib import chdir
from dataclasses import replace
from pathlib import Path
from random import Random

from matchbox.agents import create_agent
from matchbox.agents.learners.model import Subject
from matchbox.agents.learners.player import open_judge
from matchbox.db.database import TRAINING
from matchbox.db.models import Episode
from matchbox.db.training_models import Job
from matchbox.games import GAMES
from matchbox.training.exam import examine
from matchbox.training.nightly.attempt import Attempt, Bench
from matchbox.training.nightly.night import begin_night
from matchbox.training.recipes import recipe_for
from matchbox.training.run import Plan, Run
from tests.nightly.stable import Stable, crown, pin_all_but

NIGHTS, GAMES_A_DAY, WEAK_STEPS, TRIALS = 7, 30, 8000, 300


def weak_model(subject):
    plan = Plan(subject, Path("weak"), 1, "weak", steps=WEAK_STEPS)
    for _ in Run(plan, recipe=replace(recipe_for(subject), trials=20)).train():
        pass
    return plan.out.read_bytes()


def a_day_of_play(game, model, rng):
    champion = create_agent(game, "dqn", model=model)
    for _ in range(GAMES_A_DAY):
        agents = rng.sample([champion, create_agent(game, f"minimax:{rng.randint(2, 6)}")], 2)
        start, actions = game.deal(rng), []
        state = game.start(start)
        while state.due:
            seat = state.due[0]
            actions.append((seat, agents[seat].choose(state.seen_by(seat), seat, rng).move))
            state = state.play(*actions[-1])
        facts = {"rules_version": game.rules_version, "people": [], "reason": ""}
        yield Episode(game=game.name, start=start, actions=actions, **facts)


def strength(subject, model):
    recipe = replace(recipe_for(subject), trials=TRIALS)
    mark = examine(subject, recipe, open_judge(subject, model).values, Random("held out"))
    return f"{mark.mean:.1f} ± {mark.stderr:.1f}"


async def main(name, seconds, origin, episodes):
    subject, stable, rng = Subject(name, "dqn"), Stable("sqlite:///matchbox.db"), Random(1)
    stable.schedule = replace(stable.schedule, seconds=float(seconds))
    await stable.start()
    db, models = stable.core.db, stable.core.models
    await pin_all_but(db, subject)
    if origin == "weak":
        await crown(db, weak_model(subject), subject)
    print("start", strength(subject, await models.path(name, "dqn")), flush=True)
    for night in range(1, NIGHTS + 1):
        champion = await models.path(name, "dqn")
        async with db.write(TRAINING) as tx:
            if episodes == "with":
                tx.add_all(a_day_of_play(GAMES[name], champion, rng))
            await begin_night(tx, stable.now + night * 86400, Random(night))
        await Attempt(Bench(db, 1, "the CPU", Path("worker")), night, 0).run()
        job = (await stable.rows(Job))[-1]
        measured = job.version and strength(subject, await models.path(name, "dqn"))
        print(night, job.verdict, job.gate, job.trouble, measured, flush=True)
    await stable.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        asyncio.run(main(*sys.argv[1:]))
