"""The commands that use the agents without Discord."""

import time
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Annotated

from typer import Argument, BadParameter, Option

from matchbox.cli.console import busy, progress, report
from matchbox.cli.options import AsJson, GameName, Rules, RulesOption, Seed
from matchbox.errors import Refusal

if TYPE_CHECKING:
    from matchbox.agents.base import Agent
    from matchbox.games.base import Game, State

MAX_MOVE_TIME = 3600
_GAMES = 100
_LOADING = "Loading the engine (the first time, it compiles for a minute at most)"
_AGENTS = "minimax:1 to minimax:8, minimax (full strength), qlearning, dqn, random or material:N."


def _seconds(value: float) -> float:
    if not 0 < value <= MAX_MOVE_TIME:
        raise BadParameter(f"give seconds, above 0 and up to {MAX_MOVE_TIME}")
    return value


Position = Annotated[
    str | None,
    Option(metavar="FEN", help="Start from this position, or in an arcade game from this seed."),
]
MoveTime = Annotated[float, Option(callback=_seconds, help="Seconds a move at full strength.")]
Nodes = Annotated[
    int | None,
    Option(min=1, max=10**12, help="On a board, nodes a move at full strength, in place of time."),
]


def play(
    game_name: GameName,
    opponent: Annotated[str, Option(help=_AGENTS)] = "minimax:3",
    position: Position = None,
    side: Annotated[str | None, Option(help="Your side; by default the one to move.")] = None,
    move_time: MoveTime = 0.1,
    seed: Seed = None,
) -> None:
    """Play a match in the terminal, a move a line."""
    from matchbox.cli.terminal import play_in_terminal

    rng = Random(seed)
    game, state = _start(game_name, position, rng)
    seat = game.find_seat(side, rng) if side else state.due[0]
    play_in_terminal(game, state, seat, _agent(game, opponent, move_time), rng)


def best(
    game_name: GameName,
    fen: Annotated[str, Argument(help="The position in quotes, or a seed.")],
    agent: Annotated[str, Option(help=_AGENTS)] = "minimax",
    move_time: MoveTime = 0.1,
    nodes: Nodes = None,
    seed: Seed = None,
    as_json: AsJson = False,
) -> None:
    """Ask an agent for one move."""
    game, state = _start(game_name, fen, Random())
    chooser = _agent(game, agent, move_time, nodes=nodes)
    began = time.perf_counter()
    with busy("Thinking"):
        decision = chooser.choose(state, state.due[0], Random(seed))
    seconds = round(time.perf_counter() - began, 4)
    line = []
    for move in decision.line or (decision.move,):
        if state.due:
            line.append(state.notation(move))
            state = state if game.is_contest else state.play(state.due[0], move)
    fields = {key: getattr(decision, key) for key in ("move", "score", "end_in", "depth", "nodes")}
    verdict = f"{decision.score / 100:+.2f}"
    if decision.end_in:
        verdict = f"{'wins' if decision.end_in > 0 else 'loses'} in {abs(decision.end_in)}"
    report(
        as_json,
        fields | {"notation": line[0], "line": decision.line, "seconds": seconds},
        f"{line[0]} ({verdict}; depth {decision.depth}, {decision.nodes:,} nodes in "
        f"{seconds:.2f} s)\n{state.recap(line)}",
    )


def perft(
    game_name: GameName,
    depth: Annotated[int, Argument(min=0, max=20, help="Plies.")],
    position: Position = None,
    as_json: AsJson = False,
) -> None:
    """Count the lines of a given length with the search's move generator."""
    from matchbox.agents.engines import load_engine
    from matchbox.agents.search.driver import Searcher
    from matchbox.games import find_game

    game = find_game(game_name)
    if game.is_contest:
        raise Refusal(f"{game.title} is emulated, so it has no move generator to count with.")
    state = game.start(position)
    with busy(_LOADING):
        searcher = Searcher(load_engine(game.name), 1)
    searcher.set_up(state, 0, Random())
    nodes = sum(progress(searcher.perft(depth), searcher.move_count, "Counting")) if depth else 1
    report(as_json, {"nodes": nodes}, str(nodes))


def duel(
    game_name: GameName,
    a: Annotated[str, Argument(help=_AGENTS)],
    b: Annotated[str, Argument(help="The other agent.")],
    games: Annotated[
        int | None, Option(min=1, max=1_000_000, help=f"{_GAMES}, or with --elo no limit.")
    ] = None,
    elo: Annotated[
        float | None,
        Option(min=1, max=400, help="Stop once a sequential test can tell this gap from none."),
    ] = None,
    model: Annotated[
        Path | None, Option(metavar="FILE", help="A's model or network, in place of its own.")
    ] = None,
    move_time: MoveTime = 0.1,
    nodes: Nodes = None,
    seed: Seed = None,
    as_json: AsJson = False,
) -> None:
    """Play two agents against each other, swapping sides, and give A's results."""
    from dataclasses import asdict
    from itertools import islice

    from matchbox.agents import duel as duels
    from matchbox.competition.promotion import MOST_PAIRS, Finding
    from matchbox.games import find_game
    from matchbox.training.trial import trial

    game, rng, title = find_game(game_name), Random(seed), f"{a} against {b}"
    first = _agent(game, a, move_time, model=model, nodes=nodes)
    second = _agent(game, b, move_time, nodes=nodes)
    if elo is None:
        games = games or _GAMES
        # Given nodes, full strength has no book, and would play one game again and again.
        starts = duels.fresh_starts(game, rng) if nodes else duels.dealt(game, rng)
        tally = duels.Tally.of(
            progress(duels.duel(first, second, starts, games, rng), games, title)
        )
        report(as_json, asdict(tally), f"{title}: {tally}")
        return
    pairs = (games + 1) // 2 if games else MOST_PAIRS
    *_, (tally, finding) = progress(
        islice(trial(game, first, second, elo, rng), pairs), pairs, title
    )
    verdict = {
        Finding.BETTER: f"{a} is stronger",
        Finding.WORSE: f"{b} is stronger",
        Finding.UNCLEAR: f"no gap of {elo:g} Elo was found",
        None: "the test needs more games",
    }[finding]
    report(as_json, asdict(tally) | {"finding": finding}, f"{title}: {tally}; {verdict}")


def evaluate(
    game_name: GameName,
    agent: Annotated[str, Argument(help=_AGENTS)],
    episodes: Annotated[int, Option(min=1, max=1_000_000)] = 100,
    rules: RulesOption = Rules.CONTEST,
    model: Annotated[
        Path | None, Option(metavar="FILE", help="A learner's model, in place of its starter.")
    ] = None,
    move_time: MoveTime = 0.1,
    seed: Seed = None,
    as_json: AsJson = False,
) -> None:
    """Measure an agent's mean score in a solo game."""
    import statistics
    from itertools import islice

    from matchbox.agents.duel import solo_runs
    from matchbox.games import find_game

    game = find_game(game_name)
    if not game.is_contest:
        raise Refusal(f"{game.title} has no score to measure. Use matchbox duel.")
    classic = rules is Rules.CLASSIC
    runs = solo_runs(game, _agent(game, agent, move_time, classic, model), classic, Random(seed))
    scores = [run.score for run in progress(islice(runs, episodes), episodes, agent)]
    mean = statistics.fmean(scores)
    stderr = statistics.stdev(scores) / episodes**0.5 if episodes > 1 else None
    spread = "" if stderr is None else f" ± {stderr:.2f}"
    report(
        as_json,
        {"mean": mean, "stderr": stderr, "episodes": episodes},
        f"{agent} scores {mean:.2f}{spread} over {episodes:,} {rules} runs",
    )


def uci() -> None:
    """Run full-strength chess minimax as a UCI engine."""
    import sys

    from matchbox.cli.uci import UciSession

    UciSession(sys.stdout).run(sys.stdin)


def _start(game_name: str, position: str | None, rng: Random) -> tuple[Game, State]:
    from matchbox.games import find_game

    game = find_game(game_name)
    state = game.start(game.deal(rng) if position is None else position)
    if state.outcome:
        raise Refusal(f"That game is already over, by {state.outcome.reason}.")
    return game, state


def _agent(
    game: Game,
    name: str,
    move_time: float,
    classic: bool = False,
    model: Path | None = None,
    nodes: int | None = None,
) -> Agent:
    from matchbox.agents import create_agent

    with busy(_LOADING):
        return create_agent(game, name, move_time, classic, model and model.expanduser(), nodes)


COMMANDS = {"play": play, "best": best, "perft": perft, "duel": duel, "eval": evaluate, "uci": uci}
