"""A member's private run in a contest. Workers emulate, with no transaction open."""

from collections.abc import Sequence
from dataclasses import dataclass

from matchbox.agents import emulation
from matchbox.agents.pool import Priority
from matchbox.db import matches
from matchbox.db.models import Seat, Status
from matchbox.errors import Refusal
from matchbox.games.arcade.contest import STOP, Contest, Run
from matchbox.games.base import Move, Picture
from matchbox.services import pings
from matchbox.services.core import Core
from matchbox.services.finishing import finish_if_over
from matchbox.services.sitting import acting, looking
from matchbox.services.table import Stale, Table
from matchbox.services.views import Person, View


@dataclass(frozen=True)
class Screen:
    """What one member may see of a contest."""

    view: View
    seat: int
    run: Run
    pictures: tuple[Picture, ...]
    played: tuple[Move, ...] = ()
    unplayed: tuple[Move, ...] = ()
    """The rest of a typed sequence, after a lost life cut it short."""


async def reopen(core: Core, person: Person, match_id: int) -> Screen:
    async with looking(core, person.server_id, match_id) as table:
        seat = table.seat_of(person).number
        if table.match.status not in (Status.LIVE, Status.FINISHED):
            raise Refusal("That game is not being played.")
    still = await core.emulate(person.server_id, emulation.still, *_job(table), seat)
    return Screen(table.view(), seat, table.contest.runs[seat], (still,))


async def tap(
    core: Core, person: Person, match_id: int, revision: int, moves: Sequence[Move]
) -> Screen:
    """If any of `moves` is refused, or the emulator fails, none is played."""
    async with looking(core, person.server_id, match_id) as table:
        seat = _running_seat(table, person, revision)
    result = await core.emulate(
        person.server_id, emulation.perform, *_job(table), seat.number, moves
    )
    played, unplayed = tuple(moves[: result.taps_used]), tuple(moves[result.taps_used :])
    async with acting(core, person, match_id, arrived=table.now) as table:
        seat = _running_seat(table, person, revision)
        table.record(seat, played, merged(table, seat, result.snapshot))
        if seat.due:
            pings.announce_turn(table, seat)
        await finish_if_over(table)
        run = table.contest.runs[seat.number]
        return Screen(table.view(), seat.number, run, result.pictures, played, unplayed)


async def stop(core: Core, person: Person, match_id: int) -> View:
    """End the run early, with the score that it has."""
    async with acting(core, person, match_id) as table:
        table.play(_running_seat(table, person, None), STOP)
        await finish_if_over(table)
        return table.view()


async def replay(core: Core, server_id: int, match_id: int, viewer: Person | None) -> Picture:
    """A finished match. While its seed is secret, only a daily's player may watch."""
    async with looking(core, server_id, match_id) as table:
        may_see = not table.is_sealed or (
            viewer and table.match.daily_id and table.find_seat(viewer)
        )
        if table.match.status is not Status.FINISHED or not may_see:
            raise Refusal("There is no replay until every run on this seed is over.")
        moves = [(move.seat, move.code) for move in await matches.moves(table.tx, match_id)]
    return await core.calculate(server_id, emulation.rerun, *_job(table), moves)


async def advance(core: Core, table: Table, seat: Seat, move: Move) -> bytes:
    """The snapshot after an agent's tap, for `merged`."""
    job = (emulation.advance, *_job(table), seat.number, move)
    return await core.emulators.run(*job, priority=Priority.BACKGROUND, owner=table.match.server_id)


def merged(table: Table, seat: Seat, snapshot: bytes) -> Contest:
    """One seat's run from `snapshot`, beside the other's as it now is. It may have moved on."""
    emulated = table.game.restore(snapshot)
    assert isinstance(emulated, Contest)
    return table.contest.with_run(seat.number, emulated.runs[seat.number])


def _job(table: Table) -> tuple[str, bytes]:
    return table.match.game, table.contest.snapshot()


def _running_seat(table: Table, person: Person, revision: int | None) -> Seat:
    seat = table.seat_of(person)
    if table.contest.runs[seat.number].over:
        raise Stale("Your run is over.")
    return table.moving_seat(person, revision)
