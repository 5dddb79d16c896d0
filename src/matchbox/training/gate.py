"""The gate: a candidate meets the champion on fresh starts, and then both meet a yardstick."""

import statistics
import time
from collections.abc import Generator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import NamedTuple

from matchbox.agents import create_agent
from matchbox.agents.duel import fresh_start
from matchbox.agents.learners.model import Subject, starter_card
from matchbox.agents.learners.player import open_judge, sense_of
from matchbox.agents.roster import LEVELS, level_ratings
from matchbox.competition import promotion
from matchbox.competition.performance import performance
from matchbox.competition.promotion import Finding, GateReport
from matchbox.games import GAMES
from matchbox.games.arcade.contest import Contest
from matchbox.games.base import State
from matchbox.training.playouts import OutOfTime, Player, Valuing, one_by_one, play_together, points
from matchbox.training.recipes import recipe_for

FEWEST_YARDSTICK_PAIRS, YARDSTICK_PAIRS = 8, 48
_YARDSTICK_SHARE = 0.25
"""Of the gate's time, what is held back for it."""
_QUICK_SOLO_LEVELS = 4
_LONGEST_GAME = 200
"""Moves by each side."""


class _Pair(NamedTuple):
    """One start, as the first of two players fared on it."""

    points: float
    own: float
    """With `other`, the two scores in a solo game, or the points a game on a board."""
    other: float


def yardstick_for(subject: Subject) -> str:
    """The level nearest to the starter model, so the same for every later version."""
    levels = list(LEVELS)[: _QUICK_SOLO_LEVELS if GAMES[subject.game].is_contest else None]
    ratings, own = level_ratings()[subject.game], starter_card(subject).rating or 0
    return min(levels, key=lambda level: abs(ratings[level] - own))


def gate(
    subject: Subject,
    candidate: Path,
    champion: Path,
    champion_rating: int,
    seed: int,
    seconds: float,
) -> Generator[GateReport]:
    """A report after each batch. The last is final. The games stop after `seconds`."""
    game, sense, level = GAMES[subject.game], sense_of(subject), yardstick_for(subject)
    new, old = (Valuing(sense, open_judge(subject, path).values) for path in (candidate, champion))
    yardstick = one_by_one(create_agent(game, level))
    rng, batch = Random(f"gate {seed}"), recipe_for(subject).environments // 2
    deadline = time.monotonic() + seconds

    report, pairs, finding = GateReport(level), list[_Pair](), None
    with suppress(OutOfTime):
        while finding is None:
            starts = [fresh_start(game, rng, game.is_contest) for _ in range(batch)]
            pairs += _meet(starts, new, old, rng, deadline - _YARDSTICK_SHARE * seconds)
            _, own, other = map(statistics.fmean, zip(*pairs, strict=True))
            size = promotion.score_gain(other) if game.is_contest else 2 * promotion.BOARD_GAIN
            finding = promotion.decide([pair.own - pair.other for pair in pairs], size)
            report = replace(report, pairs=len(pairs), candidate=own, champion=other)
            yield report
    if finding is not Finding.BETTER:
        yield replace(report, finding=finding or Finding.UNCLEAR, out_of_time=finding is None)
        return

    taken, gains = list[float](), list[float]()
    with suppress(OutOfTime):
        while len(gains) < YARDSTICK_PAIRS:
            starts = [fresh_start(game, rng, game.is_contest) for _ in range(batch // 4)]
            ours, theirs = (_meet(starts, each, yardstick, rng, deadline) for each in (new, old))
            taken += [pair.points for pair in ours]
            gains += [a.points - b.points for a, b in zip(ours, theirs, strict=True)]
    if len(gains) < FEWEST_YARDSTICK_PAIRS:
        yield replace(report, out_of_time=True)
    elif not promotion.holds_ground(gains):
        yield replace(report, finding=Finding.WORSE, lost_ground=True)
    else:
        anchor = level_ratings()[subject.game][level], taken
        rating = performance([anchor, (champion_rating, [pair.points for pair in pairs])])
        yield replace(report, finding=Finding.BETTER, rating=rating)


def _meet(
    starts: Sequence[State], first: Player, second: Player, rng: Random, deadline: float
) -> list[_Pair]:
    """Each start twice: with the sides swapped, or in a solo game once by each."""
    count = len(starts)
    seatings = [(first, second)] * count + [(second, first)] * count
    ends = play_together([*starts, *starts], seatings, rng, _LONGEST_GAME, deadline)
    return list(map(_pair, ends[:count], ends[count:], strict=True))


def _pair(there: State, back: State) -> _Pair:
    if isinstance(there, Contest) and isinstance(back, Contest):
        contest = replace(there, runs=there.runs + back.runs)
        return _Pair(points(contest, 0), there.runs[0].score, back.runs[0].score)
    taken = (points(there, 0) + points(back, 1)) / 2
    return _Pair(taken, taken, 1 - taken)
