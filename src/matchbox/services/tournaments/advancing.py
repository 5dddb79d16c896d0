"""What makes a tournament run itself: check-in, the start, each round and the end."""

from dataclasses import replace
from functools import partial

from matchbox.competition import formats
from matchbox.competition.sheet import Bout, Format, NoPairing, Sheet
from matchbox.db import champions, ratings
from matchbox.db.tournament_models import Entry, Presence, Stage
from matchbox.services.clocks import MINUTE
from matchbox.services.core import Core
from matchbox.services.tournaments import boards, creating, prizes
from matchbox.services.tournaments.hall import REST_SECONDS, Hall, holding, redraw

_SHORTEST_CHECK_IN = 5 * MINUTE
"""For when check-in opens late, after downtime or a pause."""
_LARGE_SWISS = 128


async def advance(core: Core, server_id: int, tournament_id: int) -> None:
    """Take the next step, if there is one.

    Pairing happens in a worker, between two transactions. The second stores it only if the results
    are still the ones that were paired, and only then is the chore no longer owed. So a crash, a
    late result or a second process gives exactly one next round.
    """
    async with holding(core, server_id, tournament_id) as hall:
        if not await _keep_time(hall):
            return
        sheet, closing = hall.sheet(), hall.is_closing
        closing |= hall.tournament.stage is Stage.FINISHED
    bouts: list[Bout] = []
    note = None
    try:
        if not closing:
            is_large = sheet.format is Format.SWISS and len(sheet.entrants) > _LARGE_SWISS
            calculate = core.calculate_apart if is_large else partial(core.calculate, server_id)
            bouts = await calculate(formats.pair, sheet)
    except NoPairing as cause:
        note = f"It ended after round {sheet.round}: {cause}."
    is_over = not (bouts or sheet.playing) and (closing or sheet.format is not Format.ARENA)
    lines = await core.calculate(server_id, formats.standings, sheet) if is_over else []

    async with holding(core, server_id, tournament_id) as later:
        present = replace(later.sheet(), resting=sheet.resting)
        # A round is not paired again for those who came or went meanwhile, or one member could
        # hold it up for ever.
        is_round = bool(bouts) and sheet.format is not Format.ARENA
        holds = present.bouts == sheet.bouts if is_round else present == sheet
        if not holds or _state(later) != _state(hall):
            return
        later.tournament.wake_at = _next_look(later, sheet)
        if is_over:
            await _finish(later, {line.entrant: line.place for line in lines}, note)
        elif bouts:
            await boards.lay_out(later, list(map(present.unless_away, bouts)), core.rng)


async def start(hall: Hall) -> None:
    """Settle the field and the format. The loop pairs the first round."""
    tournament, rules = hall.tournament, hall.rules
    await creating.recur(hall)
    for entry in list(hall.entries):
        if entry.presence is Presence.REMOVED:
            if entry.member:
                hall.shut_out(entry.member)
            await hall.drop(entry)
        elif entry.presence is Presence.EXPECTED:
            if tournament.stage is Stage.CHECK_IN:
                await hall.drop(entry)
            else:
                entry.presence = Presence.PRESENT
    hall.changed()
    if not is_enough(hall.entries):
        hall.close(Stage.CANCELLED, "Too few came. It takes two players, and one must be a member.")
        await creating.release_next_card(hall)
        return
    await _seed(hall)
    format = rules.format or formats.fitting_format(len(hall.entries))
    tournament.stage, tournament.format = Stage.RUNNING, format
    tournament.rounds = rules.rounds or formats.fitting_rounds(format, len(hall.entries))
    tournament.starts_at, tournament.paused_at = hall.now, None
    if format is Format.ARENA:
        tournament.closes_at = hall.now + rules.minutes * MINUTE


def is_enough(field: list[Entry]) -> bool:
    return len(field) >= 2 and not all(entry.agent for entry in field)


async def _keep_time(hall: Hall) -> bool:
    """Do whatever is due by the clock, and say whether the sheet needs looking at."""
    tournament = hall.tournament
    if tournament.wake_at is None or tournament.wake_at > hall.now:
        return False
    if tournament.stage is Stage.DRAFT:
        await hall.tx.delete(tournament)
        return False
    if hall.is_signing_up and not tournament.paused_at:
        await _count_down(hall)
        if hall.is_signing_up:
            return False
    is_held = tournament.paused_at and not hall.is_closing
    in_lockstep = tournament.format not in (Format.KNOCKOUT, Format.ARENA)
    mid_round = in_lockstep and any(each.first_points is None for each in hall.pairings)
    if is_held or mid_round or tournament.stage is Stage.CANCELLED:
        tournament.wake_at = None
        return False
    return True


async def _count_down(hall: Hall) -> None:
    tournament, opens = hall.tournament, creating.check_in_opens(hall)
    if tournament.stage is Stage.OPEN and opens is not None:
        if opens > hall.now:
            tournament.wake_at = opens
            return
        tournament.stage = Stage.CHECK_IN
        tournament.starts_at = max(tournament.starts_at, hall.now + _SHORTEST_CHECK_IN)
        hall.changed()
    tournament.wake_at = tournament.starts_at
    if tournament.starts_at <= hall.now:
        await start(hall)


async def _seed(hall: Hall) -> None:
    """By ratings as they are now. A learner plays every game with the version that reigns now."""
    member_ids = [entry.member_id for entry in hall.entries if entry.member_id]
    standings = await ratings.standings(hall.tx, member_ids, hall.tournament.game)
    reigning = await champions.reigning(hall.tx, hall.tournament.game)
    for entry in hall.entries:
        if standing := standings.get(entry.member_id or 0):
            entry.rating = round(standing.rating)
        elif version := reigning.get(entry.agent or ""):
            entry.model_version, entry.rating = version.number, version.rating


def _state(hall: Hall) -> tuple[object, ...]:
    return hall.tournament.stage, hall.tournament.paused_at, hall.is_closing


def _next_look(hall: Hall, sheet: Sheet) -> float | None:
    """Only an arena has anything to do when no game ends."""
    closes_at = hall.tournament.closes_at
    if closes_at is None or hall.is_closing:
        return None
    return min(closes_at, hall.now + REST_SECONDS / 4) if sheet.resting else closes_at


async def _finish(hall: Hall, places: dict[int, int], note: str | None) -> None:
    """Again after a correction."""
    tournament = hall.tournament
    if tournament.stage is Stage.RUNNING:
        hall.close(Stage.FINISHED, tournament.note or note)
        tournament.season = await prizes.present_season(hall.tx, tournament.server_id, hall.now)
        await boards.unseal(hall)
        await creating.release_next_card(hall)
    tournament.wake_at = None
    for entry in hall.entries:
        entry.place = places[entry.id]
    await prizes.award(hall)
    redraw(tournament, hall.now)
    tournament.deliver_at = hall.now
