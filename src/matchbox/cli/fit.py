"""`matchbox fit` and `matchbox book`, which make what minimax knows about chess and checkers."""

from itertools import islice
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Annotated

from typer import Option

from matchbox.cli.console import progress, report
from matchbox.cli.options import AsJson, GameName, Seed, writable
from matchbox.errors import Refusal

if TYPE_CHECKING:
    from matchbox.games.base import Game

Out = Annotated[Path, Option(metavar="FILE", help="Where to write it.")]


def fit(
    game_name: GameName,
    out: Out,
    generations: Annotated[int, Option(min=1, max=10_000)] = 10,
    positions: Annotated[
        int, Option(min=100, max=10_000_000, help="How many to play in each generation.")
    ] = 1_000_000,
    scratch: Annotated[
        bool, Option("--scratch", help="Begin from material alone, not from the shipped network.")
    ] = False,
    seed: Seed = None,
    as_json: AsJson = False,
) -> None:
    """Fit minimax's evaluation to games against itself."""
    from matchbox.agents.knowledge import shipped_network
    from matchbox.training.fitting.generations import improve

    game, out = _game(game_name), writable(out)
    parent = None if scratch else shipped_network(game.name)
    rounds = islice(improve(game.name, parent, out, positions, Random(seed)), generations)
    *_, last = progress(rounds, generations, "Playing and fitting")
    report(
        as_json,
        {"model": str(out), **last._asdict()},
        f"Fitted to {last.samples:,} positions with an error of {last.error:.5f}, in {out}",
    )


def book(
    game_name: GameName,
    out: Out,
    positions: Annotated[int, Option(min=1, max=1_000_000)] = 300,
    nodes: Annotated[int, Option(min=1, max=10**12, help="For each move weighed.")] = 200_000,
    seed: Seed = None,
    as_json: AsJson = False,
) -> None:
    """Grow an opening book from minimax's own searches."""
    from matchbox.agents.engines import load_engine
    from matchbox.agents.knowledge import write_book
    from matchbox.agents.minimax import FullStrength
    from matchbox.training.fitting.openings import grow_book

    game, out = _game(game_name), writable(out)
    growing = grow_book(game, FullStrength(load_engine(game.name), 0, nodes), Random(seed))
    *_, grown = progress(islice(growing, positions), positions, "Searching")
    write_book(grown, out)
    report(
        as_json, {"book": str(out), "positions": len(grown)}, f"{len(grown):,} positions in {out}"
    )


def _game(name: str) -> Game:
    from matchbox.agents.knowledge import shipped_network
    from matchbox.games import find_game

    game = find_game(name)
    if not shipped_network(game.name).exists():
        raise Refusal(f"Minimax has no network or book for {game.title}. Choose chess or checkers.")
    return game


COMMANDS = {"fit": fit, "book": book}
