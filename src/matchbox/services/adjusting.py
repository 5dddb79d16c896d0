"""Amending what a match did to ratings, after its result is corrected or a player is barred."""

from matchbox.competition import farming
from matchbox.competition.glicko import Rating
from matchbox.db import ratings, tournaments
from matchbox.db.database import Tx
from matchbox.db.models import Match, Seat
from matchbox.db.tournament_models import Adjustment, Pairing
from matchbox.services.clocks import DAY

_NEGLIGIBLE = 1e-6


async def rebalance(tx: Tx, match: Match, now: float) -> dict[int, float]:
    """Give each member what the match is now worth to them. Returns the amounts, by seat.

    It works from the ledger, so corrections, bars and their undoing add up in any order. Later
    games are not rated again, which is what keeps everyone else's rating as it is.
    """
    pairing = await tournaments.pairing_of(tx, match.id) if match.tournament_id else None
    amounts = {}
    for seat in match.seats:
        standing = seat.member_id and await ratings.standing(tx, seat.member_id, match.game)
        if not (match.rated and standing):
            continue
        original, adjusted = await ratings.change_for(tx, seat)
        corrected = await _worth(tx, match, seat, pairing) if pairing else None
        worth = original if corrected is None else corrected
        if match.seats[1 - seat.number].bar_id:
            worth = max(worth, 0)
        if abs(amount := worth - original - adjusted) > _NEGLIGIBLE:
            standing.rating += amount
            seat.rating_change, amounts[seat.number] = round(worth), amount
            tx.add(Adjustment(member_id=seat.member_id, match_id=match.id, at=now, amount=amount))
    return amounts


async def _worth(tx: Tx, match: Match, seat: Seat, pairing: Pairing) -> float | None:
    """What a corrected result would have earned at the time. None if it is as it was rated."""
    if not pairing.ratings or seat.points == pairing.ratings[seat.number][-1]:
        return None
    opponent, ended = match.seats[1 - seat.number], match.ended_at or 0
    before, opposition = (Rating(*pairing.ratings[each.number][:-1]) for each in (seat, opponent))
    that_day = await ratings.changes_against(
        tx, seat.member_id or 0, match.game, opponent, ended - DAY, ended
    )
    earned = before.after([(opposition, seat.points or 0)])
    return farming.limited(before, earned, that_day).value - before.value
