"""What runs inside a worker process."""

import multiprocessing
import os
import signal
import threading
from functools import cache
from random import Random

from matchbox.agents import create_agent, emulation
from matchbox.agents.base import Agent, Decision
from matchbox.agents.roster import SERVER_MOVE_TIME
from matchbox.games import GAMES


def begin() -> None:
    """Leave Ctrl-C to the bot, and never outlive it, even if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def warm_up() -> None:
    for game in GAMES:
        agent_for(game, "minimax", False)
    emulation.warm_up()


def decide(game: str, agent: str, snapshot: bytes, seat: int, seed: int) -> Decision:
    GAMES[game].require_installed()
    state = GAMES[game].restore(snapshot).seen_by(seat)
    return agent_for(game, agent, False).choose(state, seat, Random(seed))


@cache
def agent_for(game: str, name: str, classic: bool, /) -> Agent:
    return create_agent(GAMES[game], name, SERVER_MOVE_TIME, classic)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
