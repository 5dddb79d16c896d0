"""Measure the starter models on seeds that played no part in making them.

    python -m benchmarks.learners breakout chess --write

Each is played as a member meets it, one decision at a time. Its rating is the one that best
explains its results against some levels of minimax, whose own ratings are fixed.
"""

import argparse
from dataclasses import replace
from functools import cache
from itertools import islice, product
from random import Random

import numpy as np

from benchmarks.levels import Timed
from matchbox.agents import create_agent
from matchbox.agents.duel import dealt, duel, solo_runs
from matchbox.agents.learners.model import Model, Subject, starter_path
from matchbox.agents.roster import LEARNERS, LEVELS, level_ratings
from matchbox.competition.performance import performance
from matchbox.games import GAMES
from matchbox.games.arcade.contest import Contest

SEED = "held out"
YARDSTICKS = {
    "chess": {"dqn": "material:2", "qlearning": "random"},
    "checkers": {"dqn": "material:4", "qlearning": "material:2"},
    "surround": {"dqn": "material:4", "qlearning": "random"},
}
GAMES_A_YARDSTICK, GAMES_A_LEVEL = 400, 40


def spread(values):
    return [
        round(float(x), 1) for x in (np.mean(values), np.std(values, ddof=1) / len(values) ** 0.5)
    ]


def fit(game, points):
    return performance([(level_ratings()[game.name][name], each) for name, each in points.items()])


def runs(game, agent, classic):
    return list(islice(solo_runs(game, agent, classic, Random(SEED)), 30 if game.extra else 100))


@cache
def rival_runs(game, name):
    return runs(game, create_agent(game, name), False)


def measure_solo(game, agent, classic):
    own = runs(game, agent, classic)
    facts = {"score": spread([run.score for run in own])}
    if classic:
        return None, facts

    def points(name):
        pairs = zip(own, rival_runs(game, name), strict=True)
        return [Contest(None, 0, pair).outcome.points(0) for pair in pairs]

    # An Atari level takes a second or more for a run.
    levels = ["minimax:2", "minimax:4"] + ["minimax:6", "minimax:7"] * (not game.extra)
    facts["% against random"] = spread(100 * np.array(points("random")))
    if not game.extra:
        facts["minimax:6"] = spread([run.score for run in rival_runs(game, "minimax:6")])
    return fit(game, {name: points(name) for name in levels}), facts


def measure_board(game, agent, learner):
    def points(name, games):
        rng = Random(SEED)
        return list(duel(agent, create_agent(game, name), dealt(game, rng), games, rng))

    yardstick = YARDSTICKS[game.name][learner]
    facts = {f"% against {yardstick}": spread(100 * np.array(points(yardstick, GAMES_A_YARDSTICK)))}
    levels = list(LEVELS)[: 4 if game.name == "chess" else None]
    return fit(game, {name: points(name, GAMES_A_LEVEL) for name in levels}), facts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="+", choices=GAMES)
    parser.add_argument("--agent", choices=LEARNERS)
    parser.add_argument("--rules", choices=("contest", "classic"))
    parser.add_argument("--write", action="store_true", help="put the results on the models' cards")
    args = parser.parse_args()
    learners = [args.agent] if args.agent else LEARNERS
    for name, learner, rules in product(args.games, learners, ("contest", "classic")):
        game, classic = GAMES[name], rules == "classic"
        if args.rules not in (None, rules) or (classic and not game.is_contest):
            continue
        subject, agent = Subject(name, learner, classic), Timed(game, learner, classic)
        rating, facts = (
            measure_solo(game, agent, classic)
            if game.is_contest
            else measure_board(game, agent, learner)
        )
        mean, worst = np.mean(agent.seconds) * 1000, np.percentile(agent.seconds, 99) * 1000
        print(
            f"{subject}: {facts}, rated {rating}, {mean:.2f} ms a move, p99 {worst:.2f}", flush=True
        )
        if args.write:
            model = Model.load(starter_path(subject), subject)
            card = replace(model.card, rating=rating, notes={"measured": facts})
            replace(model, card=card).save(starter_path(subject))


if __name__ == "__main__":
    main()
