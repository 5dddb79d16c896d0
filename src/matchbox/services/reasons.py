"""Why an agent moved as it did."""

from dataclasses import dataclass

from matchbox.agents import showing
from matchbox.agents.showing import Illustration
from matchbox.db import matches
from matchbox.db.models import Move, Status
from matchbox.errors import Refusal
from matchbox.services.core import Core
from matchbox.services.sitting import looking
from matchbox.services.table import Table
from matchbox.services.thinking import WOULD_HELP, must_move_in
from matchbox.services.views import Person, Summary

LATEST = 0


@dataclass(frozen=True)
class Explanation:
    match: Summary
    seat: int
    number: int
    """Which of the agent's moves, from 1."""
    count: int
    illustration: Illustration
    learned: bool
    """Its values are Q-values. Otherwise there is one, a search's score, or none for a whim."""
    depth: int
    end_in: int | None


async def explain(core: Core, person: Person, match_id: int, number: int = LATEST) -> Explanation:
    """A number past either end gives the nearest move."""
    async with looking(core, person.server_id, match_id) as table:
        moves = await matches.moves(table.tx, match_id)
    own = _explicable(table, [move for move in moves if move.reasons])
    number = len(own) if number == LATEST else min(max(number, 1), len(own))
    move = own[number - 1]
    reasons = move.reasons or {}
    # In a contest the other run has no bearing, and would only have to be emulated.
    history = [
        (each.seat, each.code)
        for each in moves[: move.ply + 1]
        if each.seat == move.seat or not table.game.is_contest
    ]
    values = reasons["values"] or {move.code: reasons["score"] / 100}
    job = (table.match.game, table.match.start, history, reasons["line"], values)
    illustration = await core.calculate(table.match.server_id, showing.illustrate, *job)
    async with core.db.read() as tx:
        if await must_move_in(tx, person.user_id, table.match, illustration.keys):
            raise Refusal(WOULD_HELP)
    facts = bool(reasons["values"]), reasons["depth"], reasons["end_in"]
    return Explanation(Summary.of(table.match), move.seat, number, len(own), illustration, *facts)


def _explicable(table: Table, moves: list[Move]) -> list[Move]:
    if table.match.status is Status.LIVE and (table.match.has_stakes or table.game.is_contest):
        raise Refusal("The agent will explain itself when this game is over.")
    if table.match.is_hushed:
        raise Refusal("The agent will explain itself when this round has closed.")
    if moves and table.state.seen_by(1 - moves[-1].seat).snapshot() != table.state.snapshot():
        moves.pop()  # Its latest choice is still a secret.
    if not moves:
        raise Refusal("No agent has moved in this game.")
    return moves
