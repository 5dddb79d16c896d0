"""The arguments that several commands take."""

from enum import StrEnum
from typing import Annotated

from typer import Argument, Option


class Rules(StrEnum):
    CONTEST = "contest"
    CLASSIC = "classic"


GameName = Annotated[
    str, Argument(metavar="GAME", help="Such as chess, checkers, surround or breakout.")
]
RulesOption = Annotated[Rules, Option(case_sensitive=False, help="Of a solo game.")]
AsJson = Annotated[bool, Option("--json", help="Print one JSON object.")]
