"""Surround, a light-cycle duel in which both players choose at once."""

from matchbox.games.base import Game, Style
from matchbox.games.dice import deal_seed
from matchbox.games.records import json_record
from matchbox.games.surround.state import SurroundState

SURROUND = Game(
    name="surround",
    title="Surround",
    seats=("blue", "orange"),
    marks=("🔵", "🟠"),
    rules_version=1,
    start=SurroundState.start,
    restore=SurroundState.restore,
    export=json_record,
    export_suffix="jsonl",
    move_examples="left",
    guide="You both pick a way in secret, then both move and leave a wall behind. Whoever runs "
    "out of room first loses. Moving into the same cell is a draw.",
    style=Style.SIMULTANEOUS,
    deal=deal_seed,
)
