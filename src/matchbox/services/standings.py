"""Leaderboards and profiles."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass

from matchbox.agents.roster import MINIMAXES, OPPONENTS, agent_label
from matchbox.db import bars, matches, members, ratings, scores
from matchbox.db.database import Tx
from matchbox.db.models import Standing
from matchbox.games import GAMES
from matchbox.games.base import Game
from matchbox.services.champions import agent_ratings
from matchbox.services.core import Core
from matchbox.services.daily import streak_of
from matchbox.services.rating import present_rating
from matchbox.services.scores import today
from matchbox.services.tournaments.prizes import Trophy, trophies
from matchbox.services.views import Person, Summary

PAGE_SIZE = 10
_RECENT_GAMES = 5
_CHARTED_GAMES = 200


@dataclass(frozen=True)
class Row:
    """A member, or with no rank an agent shown as a landmark."""

    rank: int | None
    name: str
    rating: int
    provisional: bool = False
    games: int = 0
    user_id: int | None = None


@dataclass(frozen=True)
class Leaderboard:
    game: Game
    page: int
    pages: int
    rows: tuple[Row, ...]
    own: Row | None


@dataclass(frozen=True)
class Score:
    wins: int
    draws: int
    losses: int


@dataclass(frozen=True)
class Career:
    """One member at one game."""

    game: Game
    row: Row | None
    curve: tuple[float, ...]
    scores: dict[str, Score]
    """By each agent's label, weakest first, then against people."""
    best_beaten: str | None
    """In a rated game, since casual ones allow hints and set positions."""
    best_score: int | None


@dataclass(frozen=True)
class Profile:
    careers: tuple[Career, ...]
    recent: tuple[Summary, ...]
    streak: int = 0
    trophies: tuple[Trophy, ...] = ()


async def leaderboard(core: Core, person: Person, game: Game, page: int = 1) -> Leaderboard:
    """A page past either end gives the nearest one."""
    now = core.clock()
    async with core.db.read() as tx:
        size = await ratings.table_size(tx, person.server_id, game.name)
        pages = max(math.ceil(size / PAGE_SIZE), 1)
        page = min(max(page, 1), pages)
        offset = (page - 1) * PAGE_SIZE
        found = await ratings.page(tx, person.server_id, game.name, offset, PAGE_SIZE + 1)
        member = await members.find(tx, person.server_id, person.user_id)
        standing = await ratings.standing(tx, member.id, game.name) if member else None
        own = await _ranked(tx, standing, now)
        agents = await agent_ratings(tx, game.name)
    rows = [_row(each, rank, now) for rank, each in enumerate(found, offset + 1)]
    # An agent goes on the page of the member just above it, so it is on exactly one.
    floor = rows.pop().rating if len(rows) > PAGE_SIZE else -math.inf
    ceiling = rows[0].rating if page > 1 and rows else math.inf
    for name, rating in agents.items():
        if floor < rating <= ceiling:
            rows.append(Row(None, agent_label(name), rating))
    return Leaderboard(game, page, pages, tuple(sorted(rows, key=lambda row: -row.rating)), own)


async def profile(core: Core, person: Person) -> Profile:
    async with core.db.read() as tx:
        member = await members.find(tx, person.server_id, person.user_id)
        if member is None:
            return Profile((), ())
        tallies, careers = await matches.tallies(tx, member.id), []
        highs = await scores.high_scores_of(tx, member.id)
        best = {high.game: high.score for high in highs if high.week == scores.ALL_TIME}
        played = {*best, *(tally[0] for tally in tallies)}
        for name in (name for name in GAMES if name in played):
            standing = await ratings.standing(tx, member.id, name)
            row = await _ranked(tx, standing, core.clock())
            steps = await ratings.curve(tx, member.id, name, _CHARTED_GAMES)
            curve = (steps[0][0], *(after for _, after in steps)) if steps else ()
            if standing and curve and curve[-1] != standing.rating:  # It was adjusted since.
                curve += (standing.rating,)
            own = [tally[1:] for tally in tallies if tally[0] == name]
            feats = _best_beaten(own), best.get(name)
            careers.append(Career(GAMES[name], row, curve, _scores(own), *feats))
        recent = await matches.history(tx, member.id, _RECENT_GAMES)
        streak = await streak_of(tx, member, await today(tx, person.server_id, core.clock()))
        won = await trophies(tx, member.id)
        return Profile(tuple(careers), tuple(map(Summary.of, recent)), streak, won)


async def _ranked(tx: Tx, standing: Standing | None, now: float) -> Row | None:
    """A barred member has no rank."""
    if standing is None or await bars.find(tx, standing.server_id, standing.member.user_id):
        return None
    return _row(standing, await ratings.rank(tx, standing), now)


def _row(standing: Standing, rank: int, now: float) -> Row:
    member, provisional = standing.member, present_rating(standing, now).provisional
    return Row(
        rank, member.name, round(standing.rating), provisional, standing.games, member.user_id
    )


def _scores(tallies: list[tuple[str | None, bool, float, int]]) -> dict[str, Score]:
    counts: dict[str | None, Counter[float]] = defaultdict(Counter)
    for agent, _, points, games in tallies:
        counts[agent][points] += games
    return {
        agent_label(agent) if agent else "Members": Score(*(counts[agent][p] for p in (1, 0.5, 0)))
        for agent in (*OPPONENTS, None)
        if agent in counts
    }


def _best_beaten(tallies: list[tuple[str | None, bool, float, int]]) -> str | None:
    beaten = {agent for agent, rated, points, _ in tallies if rated and points == 1}
    return next((agent_label(agent) for agent in reversed(MINIMAXES) if agent in beaten), None)
