"""Amending what a match did to ratings, after its result is corrected or a player is barred."""

from matchbox.competition.glicko import Rating
from matchbox.db import ratings, tournaments
from matchbox.db.database import Tx
from matchbox.db.models import Match, Seat
from matchbox.db.tournament_models import Adjustment, Pairing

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
        worth = _worth(pairing, seat, original)
        if match.seats[1 - seat.number].bar_id:
            worth = max(worth, 0)
        if abs(amount := worth - original - adjusted) > _NEGLIGIBLE:
            standing.rating += amount
            seat.rating_change, amounts[seat.number] = round(worth), amount
            tx.add(Adjustment(member_id=seat.member_id, match_id=match.id, at=now, amount=amount))
    return amounts


def _worth(pairing: Pairing | None, seat: Seat, original: float) -> float:
    if not (pairing and pairing.ratings):
        return original
    *own, rated_on = pairing.ratings[seat.number]
    *other, _ = pairing.ratings[1 - seat.number]
    if seat.points == rated_on:
        return original
    before = Rating(*own)
    return before.after([(Rating(*other), seat.points or 0)]).value - before.value
