"""Turning a rated result into ledger rows."""

from matchbox.agents.roster import level_ratings
from matchbox.competition import farming
from matchbox.competition.glicko import Rating
from matchbox.db import ratings
from matchbox.db.database import Tx
from matchbox.db.models import RatingChange, Seat, Standing
from matchbox.services.clocks import DAY
from matchbox.services.table import Table

AGENT_DEVIATION = 60
IDLE_PERIOD = 5 * DAY
"""Each game is a rating period, and so is each five days without one."""


def present_rating(standing: Standing | None, now: float) -> Rating:
    if standing is None:
        return Rating()
    stored = Rating(standing.rating, standing.deviation, standing.volatility)
    return stored.after_idling(max(now - standing.updated_at, 0) / IDLE_PERIOD)


async def member_rating(tx: Tx, member_id: int, game: str, now: float) -> Rating:
    return present_rating(await ratings.standing(tx, member_id, game), now)


async def note_ratings(*tables: Table) -> list[Rating]:
    """Write each seat's rating on it, for showing. An agent's is fixed when the match is made."""
    tx, game, now = tables[0].tx, tables[0].match.game, tables[0].now
    seats = [seat for table in tables for seat in table.match.seats]
    standings = await ratings.standings(tx, [s.member.id for s in seats if s.member], game)
    found = []
    for seat in seats:
        if seat.agent:
            value = level_ratings()[game][seat.agent] if seat.rating is None else seat.rating
            rating = Rating(value, AGENT_DEVIATION)
        elif seat.member:
            rating = present_rating(standings.get(seat.member.id), now)
        else:
            continue  # The open seat of a challenge.
        seat.rating, seat.provisional = round(rating.value), rating.provisional
        found.append(rating)
    return found


async def rate(table: Table) -> list[Rating]:
    """Returns the ratings from before."""
    before = await note_ratings(table)
    for seat in table.match.seats:
        if seat.member:
            opposition = before[table.opponent(seat).number]
            await _rate_seat(table, seat, seat.member.id, before[seat.number], opposition)
    return before


async def _rate_seat(
    table: Table, seat: Seat, member_id: int, before: Rating, opposition: Rating
) -> None:
    tx, match, now = table.tx, table.match, table.now
    earned = before.after([(opposition, seat.points or 0)])
    today = await ratings.changes_against(
        tx, member_id, match.game, table.opponent(seat), now - DAY
    )
    after = farming.limited(before, earned, today)
    if after != earned:
        match.rating_note = "The gain is capped: that is a day's limit against one opponent."
    seat.rating_change = round(after.value) - round(before.value)

    standing = await ratings.standing(tx, member_id, match.game) or Standing(
        member_id=member_id, game=match.game, server_id=match.server_id, games=0
    )
    standing.rating, standing.deviation = after.value, after.deviation
    standing.volatility, standing.updated_at = after.volatility, now
    standing.games += 1
    tx.add(standing)
    tx.add(
        RatingChange(
            member_id=member_id,
            game=match.game,
            match_id=match.id,
            seat=seat.number,
            at=now,
            before=before.value,
            after=after.value,
            deviation=after.deviation,
            volatility=after.volatility,
        )
    )
