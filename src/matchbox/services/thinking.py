"""Asking the engine: an agent's move, or a hint. No transaction is open while it searches."""

import logging
from collections.abc import Collection
from typing import NamedTuple

from matchbox.agents import worker
from matchbox.agents.base import Decision
from matchbox.agents.pool import Priority, WorkerFailed
from matchbox.db import matches
from matchbox.db.database import Tx
from matchbox.db.models import Match, Seat
from matchbox.errors import Refusal
from matchbox.games import GAMES
from matchbox.games.base import Move
from matchbox.games.weighing import ranked
from matchbox.services import runs
from matchbox.services.core import Core, excusing_the_engine
from matchbox.services.finishing import finish_if_over
from matchbox.services.sitting import looking, writing
from matchbox.services.table import Table
from matchbox.services.views import Person, View

log = logging.getLogger(__name__)

OPENING_PLIES = 10
WOULD_HELP = "That would help in your rated game. Ask again after you have moved."
_WITHHELD_SECONDS, _RETRY_SECONDS = 10, 3
_VALUES_KEPT = 24
"""The largest controller's buttons."""
_HINTING_AGENT = "minimax"


class Reply(NamedTuple):
    view: View
    visible: bool
    """A secret choice, or a tap in a run, leaves the match's message as it was."""


class _Choice(NamedTuple):
    decision: Decision
    snapshot: bytes | None
    """The state after it, if that had to be emulated."""


async def agent_move(core: Core, server_id: int, match_id: int) -> Reply | None:
    """Make the move that an agent owes. Returns None if that changed nothing."""
    async with looking(core, server_id, match_id, shown=False) as before:
        asked = next((seat for seat in before.match.seats if seat.due and seat.agent), None)
        if asked is None:
            return None
        withheld = await _would_assist(before, before.opponent(asked))
    choice = None if withheld else await _choose(core, before, asked)

    async with writing(core, server_id, match_id) as table:
        seat, version = table.match.seats[asked.number], table.match.version
        if not seat.due or seat.revision != asked.revision:
            return None
        if choice:
            await _play(table, seat, choice)
        else:
            seat.think_at = table.now + (_WITHHELD_SECONDS if withheld else _RETRY_SECONDS)
            if seat.withheld == withheld:
                return None
            seat.withheld = withheld
            table.changed()
        return Reply(table.view(), visible=table.match.version != version)


async def _choose(core: Core, table: Table, seat: Seat) -> _Choice | None:
    """None if the worker failed."""
    in_contest = table.game.is_contest
    opponent = table.opponent(seat)
    unhurried = opponent.agent or (in_contest and opponent.due)
    priority = Priority.BACKGROUND if unhurried else Priority.MOVE
    try:
        decision = await _decide(core, table, seat.number, seat.agent or "", priority)
        snapshot = await runs.advance(core, table, seat, decision.move) if in_contest else None
    except WorkerFailed as failure:
        log.warning("Match %d: %s, so the move will be tried again", table.match.id, failure)
        return None
    return _Choice(decision, snapshot)


async def _play(table: Table, seat: Seat, choice: _Choice) -> None:
    decision, snapshot = choice
    after = (
        runs.merged(table, seat, snapshot)
        if snapshot
        else table.state.play(seat.number, decision.move)
    )
    reasons = {key: getattr(decision, key) for key in ("score", "line", "depth", "end_in")}
    best = ranked(decision.values, decision.move)[:_VALUES_KEPT]
    reasons["values"] = {move: round(decision.values[move], 3) for move in best}
    table.record(seat, [decision.move], after, reasons)
    await finish_if_over(table)


async def hint(core: Core, person: Person, match_id: int) -> tuple[View, Move]:
    async with looking(core, person.server_id, match_id) as table:
        seat = table.moving_seat(person, None)
        table.require_board()
        if table.match.has_stakes:
            raise Refusal("Hints are only for casual games. Start one with rated: False.")
        if await _would_assist(table, seat):
            raise Refusal("You have this position in a rated game, so there is no hint for it.")
    core.require_engine()
    with excusing_the_engine():
        decision = await _decide(core, table, seat.number, _HINTING_AGENT, Priority.HINT)
    return table.view(), decision.move


async def _decide(core: Core, table: Table, seat: int, agent: str, priority: Priority) -> Decision:
    model = await core.models.path(table.match.game, agent, table.match.seats[seat].model_version)
    job = (table.match.game, agent, model, table.state.snapshot(), seat, core.rng.getrandbits(63))
    return await core.pool.run(worker.decide, *job, priority=priority, owner=table.match.server_id)


async def _would_assist(table: Table, seat: Seat) -> bool:
    if seat.member is None:
        return False
    return await must_move_in(table.tx, seat.member.user_id, table.match, [table.state.key])


async def must_move_in(tx: Tx, user_id: int, besides: Match, keys: Collection[str]) -> bool:
    """Whether someone is to move in one of these positions, in another game with stakes."""
    if GAMES[besides.game].is_contest:
        return False
    due = await positions_due(tx, user_id)
    return any(n != besides.id and game == besides.game and key in keys for n, game, key in due)


async def positions_due(tx: Tx, user_id: int) -> list[tuple[int, str, str | None]]:
    """In any server, and past the opening."""
    return await matches.positions_due(tx, user_id, OPENING_PLIES)
