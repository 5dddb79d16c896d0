"""The agents' names, how the levels differ, and their measured ratings."""

import json
import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from matchbox.errors import Refusal
from matchbox.games import GAMES


@dataclass(frozen=True)
class Level:
    """A level is set by counts, never by time, so a busy machine does not weaken it."""

    depth: int
    nodes: int
    whim: int
    """How far it may prefer a worse move, in hundredths of a pawn or man."""
    oversight: float
    """The chance that it fails to notice any one move while looking ahead."""


LEVELS = tuple(f"minimax:{number}" for number in range(1, 9))
_LADDERS = {
    # Its evaluation alone would beat a beginner, so in chess each level errs more.
    "chess": (
        Level(depth=1, nodes=300, whim=80, oversight=0.72),
        Level(depth=2, nodes=500, whim=54, oversight=0.5),
        Level(depth=3, nodes=800, whim=40, oversight=0.34),
        Level(depth=4, nodes=1_300, whim=32, oversight=0.23),
        Level(depth=5, nodes=2_000, whim=26, oversight=0.155),
        Level(depth=6, nodes=3_000, whim=21, oversight=0.1),
        Level(depth=7, nodes=5_000, whim=16, oversight=0.053),
        Level(depth=14, nodes=8_500, whim=12, oversight=0.026),
    ),
    "checkers": (
        Level(depth=1, nodes=300, whim=50, oversight=0.65),
        Level(depth=2, nodes=500, whim=40, oversight=0.42),
        Level(depth=3, nodes=1_000, whim=32, oversight=0.28),
        Level(depth=4, nodes=1_500, whim=25, oversight=0.18),
        Level(depth=5, nodes=2_500, whim=20, oversight=0.11),
        Level(depth=6, nodes=4_000, whim=15, oversight=0.06),
        Level(depth=8, nodes=7_000, whim=11, oversight=0.025),
        Level(depth=40, nodes=14_000, whim=8, oversight=0.006),
    ),
    # Luck and draws keep results close, so it takes the whole range from random to flawless.
    "surround": (
        Level(depth=1, nodes=300, whim=3_000, oversight=0.9),
        Level(depth=1, nodes=300, whim=125, oversight=0.62),
        Level(depth=1, nodes=300, whim=60, oversight=0.42),
        Level(depth=1, nodes=300, whim=28, oversight=0.16),
        Level(depth=2, nodes=500, whim=17, oversight=0.085),
        Level(depth=4, nodes=1_500, whim=7, oversight=0.019),
        Level(depth=8, nodes=4_000, whim=3, oversight=0.003),
        Level(depth=40, nodes=30_000, whim=0, oversight=0),
    ),
}


def level_for(game: str, name: str) -> Level:
    return _LADDERS[game][LEVELS.index(name)]


@dataclass(frozen=True)
class Foresight:
    """A level in a solo game."""

    taps: int
    width: int
    """How many lines it keeps in mind."""
    effort: int
    """It looks no further once it has emulated this much, in MinAtar taps."""
    slips: float
    """The chance that it misjudges a tap, by one hold or one position."""
    lapses: float
    """The chance that it takes any tap that comes to mind, without weighing it."""


FORESIGHT = {
    "minimax:1": Foresight(taps=1, width=1, effort=1, slips=0.45, lapses=0.55),
    "minimax:2": Foresight(taps=1, width=1, effort=1, slips=0.3, lapses=0.35),
    "minimax:3": Foresight(taps=1, width=1, effort=1, slips=0.18, lapses=0.2),
    "minimax:4": Foresight(taps=2, width=2, effort=100, slips=0.1, lapses=0.1),
    "minimax:5": Foresight(taps=2, width=4, effort=150, slips=0.06, lapses=0.06),
    "minimax:6": Foresight(taps=3, width=4, effort=250, slips=0.035, lapses=0.03),
    "minimax:7": Foresight(taps=4, width=6, effort=400, slips=0.02, lapses=0.01),
    "minimax:8": Foresight(taps=5, width=10, effort=800, slips=0.005, lapses=0),
}
MINIMAXES = (*LEVELS, "minimax")
"""The weakest first."""
LEARNERS = ("qlearning", "dqn")
OPPONENTS = (*MINIMAXES, *LEARNERS)
"""The agents that members can play."""

SERVER_MOVE_TIME = 0.3
"""Full strength's seconds a move in Discord, which is also how its rating is measured."""

MAX_MATERIAL_PLIES = 8
_LABELS = {"minimax": "Minimax Max", "qlearning": "Q-learning", "dqn": "DQN"}


def find_agent(text: str) -> str:
    """The agent that a person named: `minimax:3`, `Minimax 3`, `level 3` and `3` are one agent."""
    name = re.sub(r"[\s:_-]+", ":", text.strip().lower())
    name = re.sub(r"^(?:minimax:?)?(?:level:?)?(?=\d)", "minimax:", name)
    name = re.sub(r"^(?:minimax:)?(?:full(?::strength)?|max)$", "minimax", name)
    name = re.sub(r"^q:?learn(?:ing|er)$", "qlearning", name)
    materials = (f"material:{plies}" for plies in range(1, MAX_MATERIAL_PLIES + 1))
    if name not in (*OPPONENTS, "random", *materials):
        raise Refusal(
            f"There is no such agent. Choose minimax:1 to minimax:{len(LEVELS)}, minimax (full "
            f"strength), qlearning, dqn, random, or material:1 to material:{MAX_MATERIAL_PLIES}."
        )
    return name


def find_opponent(text: str) -> str:
    name = find_agent(text)
    if name not in OPPONENTS:
        raise Refusal("That agent is only a yardstick. Pick one from the list.")
    return name


def find_learner(text: str) -> str:
    name = find_agent(text)
    if name not in LEARNERS:
        raise Refusal(f"Only {' and '.join(LEARNERS)} learn.")
    return name


def agent_label(name: str, version: int | None = None) -> str:
    label = _LABELS.get(name) or name.replace(":", " ").title()
    return f"{label} v{version}" if version else label


def learner_title(game: str, learner: str) -> str:
    return f"{GAMES[game].title} {agent_label(learner)}"


def agent_method(name: str, solo: bool) -> str:
    if name == "qlearning":
        return "Q-learning keeps tables of how well each move has worked out, by trial and error."
    if name == "dqn":
        return "DQN is a neural network that has learned what moves are worth from what it sees."
    if solo:
        return "Minimax tries out taps on a copy of the game, and lower levels slip more often."
    return "Minimax looks ahead, assuming your best reply, and lower levels overlook more."


@cache
def level_ratings() -> dict[str, dict[str, int]]:
    """By game, as `benchmarks` measured them."""
    return dict(json.loads(files(__package__).joinpath("ratings.json").read_bytes()))
