"""Reviewing a finished game of chess or checkers."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from matchbox.agents import reviewing
from matchbox.agents.pool import Priority
from matchbox.agents.reviewing import Assessment
from matchbox.competition.accuracy import Fault as Fault
from matchbox.competition.accuracy import accuracy, expected_result, fault
from matchbox.db import matches, models
from matchbox.db.database import Tx
from matchbox.errors import Refusal
from matchbox.games.base import Picture, Played, Style
from matchbox.games.board import BoardState
from matchbox.games.records import number_moves
from matchbox.services import lobby
from matchbox.services.core import Core, excusing_the_engine
from matchbox.services.thinking import WOULD_HELP, positions_due
from matchbox.services.views import Person, Status, Summary, View

MOST_PLIES = 600
MOST_TURNING_POINTS = 6
MOST_WAITING = 3
"""Reviews under way in one server."""
_GLYPHS = {Fault.INACCURACY: "?!", Fault.MISTAKE: "?", Fault.BLUNDER: "??"}
_NAGS = {Fault.INACCURACY: "$6", Fault.MISTAKE: "$2", Fault.BLUNDER: "$4"}


@dataclass(frozen=True)
class Remark:
    """One move, and what it did to its mover's expected result, from 0 to 1."""

    index: int
    ply: int
    played: Played
    assessment: Assessment
    before: float
    after: float

    @property
    def loss(self) -> float:
        return self.before - self.after

    @property
    def fault(self) -> Fault | None:
        return fault(self.loss)

    @property
    def label(self) -> str:
        glyph = _GLYPHS[self.fault] if self.fault else ""
        return number_moves(self.ply, [self.played.notation + glyph])[0]

    def annotated(self) -> Played:
        """With a NAG and a comment, as PGN and PDN both have them. The score is seat 0's."""
        sign, found = 1 - 2 * self.played.seat, self.assessment
        value = f"{sign * found.score / 100:.2f}"
        if found.end_in:  # A win is one move nearer once the move is made.
            value = f"#{sign * (found.end_in - (found.end_in > 0))}"
        notes = [f"[%eval\N{NO-BREAK SPACE}{value}]"] * (found.end_in != 1)
        text = self.played.notation
        if self.fault:
            text += f" {_NAGS[self.fault]}"
            notes.append(f"{self.fault.name.title()}. Better was {found.line}.")
        return self.played._replace(notation=f"{text} {{{' '.join(notes)}}}" if notes else text)


@dataclass(frozen=True)
class Review:
    match: Summary
    remarks: tuple[Remark, ...]

    @classmethod
    def of(cls, match: Summary, moves: Sequence[Played], found: Sequence[Assessment]) -> Review:
        start, scale = match.game.start(match.start), reviewing.SCALES[match.game.name]
        assert isinstance(start, BoardState)
        remarks = []
        for index, (played, each) in enumerate(zip(moves, found, strict=True)):
            before, after = (expected_result(s, scale) for s in (each.best_score, each.score))
            remarks.append(Remark(index, start.ply + index, played, each, before, after))
        return cls(match, tuple(remarks))

    @property
    def turning_points(self) -> list[Remark]:
        """The costliest moves, in the order that they were played."""
        faults = sorted((each for each in self.remarks if each.fault), key=lambda each: -each.loss)
        return sorted(faults[:MOST_TURNING_POINTS], key=lambda each: each.index)

    def moves_through(self, index: int) -> list[tuple[int, str]]:
        if not 0 <= index < len(self.remarks):
            raise Refusal("That game has no such move.")
        return [(each.played.seat, each.played.code) for each in self.remarks[: index + 1]]

    def choices(self, seat: int) -> list[Remark]:
        return [r for r in self.remarks if r.played.seat == seat and not r.assessment.forced]

    def accuracy(self, seat: int) -> float | None:
        return accuracy([each.loss for each in self.choices(seat)])


async def review(core: Core, person: Person, match_id: int) -> Review:
    """The first to ask waits for the engine, behind any live game."""
    async with core.db.read() as tx:
        match = await matches.get(tx, person.server_id, match_id)
        if match is None or match.status is not Status.FINISHED:
            raise Refusal("Only a game of this server that has finished can be reviewed.")
        summary = Summary.of(match)
        moves = list(map(Played._make, (await matches.moves_of(tx, [match_id]))[match_id]))
        stored = await _stored(tx, match_id)
    if not is_reviewable(summary):
        raise Refusal(
            f"Reviews are for chess and checkers games of 1 to {MOST_PLIES} moves in all."
        )
    done = Review.of(summary, moves, stored or await _shared(core, summary, moves))
    async with core.db.read() as tx:
        if not await _harmless(tx, person, [done]):
            raise Refusal(WOULD_HELP)
    return done


def is_reviewable(match: Summary) -> bool:
    return match.game.style is Style.TURNS and bool(match.outcome) and 0 < match.plies <= MOST_PLIES


async def existing(
    tx: Tx, person: Person, played: Sequence[Summary], moves: dict[int, list[tuple[int, str, str]]]
) -> list[Review]:
    """Those of these matches' reviews that have been made, and that this person may see."""
    stored = await matches.reviews_of(tx, [match.id for match in played])
    found = [
        Review.of(match, [*map(Played._make, moves[match.id])], [*map(Assessment._make, rows)])
        for match in played
        if (rows := stored.get(match.id))
    ]
    return await _harmless(tx, person, found)


async def illustrate(core: Core, done: Review, index: int) -> Picture:
    """A move beside the better one."""
    moves = done.moves_through(index)
    job = (done.match.game.name, done.match.start, moves, done.remarks[index].assessment)
    return await core.calculate(done.match.server_id, reviewing.contrast, *job)


async def try_again(
    core: Core, person: Person, match_id: int, index: int, channel_ids: tuple[int, ...]
) -> View:
    """A casual game from just before a move, against the same agent if there was one."""
    done = await review(core, person, match_id)
    position = done.match.game.replay(done.match.start, done.moves_through(index)[:-1]).position
    async with core.db.read() as tx:
        match = await matches.get(tx, person.server_id, match_id)
    agent = match.seats[1 - done.remarks[index].played.seat].agent if match else None
    request = lobby.Request(channel_ids, done.match.game.name, position=position)
    return await lobby.play_agent(core, person, request, agent)


async def _harmless(tx: Tx, person: Person, reviews: Sequence[Review]) -> list[Review]:
    due = {(game, key) for _, game, key in await positions_due(tx, person.user_id)}
    return [
        each
        for each in reviews
        if due.isdisjoint(
            (each.match.game.name, k) for r in each.remarks for k in r.assessment.keys
        )
    ]


async def _stored(tx: Tx, match_id: int) -> list[Assessment]:
    rows = (await matches.reviews_of(tx, [match_id])).get(match_id, ())
    return list(map(Assessment._make, rows))


async def _shared(core: Core, match: Summary, moves: Sequence[Played]) -> list[Assessment]:
    """Everyone who asks while a review is being made waits for that one."""
    key = (match.server_id, match.id)
    if key not in core.reviewing:
        core.require_engine()
        if sum(server_id == match.server_id for server_id, _ in core.reviewing) >= MOST_WAITING:
            raise Refusal("Several games are being reviewed here. Ask again in a moment.")
        core.reviewing[key] = asyncio.create_task(_assess(core, match, moves))
        core.reviewing[key].add_done_callback(lambda _: core.reviewing.pop(key))
    return list(await core.reviewing[key])


async def _assess(core: Core, match: Summary, moves: Sequence[Played]) -> list[Assessment]:
    """A job for each move, so that a live game waits for one at most."""
    # Only here is it sure that no other is under way, and so that none is about to be stored.
    async with core.db.read() as tx:
        if stored := await _stored(tx, match.id):
            return stored
    snapshot, found = match.game.start(match.start).snapshot(), []
    with excusing_the_engine():
        for move in moves:
            job = (reviewing.assess, match.game.name, snapshot, move.code)
            assessment, snapshot = await core.pool.run(
                *job, priority=Priority.BACKGROUND, owner=match.server_id
            )
            found.append(assessment)
    async with core.db.write(match.server_id) as tx:
        await tx.merge(models.Review(match_id=match.id, assessments=found))
    return found
