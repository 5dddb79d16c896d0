"""The numbers that each game is trained with."""

from dataclasses import dataclass, replace
from typing import Any

from matchbox.agents.learners.model import Subject
from matchbox.games import GAMES

STORED_SHARE = 1 / 8
"""Of the transitions learned from, those from stored episodes."""
AMPLE_STORED = 4096
"""With fewer stored transitions their share shrinks in step, or they would be learned by rote."""


@dataclass(frozen=True)
class Recipe:
    environments: int = 128
    discount: float = 0.99
    """For each decision. In a contest that is a tap, since taps run out before steps do."""
    largest_reward: float = 100
    penalty: float = 0
    """For a lost life. It makes what has failed look worse than what is untried."""
    idling: float = 0
    """For each decision with the ball unserved, which would otherwise put off every penalty."""
    epsilon: float = 0.02
    """Exploration falls from 1 to this..."""
    exploring: float = 0.05
    """...over this share of the run."""
    persistence: int = 1
    """An exploratory move is repeated for up to this many decisions."""
    trials: int = 48
    """Games in each evaluation."""
    longest_trial: int = 3000
    """Decisions, after which a solo trial counts with the score that it has."""
    most_stored: int = 50_000
    """Transitions taken from stored episodes, each of which must be played again."""

    alpha: float = 0.1
    """Q-learning's step, which falls as the learning rate does."""

    learning_rate: float = 2e-3
    batch: int = 256
    updates: int = 1
    """After each step of all the environments."""
    lookahead: int = 5
    """The n of n-step returns."""
    target_period: int = 25
    capacity: int = 1 << 18
    views_each: int = 1
    """The replay memory has room for this many views a transition."""
    warm_up: int = 4000
    """Transitions before the first update."""

    partners: tuple[str, ...] = ()
    """On a board, the opponents in training..."""
    yardstick: str = ""
    """...and in evaluation."""
    decisive_lead: int = 1
    """The material at which being ahead earns three quarters of the most that it can."""
    longest_game: int = 240
    """Plies, after which a training game is dropped where it stands."""


def stored_count(transitions: int, stored: int) -> int:
    """How many of `transitions` to take from the `stored` ones."""
    share = STORED_SHARE * min(stored / AMPLE_STORED, 1)
    return max(round(transitions * share), 1) if stored else 0


_MINATAR_CLASSIC = Recipe(persistence=6)
_MINATAR_CONTEST = Recipe(
    environments=64, discount=0.94, lookahead=3, learning_rate=1.5e-3, epsilon=0.04, trials=64
)
_ATARI_CLASSIC = Recipe(
    environments=32,
    largest_reward=1,
    persistence=4,
    trials=6,
    longest_trial=2500,
    learning_rate=6e-4,
    batch=128,
    target_period=100,
    capacity=100_000,
    alpha=0.2,
)
_ATARI_CONTEST = Recipe(
    environments=16,
    discount=0.5,
    largest_reward=1,
    epsilon=0.15,
    exploring=0.4,
    trials=6,
    learning_rate=1e-3,
    batch=128,
    updates=3,
    lookahead=1,
    capacity=50_000,
    warm_up=400,
    most_stored=AMPLE_STORED,
    alpha=0.4,
)
_BOARD = Recipe(
    environments=64, discount=0.9, epsilon=0.06, lookahead=2, trials=100, alpha=0.03, warm_up=2000
)
_BOARDS = {
    "chess": replace(
        _BOARD,
        partners=("material:2", "minimax:4"),
        yardstick="material:2",
        decisive_lead=900,
        trials=60,
        batch=128,
        updates=2,
        capacity=1 << 17,
        views_each=32,
        alpha=0.01,
    ),
    "checkers": replace(
        _BOARD,
        partners=("material:4", "minimax:5", "minimax:7"),
        yardstick="material:4",
        decisive_lead=400,
        lookahead=4,
        trials=300,
        updates=2,
        views_each=7,
        longest_game=160,
    ),
    "surround": replace(
        _BOARD,
        partners=("material:4", "minimax:3", "minimax:5"),
        yardstick="material:4",
        discount=0.98,
        lookahead=4,
        learning_rate=1e-3,
        views_each=3,
    ),
}


_EXCEPTIONS: dict[Subject, dict[str, Any]] = {
    # Tables never get ahead of the usual partners, so they would not learn to finish a game.
    Subject("chess", "qlearning"): {
        "partners": ("random", "material:1", "minimax:4"),
        "yardstick": "random",
    },
    # A diver is repaid in air some hundred steps later.
    Subject("seaquest", "qlearning", classic=True): {"discount": 0.99, "penalty": 1, "alpha": 0.3},
    Subject("breakout", "dqn", classic=True): {"discount": 0.97, "lookahead": 2},
    Subject("invaders", "qlearning", classic=True): {"penalty": 3, "persistence": 1},
    Subject("atari-breakout", "dqn", classic=True): {
        "discount": 0.97,
        "persistence": 2,
        "penalty": 1,
        "idling": 0.1,
        "learning_rate": 1e-3,
        "lookahead": 3,
        "target_period": 50,
        "warm_up": 2000,
    },
    Subject("atari-breakout", "qlearning", classic=True): {"penalty": 1, "idling": 0.1},
    Subject("surround", "qlearning"): {"partners": ("minimax:5",), "alpha": 0.1, "epsilon": 0.03},
}


def recipe_for(subject: Subject) -> Recipe:
    if not GAMES[subject.game].is_contest:
        recipe = _BOARDS[subject.game]
    elif GAMES[subject.game].extra:
        recipe = _ATARI_CLASSIC if subject.classic else _ATARI_CONTEST
    else:
        recipe = _MINATAR_CLASSIC if subject.classic else _MINATAR_CONTEST
    if subject.game == "breakout":
        recipe = replace(recipe, penalty=1, persistence=1, alpha=0.3)
    if (subject.game, subject.classic) == ("freeway", True):
        recipe = replace(recipe, trials=12)  # Every run is long, and they differ little.
    if subject.learner == "qlearning":
        # One step at a time, tables carry a distant reward back only faintly.
        discount, epsilon = min(recipe.discount, 0.96), max(recipe.epsilon, 0.04)
        recipe = replace(recipe, discount=discount, epsilon=epsilon)
    return replace(recipe, **_EXCEPTIONS.get(subject, {}))
