"""Asking the engine: an agent's move, or a hint. No transaction is open while it searches."""

import logging
from typing import NamedTuple

from matchbox.agents import worker
from matchbox.agents.base import Decision
from matchbox.agents.pool import Priority, WorkerFailed
from matchbox.db import matches, members
from matchbox.db.models import Seat
from matchbox.errors import Refusal
from matchbox.games.base import Move
from matchbox.services import runs
from matchbox.services.core import Core
from matchbox.services.finishing import finish_if_over
from matchbox.services.sitting import looking, writing
from matchbox.services.table import Table
from matchbox.services.views import Person, View

log = logging.getLogger(__name__)

OPENING_PLIES = 10
_RETRY_SECONDS = 10
_HINTING_AGENT = "minimax"


class Reply(NamedTuple):
    view: View
    visible: bool
    """A secret choice, or a tap in a run, leaves the match's message as it was."""


async def agent_move(core: Core, server_id: int, match_id: int) -> Reply | None:
    """Make the move that an agent owes. Returns None if that changed nothing."""
    async with looking(core, server_id, match_id) as table:
        seat = next((s for s in table.match.seats if s.due and s.agent), None)
        if seat is None or seat.agent is None:
            return None
        withheld = await _would_assist(table, table.opponent(seat))
    decision = snapshot = None
    try:
        if not withheld:
            unawaited = table.game.is_contest and table.opponent(seat).due
            priority = Priority.BACKGROUND if unawaited else Priority.MOVE
            decision = await _decide(core, table, seat.number, seat.agent, priority)
            if table.game.is_contest:
                snapshot = await runs.advance(core, table, seat, decision.move)
    except WorkerFailed as failure:
        decision = None
        log.warning("Match %d: %s, so the move will be tried again", match_id, failure)

    revision = seat.revision
    async with writing(core, server_id, match_id) as table:
        seat, version = table.match.seats[seat.number], table.match.version
        if not seat.due or seat.revision != revision:
            return None
        if decision:
            move = decision.move
            after = (
                runs.merged(table, seat, snapshot)
                if snapshot
                else table.state.play(seat.number, move)
            )
            table.record(seat, [move], after, {"score": decision.score, "line": decision.line})
            await finish_if_over(table)
        else:
            seat.think_at = table.now + _RETRY_SECONDS
            if seat.withheld == withheld:
                return None
            seat.withheld = withheld
            table.changed()
        return Reply(table.view(), table.match.version != version)


async def hint(core: Core, person: Person, match_id: int) -> tuple[View, Move]:
    async with looking(core, person.server_id, match_id) as table:
        seat = table.moving_seat(person, None)
        table.require_board()
        if table.match.rated:
            raise Refusal("Hints are only for casual games. Start one with rated: False.")
        if await _would_assist(table, seat):
            raise Refusal("You have this position in a rated game, so there is no hint for it.")
    if not core.pool.ready:
        raise Refusal("The engine is warming up. Ask again in a moment.")
    try:
        decision = await _decide(core, table, seat.number, _HINTING_AGENT, Priority.HINT)
    except WorkerFailed:
        raise Refusal("The engine had to restart. Ask again in a moment.") from None
    return table.view(), decision.move


async def _decide(core: Core, table: Table, seat: int, agent: str, priority: Priority) -> Decision:
    job = (table.match.game, agent, table.state.snapshot(), seat, core.rng.getrandbits(63))
    return await core.pool.run(worker.decide, *job, priority=priority)


async def _would_assist(table: Table, seat: Seat) -> bool:
    """Whether whoever is in `seat` must find a move in this position in a rated game anywhere."""
    if seat.member is None or table.game.is_contest:
        return False
    ids = [member.id for member in await members.everywhere(table.tx, seat.member.user_id)]
    game, key = table.match.game, table.state.key
    return await matches.rated_match_awaiting(table.tx, ids, game, key, OPENING_PLIES) is not None
