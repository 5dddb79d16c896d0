"""An organiser's correction of a result."""

from dataclasses import dataclass

from matchbox.competition.formats import knockout
from matchbox.db import tournaments
from matchbox.db.models import Status
from matchbox.db.tournament_models import Pairing, Presence, Stage
from matchbox.errors import Refusal
from matchbox.games.base import Game, Outcome
from matchbox.services.adjusting import rebalance
from matchbox.services.core import Core
from matchbox.services.finishing import finish
from matchbox.services.sitting import writing
from matchbox.services.table import Table
from matchbox.services.tournaments.hall import Hall
from matchbox.services.tournaments.rules import Format
from matchbox.services.views import Person, Summary

DRAW = "draw"
_REASON = "the organiser's decision"
_SCORES = {"1-0": 0, "0-1": 1, DRAW: None, "1/2-1/2": None, "½-½": None, "1/2": None, "=": None}


@dataclass(frozen=True)
class Correction:
    match: Summary
    rating_changes: dict[int, int]
    """By seat."""
    consequence: str


async def correct(core: Core, organiser: Person, match_id: int, result: str) -> Correction:
    """`result` is the winner's side or name, a score such as 1-0, or a draw.

    A game that is still going ends with that result.
    """
    async with writing(core, organiser.server_id, match_id) as table:
        match = table.match
        pairing = await tournaments.pairing_of(table.tx, match.id)
        if pairing is None:
            raise Refusal("That is not a tournament game. Give the number on its board.")
        hall = await Hall.load(table.tx, match.server_id, pairing.tournament_id, table.now)
        if hall.tournament.stage is Stage.CANCELLED:
            raise Refusal("That tournament was cancelled.")
        outcome = Outcome(_winner(table.game, Summary.of(match), result), _REASON)
        if match.status is Status.LIVE:
            await finish(table, outcome)
            changes = {s.number: s.rating_change for s in match.seats if s.rating_change}
        else:
            changes = await _rewrite(table, pairing, outcome)
        _excuse(hall, pairing)
        hall.changed()
        score = "{:g}-{:g}".format(*map(outcome.points, (0, 1))).replace("0.5", "½")
        hall.log(organiser, f"set game #{match.id} of {{it}} to {score}")
        return Correction(Summary.of(match), changes, _consequence(hall, pairing))


def _winner(game: Game, match: Summary, text: str) -> int | None:
    bare = " ".join(text.lower().replace("–", "-").split()).removesuffix(" wins")
    if (score := bare.replace(" ", "")) in _SCORES:
        return _SCORES[score]
    if bare in game.seats:
        return game.seats.index(bare)
    named = [each.seat for each in match.players if each.name.lower() in (bare, bare.lstrip("@"))]
    if len(named) != 1:
        raise Refusal(f"Give the winner's side ({' or '.join(game.seats)}), or {DRAW}.")
    return named[0]


async def _rewrite(table: Table, pairing: Pairing, outcome: Outcome) -> dict[int, int]:
    match = table.match
    if match.status is Status.FINISHED and match.winner == outcome.winner:
        raise Refusal("That is already the result.")
    match.status, match.winner, match.reason = Status.FINISHED, outcome.winner, outcome.reason
    if not pairing.played:
        match.rated, match.rating_note = False, None
    for seat in match.seats:
        seat.points = outcome.points(seat.number)
    pairing.first_points, pairing.second_points = outcome.points(0), outcome.points(1)
    table.changed()
    (amounts,) = await rebalance(table.tx, [match], table.now)
    return {seat: round(amount) for seat, amount in amounts.items()}


def _excuse(hall: Hall, pairing: Pairing) -> None:
    """Whoever is given points for a game is no longer held to have missed it."""
    points = {pairing.first_id: pairing.first_points, pairing.second_id: pairing.second_points}
    for entry in hall.entries:
        if entry.presence is Presence.NO_SHOW and points.get(entry.id):
            entry.presence = Presence.PRESENT


def _consequence(hall: Hall, pairing: Pairing) -> str:
    tournament = hall.tournament
    superseded = hall.round > pairing.round
    if tournament.format == Format.KNOCKOUT and superseded:
        return "The next round has been drawn, so whoever went through stays through."
    if tournament.stage is Stage.FINISHED:
        again = "The final table, the trophies and the season points are worked out again."
        level = tournament.format == Format.KNOCKOUT and knockout.pair(hall.sheet())
        return f"{again} That leaves the tie undecided, so its place is shared." if level else again
    if tournament.format == Format.KNOCKOUT:
        return "The tie goes on from its new score."
    if tournament.format in (Format.SWISS, Format.ARENA):
        return "Pairings already made stand. Those to come will use the new score."
    return "The standings change. A round robin's pairings do not depend on results."
