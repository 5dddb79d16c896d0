"""What runs inside a worker process."""

import multiprocessing
import os
import signal
import threading
from functools import lru_cache
from pathlib import Path
from random import Random

from matchbox.agents import create_agent, emulation
from matchbox.agents.base import Agent, Decision
from matchbox.agents.roster import SERVER_MOVE_TIME
from matchbox.games import GAMES

_AGENTS_KEPT = 160
"""Every agent at every game, and some old versions."""


def begin() -> None:
    """Leave Ctrl-C to the bot, and never outlive it, even if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def warm_up() -> None:
    for game in GAMES:
        agent_for(game, "minimax", False, None)
    emulation.warm_up()


def decide(
    game: str, agent: str, model: Path | None, snapshot: bytes, seat: int, seed: int
) -> Decision:
    GAMES[game].require_installed()
    state = GAMES[game].restore(snapshot).seen_by(seat)
    return agent_for(game, agent, False, model).choose(state, seat, Random(seed))


@lru_cache(_AGENTS_KEPT)
def agent_for(game: str, name: str, classic: bool, model: Path | None, /) -> Agent:
    return create_agent(GAMES[game], name, SERVER_MOVE_TIME, classic, model)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
