"""The one path that ends a match: result, ratings, episode and tournament, in one transaction."""

import hashlib
import math
from collections.abc import Sequence

from matchbox.db import matches, members
from matchbox.db.models import Episode, Move, Seat, Status
from matchbox.games.arcade.contest import STOP
from matchbox.games.base import Outcome
from matchbox.services import pings, rating, scores
from matchbox.services.clocks import DAY
from matchbox.services.table import Table
from matchbox.services.tournaments import results

EPISODES_A_DAY = 30
"""For each member and game, so that nobody can flood the training."""
_UNFINISHED = "Unrated: it was not played out."


async def finish(
    table: Table, outcome: Outcome, unrated: str | None = None, played: bool = True
) -> None:
    """`unrated` says why it must not be rated. In a tournament, a forfeit is not `played`."""
    match = table.match
    moves = await matches.moves(table.tx, match.id)
    if match.rated:
        match.rating_note = unrated or await _why_unrated(table, outcome, moves)
    match.rated = match.rated and not match.rating_note
    match.line_hash = _line_hash(table, moves)
    if not unrated:
        await _keep_episode(table, outcome, moves)
    await _close(table, Status.FINISHED, outcome.reason)
    match.winner = outcome.winner
    if not match.daily_id:
        for seat in match.seats:
            seat.points = outcome.points(seat.number)
    await results.record(table, played, await rating.rate(table) if match.rated else ())
    pings.announce_end(table)


async def finish_if_over(table: Table) -> None:
    if outcome := table.state.outcome:
        await finish(table, outcome)


async def void(table: Table, reason: str) -> None:
    """End a challenge or a match with no result."""
    await _close(table, Status.VOID, reason)
    await results.record(table, played=False)


async def forfeit(table: Table, seat: Seat, reason: str) -> None:
    await finish(table, Outcome(table.opponent(seat).number, reason))


async def expel(table: Table, member_id: int, reason: str) -> None:
    """A member is put out of a tournament in mid-game. Nobody's rating should turn on that."""
    seat = next(seat for seat in table.match.seats if seat.member_id == member_id)
    outcome = Outcome(table.opponent(seat).number, reason)
    await finish(table, outcome, _UNFINISHED, played=table.has_begun(seat))


async def call_draw(table: Table, reason: str) -> None:
    """For a tournament game that cannot be played out, through neither player's fault."""
    played = all(map(table.has_begun, table.match.seats))
    await finish(table, Outcome(None, reason), _UNFINISHED, played)


async def end_if_overdue(table: Table) -> bool:
    """Act on any deadline that has passed, and say whether one had."""
    match, now = table.match, table.now
    flagged = [s for s in match.seats if (s.show_by or s.deadline or math.inf) <= now]
    if absent := [seat for seat in flagged if seat.awaited]:
        await _walk_over(table, absent)
    elif flagged:
        await _time_out(table, flagged)
    elif match.expires_at is None or match.expires_at > now:
        return False
    elif not match.tournament_id:
        await _abandon(table)
    elif any(seat.deadline for seat in match.seats):
        match.expires_at = None  # That clock will end it.
        return False
    else:
        await _unstick(table)
    match.deliver_at = now
    return True


async def _abandon(table: Table) -> None:
    """With no clock running, whoever has left it for so long is out of time all the same."""
    match = table.match
    if idle := [seat for seat in match.seats if seat.due and seat.member and table.has_begun(seat)]:
        await _time_out(table, idle)
    else:
        await void(
            table, "nobody accepted" if match.status is Status.INVITED else "it was abandoned"
        )


async def _walk_over(table: Table, absent: list[Seat]) -> None:
    await results.mark_absent(table, absent)
    if len(absent) > 1:
        await void(table, "neither player came")
    else:
        outcome = Outcome(table.opponent(absent[0]).number, "forfeit")
        await finish(table, outcome, _UNFINISHED, played=False)
    table.match.rating_note = "Unrated. Whoever did not come is not paired again until they rejoin."


async def _unstick(table: Table) -> None:
    """Nothing has moved in a tournament game for too long, and no clock is running."""
    if waiting := next((seat for seat in table.match.seats if seat.withheld), None):
        await forfeit(table, table.opponent(waiting), "timeout")  # They kept the agent waiting.
    elif _is_under_way(table):
        await call_draw(table, "a fault that stopped the game")
    else:
        await void(table, "its board could not be posted")


def _is_under_way(table: Table) -> bool:
    return any(map(table.has_begun, table.match.seats))


async def _time_out(table: Table, flagged: list[Seat]) -> None:
    loser = min(flagged, key=lambda seat: seat.deadline or 0)
    if not all(map(table.has_begun, flagged)):
        await void(table, "a first move was never made")
    elif table.game.is_contest:
        for seat in flagged:
            table.play(seat, STOP)
        await finish_if_over(table)
    elif len(flagged) > 1 and table.opponent(loser).deadline == loser.deadline:
        await finish(table, Outcome(None, "both running out of time"))
    elif table.state.can_win(table.opponent(loser).number):
        await forfeit(table, loser, "timeout")
    else:
        await finish(table, Outcome(None, "timeout against too little material to win"))


async def _close(table: Table, status: Status, reason: str) -> None:
    match = table.match
    match.status, match.reason, match.ended_at = status, reason, table.now
    match.expires_at = match.draw_offer_seat = match.takeback_offer_seat = None
    match.position_key = None
    for seat in match.seats:
        table.release(seat)
        seat.ended_at = table.now
    if (match.has_stakes or match.daily_id) and not match.is_hushed:
        await scores.keep_best(table.tx, match, table.now)
    table.changed()


def _line_hash(table: Table, moves: Sequence[Move]) -> str:
    """The same for the same moves, played from the same side against any agent."""
    sides = ["agent" if seat.agent else "person" for seat in table.match.seats]
    line = " ".join([table.match.game, table.match.start or "", *sides, *(m.code for m in moves)])
    return hashlib.sha256(line.encode()).hexdigest()[:32]


async def _why_unrated(table: Table, outcome: Outcome, moves: Sequence[Move]) -> str | None:
    if not (table.state.outcome or _is_under_way(table)):
        return "Unrated: it ended before both sides had moved."
    for seat in table.match.seats:
        if not (seat.member_id and table.opponent(seat).agent and outcome.points(seat.number)):
            continue
        if await matches.has_played_line(table.tx, seat.member_id, _line_hash(table, moves)):
            return "Unrated: it repeats an earlier game against an agent, move for move."
    return None


async def _keep_episode(table: Table, outcome: Outcome, moves: Sequence[Move]) -> None:
    tx, match = table.tx, table.match
    people = [seat.member for seat in match.seats if seat.member]
    if not (moves and people) or await members.any_opted_out(
        tx, [person.user_id for person in people]
    ):
        return
    for person in people:
        if (
            await matches.episodes_given(tx, person.id, match.game, table.now - DAY)
            >= EPISODES_A_DAY
        ):
            return
    for seat in match.seats:
        seat.gave_episode = not seat.agent
    tx.add(
        Episode(
            game=match.game,
            rules_version=match.rules_version,
            start=match.start,
            actions=[[move.seat, move.code] for move in moves],
            people=[not seat.agent for seat in match.seats],
            winner=outcome.winner,
            reason=outcome.reason,
        )
    )
