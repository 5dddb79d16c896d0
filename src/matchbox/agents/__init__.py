"""The computer players, and the process pool that runs them.

numba is imported only when an agent is created, which the bot leaves to its workers.
"""

from matchbox.agents.base import Agent, RandomAgent
from matchbox.agents.lookahead import Lookahead, TimedLookahead
from matchbox.agents.roster import FORESIGHT, LEVELS, OPPONENTS, find_agent
from matchbox.errors import Refusal
from matchbox.games.base import Game

DEFAULT_MOVE_TIME = 0.1


def create_agent(game: Game, name: str, move_time: float = DEFAULT_MOVE_TIME) -> Agent:
    """The agent called `name`, ready to move. The first call on a machine compiles the search."""
    name = find_agent(name)
    if name == "random":
        return RandomAgent()
    if game.is_contest:
        if name not in OPPONENTS:
            raise Refusal(f"{game.title} has no material to count. Choose minimax or random.")
        return Lookahead(FORESIGHT[name]) if name in FORESIGHT else TimedLookahead(move_time)

    from matchbox.agents.engines import load_engine
    from matchbox.agents.minimax import FullStrength, Material, Minimax

    engine = load_engine(game.name)
    if name in LEVELS:
        return Minimax(engine, LEVELS[name])
    if name == "minimax":
        return FullStrength(engine, move_time)
    return Material(engine, int(name.removeprefix("material:")))
