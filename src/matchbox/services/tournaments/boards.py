"""Turning a tournament's pairings into matches."""

from random import Random

from matchbox.competition.sheet import Bout, Format
from matchbox.db import tournaments
from matchbox.db.models import UNTIL_ROUND_CLOSES, Seat
from matchbox.db.tournament_models import Entry, Pairing
from matchbox.services import scores, seating
from matchbox.services.table import Table
from matchbox.services.tournaments.hall import Hall, redraw


async def lay_out(hall: Hall, bouts: list[Bout], rng: Random) -> None:
    tournament, entries = hall.tournament, {entry.id: entry for entry in hall.entries}
    if hall.pairings and bouts[0].round > hall.round:
        await unseal(hall)
    games = [bout for bout in bouts if bout.points is None]
    legs = dict.fromkeys((bout.round, bout.leg) for bout in games)
    seeds = {each: await _seed(hall, *each, rng) for each in legs}
    tables = {bout: _table(hall, bout, seeds[bout.round, bout.leg]) for bout in games}
    for bout, table in tables.items():
        for seat, entry_id in zip(table.match.seats, bout.players, strict=True):
            _sit(seat, entries[entry_id])
    await hall.tx.flush()
    if tables:
        await seating.begin(*tables.values())
    else:
        tournament.wake_at = hall.now  # No game will end to wake it.
    for table in tables.values():
        table.hurry()
    hall.tx.add_all(_pairing(hall, bout, tables.get(bout)) for bout in bouts)
    redraw(tournament, hall.now)
    if tournament.format != Format.ARENA or not hall.pairings:
        tournament.deliver_at = hall.now


async def unseal(hall: Hall) -> None:
    """A round has closed, so its runs, scores and replays can be shown."""
    for match in await tournaments.sealed_matches(hall.tx, hall.tournament.id):
        match.sealed_until = None
        match.version, match.deliver_at = match.version + 1, hall.now
        await scores.keep_best(hall.tx, match, hall.now)


def round_name(format: str | None, round: int, rounds: int) -> str:
    if format == Format.KNOCKOUT:
        names = {0: "Final", 1: "Semi-finals", 2: "Quarter-finals"}
        return names.get(rounds - round, f"Round of {2 ** (rounds - round + 1)}")
    return "Arena" if format == Format.ARENA else f"Round {round} of {rounds}"


async def _seed(hall: Hall, round: int, leg: int, rng: Random) -> str | None:
    """A round's contests share one, so that its scores compare. Each leg of a tie needs another."""
    if hall.game.is_contest and leg > 1:
        dealt = await tournaments.seed_of(hall.tx, hall.tournament.id, round, leg)
        return dealt or hall.game.deal(rng)
    return hall.game.deal(rng)


def _table(hall: Hall, bout: Bout, seed: str | None) -> Table:
    tournament, rules = hall.tournament, hall.rules
    terms = seating.Terms(hall.game, seed, rules.clock, tournament.channel_id, rated=rules.rated)
    table = seating.empty_table(hall.tx, tournament.server_id, terms, hall.now)
    parts = [rules.name, round_name(tournament.format, bout.round, tournament.rounds)]
    if bout.leg > rules.best_of:
        parts.append(f"decider: a draw goes to {hall.game.seats[1].title()}")
    elif rules.best_of > 1:
        parts.append(f"game {bout.leg} of {rules.best_of}")
    table.match.tournament_id, table.match.billing = tournament.id, " · ".join(parts)
    if hall.game.is_contest and tournament.format != Format.ARENA:
        table.match.sealed_until = UNTIL_ROUND_CLOSES
    return table


def _sit(seat: Seat, entry: Entry) -> None:
    seat.member, seat.agent, seat.awaited = entry.member, entry.agent, not entry.agent
    if entry.agent:
        seat.model_version, seat.rating = entry.model_version, entry.rating


def _pairing(hall: Hall, bout: Bout, table: Table | None) -> Pairing:
    first, second = bout.points or (None, None)
    return Pairing(
        tournament_id=hall.tournament.id,
        round=bout.round,
        leg=bout.leg,
        first_id=bout.first,
        second_id=bout.second,
        match_id=table.match.id if table else None,
        first_points=first,
        second_points=second,
        played=False,
    )
