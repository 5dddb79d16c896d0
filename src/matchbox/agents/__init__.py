"""The computer players, and the process pool that runs them.

numba and torch are imported only when an agent is created, which the bot leaves to its workers.
"""

from pathlib import Path

from matchbox.agents.base import Agent, RandomAgent
from matchbox.agents.knowledge import shipped_book, shipped_network
from matchbox.agents.learners.model import Subject
from matchbox.agents.lookahead import Lookahead, TimedLookahead
from matchbox.agents.roster import FORESIGHT, LEARNERS, LEVELS, OPPONENTS, find_agent, level_for
from matchbox.errors import Refusal
from matchbox.games.base import Game

DEFAULT_MOVE_TIME = 0.1


def create_agent(
    game: Game,
    name: str,
    move_time: float = DEFAULT_MOVE_TIME,
    classic: bool = False,
    model: Path | None = None,
    nodes: int | None = None,
) -> Agent:
    """The agent called `name`, ready to move. The first call on a machine compiles the search.

    `nodes` takes the place of `move_time` for full strength on a board.
    """
    name = find_agent(name)
    if name in LEARNERS:
        from matchbox.agents.learners.player import Learned

        return Learned(learner_subject(game, name, classic), model)
    if model and (name != "minimax" or not shipped_network(game.name).exists()):
        raise Refusal("Only the learners, and full strength at chess or checkers, take a model.")
    if name == "random":
        return RandomAgent()
    if game.is_contest:
        if name not in OPPONENTS:
            raise Refusal(f"{game.title} has no material to count. Choose another agent.")
        return Lookahead(FORESIGHT[name]) if name in FORESIGHT else TimedLookahead(move_time)

    from matchbox.agents.engines import load_engine
    from matchbox.agents.minimax import FullStrength, Material, Minimax

    engine = load_engine(game.name)
    if name in LEVELS:
        return Minimax(engine, level_for(game.name, name))
    if name == "minimax":
        return FullStrength(engine, move_time, nodes, model, shipped_book(game.name))
    return Material(engine, int(name.removeprefix("material:")))


def learner_subject(game: Game, learner: str, classic: bool) -> Subject:
    if classic and not game.is_contest:
        raise Refusal(f"{game.title} has one set of rules. Only solo games have classic ones.")
    return Subject(game.name, learner, classic)
