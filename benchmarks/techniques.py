"""The sequential test of the search against itself with some of its `Style` changed.

python -m benchmarks.techniques chess reduction=0 --nodes 5000
"""

import argparse
from dataclasses import replace
from itertools import islice
from random import Random

from matchbox.agents.engines import ENGINES, load_engine
from matchbox.agents.minimax import FullStrength
from matchbox.games import GAMES
from matchbox.training.trial import trial


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=ENGINES)
    parser.add_argument("changes", nargs="+", metavar="FIELD=NUMBER")
    parser.add_argument("--nodes", type=int, default=5000)
    parser.add_argument("--elo", type=float, default=30)
    parser.add_argument("--pairs", type=int, help="stop here, even if it is undecided")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    changes = {field: int(number) for field, number in (each.split("=") for each in args.changes)}
    shipped = load_engine(args.game)
    changed = replace(shipped, style=shipped.style._replace(**changes))
    agents = (FullStrength(engine, 0, args.nodes) for engine in (changed, shipped))
    *_, last = islice(trial(GAMES[args.game], *agents, args.elo, Random(args.seed)), args.pairs)
    print(f"Changed against shipped: {last.tally}, {last.finding or 'undecided'}")


if __name__ == "__main__":
    main()
