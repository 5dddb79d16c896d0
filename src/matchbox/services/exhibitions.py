"""Games between agents, for show. Nothing here is stored or rated."""

import time
from dataclasses import dataclass

from matchbox.agents import learner_subject, showing
from matchbox.agents.pool import Priority
from matchbox.agents.roster import (
    LEARNERS,
    agent_label,
    find_opponent,
)
from matchbox.errors import Refusal
from matchbox.games.arcade.contest import solo_position
from matchbox.games.base import Game, Move, Picture, State
from matchbox.services.core import Core, excusing_the_engine
from matchbox.services.servers import settings

MOST_MOVES = 400
MOST_CLASSIC_STEPS = 1200
MOST_SECONDS = 90
MOST_AT_ONCE = 4


@dataclass(frozen=True)
class Exhibition:
    game: Game
    labels: tuple[str, ...]
    end: State
    """If anyone is still due, the game was cut short at one of the limits."""
    picture: Picture


def cast(game: Game, first: str | None, second: str | None, classic: bool) -> tuple[str, ...]:
    """The agents for each seat. By default the two learners meet."""
    learner_subject(game, LEARNERS[0], classic)  # Only a solo game has classic rules.
    if classic and second:
        raise Refusal("A classic run has one player. Leave out second, or classic.")
    names = (first or LEARNERS[1], second or LEARNERS[0])
    return tuple(map(find_opponent, names[: 1 if classic else 2]))


async def admit(core: Core, server_id: int, game: Game) -> None:
    """Refuse what `exhibit` would, while the answer can still be a private one."""
    (await settings(core, server_id)).require_game(game)
    core.require_engine()
    _require_room(core, server_id)


async def exhibit(core: Core, server_id: int, game: Game, agents: tuple[str, ...]) -> Exhibition:
    """One agent alone plays under classic rules."""
    _require_room(core, server_id)
    core.exhibiting.add(server_id)
    try:
        classic, start = len(agents) == 1, game.deal(core.rng)
        start = solo_position(start, classic) if classic else start
        with excusing_the_engine():
            moves = await _play(core, server_id, game, agents, classic, game.start(start))
        picture, end = await core.calculate(server_id, showing.animate, game.name, start, moves)
    finally:
        core.exhibiting.discard(server_id)
    return Exhibition(game, tuple(map(agent_label, agents)), game.restore(end), picture)


def _require_room(core: Core, server_id: int) -> None:
    if server_id in core.exhibiting or len(core.exhibiting) >= MOST_AT_ONCE:
        raise Refusal("The agents are already putting on a show. Ask again in a minute.")


async def _play(
    core: Core, server_id: int, game: Game, agents: tuple[str, ...], classic: bool, state: State
) -> list[tuple[int, Move]]:
    moves: list[tuple[int, Move]] = []
    most, until = MOST_CLASSIC_STEPS if classic else MOST_MOVES, time.monotonic() + MOST_SECONDS
    # Only the models for contests are retrained.
    players = [
        (name, None if classic else await core.models.path(game.name, name)) for name in agents
    ]
    while state.due and len(moves) < most and time.monotonic() < until:
        job = (game.name, players, classic, state.snapshot(), core.rng.getrandbits(63))
        more, snapshot = await core.pool.run(
            showing.play_on, *job, priority=Priority.BACKGROUND, owner=server_id
        )
        moves += more
        state = game.restore(snapshot)
    return moves[:most]
