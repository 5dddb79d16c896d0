"""The commands that use the agents without Discord."""

import time
from random import Random
from typing import TYPE_CHECKING, Annotated

from typer import Argument, BadParameter, Option

from matchbox.cli.console import busy, progress, report
from matchbox.errors import Refusal

if TYPE_CHECKING:
    from matchbox.agents.base import Agent
    from matchbox.games.base import Game, State

MAX_MOVE_TIME = 3600
_LOADING = "Loading the engine (the first time, it compiles for a minute at most)"
_AGENTS = "minimax:1 to minimax:8, minimax (full strength), random or material:N."


def _seconds(value: float) -> float:
    if not 0 < value <= MAX_MOVE_TIME:
        raise BadParameter(f"give seconds, above 0 and up to {MAX_MOVE_TIME}")
    return value


GameName = Annotated[str, Argument(metavar="GAME", help="chess or checkers.")]
Position = Annotated[str | None, Option(metavar="FEN", help="Start from this position.")]
MoveTime = Annotated[float, Option(callback=_seconds, help="Seconds a move at full strength.")]
Seed = Annotated[int | None, Option(help="Makes the agents' choices repeatable.")]
AsJson = Annotated[bool, Option("--json", help="Print one JSON object.")]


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

    game, state = _start(game_name, position)
    rng = Random(seed)
    seat = game.find_seat(side, rng) if side else state.due[0]
    play_in_terminal(game, state, seat, _agent(game, opponent, move_time), rng)


def best(
    game_name: GameName,
    fen: Annotated[str, Argument(help="The position, in quotes.")],
    agent: Annotated[str, Option(help=_AGENTS)] = "minimax",
    move_time: MoveTime = 0.1,
    seed: Seed = None,
    as_json: AsJson = False,
) -> None:
    """Ask an agent for one move."""
    game, state = _start(game_name, fen)
    chooser = _agent(game, agent, move_time)
    began = time.perf_counter()
    with busy("Thinking"):
        decision = chooser.choose(state, state.due[0], Random(seed))
    seconds = round(time.perf_counter() - began, 4)
    line = []
    for move in decision.line or (decision.move,):
        if state.due:
            line.append(state.notation(move))
            state = state.play(state.due[0], move)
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
    games: Annotated[int, Option(min=1, max=1_000_000)] = 100,
    move_time: MoveTime = 0.1,
    seed: Seed = None,
    as_json: AsJson = False,
) -> None:
    """Play two agents against each other, swapping sides, and give A's results."""
    from dataclasses import asdict

    from matchbox.agents import duel as duels

    game, start = _start(game_name, None)
    first, second = (_agent(game, name, move_time) for name in (a, b))
    points = duels.duel(first, second, [start], games, Random(seed))
    tally = duels.Tally.of(progress(points, games, f"{a} against {b}"))
    report(as_json, asdict(tally), f"{a} against {b}: {tally}")


def uci() -> None:
    """Run full-strength chess minimax as a UCI engine."""
    import sys

    from matchbox.cli.uci import UciSession

    UciSession(sys.stdout).run(sys.stdin)


def _start(game_name: str, position: str | None) -> "tuple[Game, State]":
    from matchbox.games import find_game

    game = find_game(game_name)
    state = game.start(position)
    if state.outcome:
        raise Refusal(f"That game is already over, by {state.outcome.reason}.")
    return game, state


def _agent(game: "Game", name: str, move_time: float) -> "Agent":
    from matchbox.agents import create_agent

    with busy(_LOADING):
        return create_agent(game, name, move_time)


COMMANDS = (play, best, perft, duel, uci)
