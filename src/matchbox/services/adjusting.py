"""Amending what a match did to ratings, after its result is corrected or a player is barred."""

from collections.abc import Iterable
from itertools import batched

from matchbox.competition import farming
from matchbox.competition.glicko import Rating
from matchbox.db import ratings, tournaments
from matchbox.db.database import Tx
from matchbox.db.models import Match, Seat, Standing
from matchbox.db.tournament_models import Adjustment, Pairing
from matchbox.services.clocks import DAY

_NEGLIGIBLE = 1e-6
_MATCHES_A_QUERY = 500


async def rebalance(tx: Tx, played: Iterable[Match], now: float) -> list[dict[int, float]]:
    """Give each member what these matches are now worth to them. Returns the amounts, by seat.

    It works from the ledger, so corrections, bars and their undoing add up in any order. Later
    games are not rated again, which is what keeps everyone else's rating as it is.
    """
    amounts = []
    for batch in batched(played, _MATCHES_A_QUERY, strict=False):
        changes = await ratings.changes_in(tx, [match.id for match in batch])
        member_ids = {seat.member_id for match in batch for seat in match.seats if seat.member_id}
        standings = {
            game: await ratings.standings(tx, member_ids, game)
            for game in {match.game for match in batch}
        }
        amounts += [await _amend(tx, each, standings[each.game], changes, now) for each in batch]
    return amounts


async def _amend(
    tx: Tx,
    match: Match,
    standings: dict[int, Standing],
    changes: dict[tuple[int, int], ratings.Change],
    now: float,
) -> dict[int, float]:
    pairing = await tournaments.pairing_of(tx, match.id) if match.tournament_id else None
    amounts = {}
    for seat in match.seats:
        standing = standings.get(seat.member_id or 0)
        if not (match.rated and standing):
            continue
        original, adjusted = changes[match.id, seat.number]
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
