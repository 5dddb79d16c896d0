"""The arguments that several commands take."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from matchbox.errors import Refusal


class Rules(StrEnum):
    CONTEST = "contest"
    CLASSIC = "classic"


GameName = Annotated[
    str, Argument(metavar="GAME", help="Such as chess, checkers, surround or breakout.")
]
RulesOption = Annotated[Rules, Option(case_sensitive=False, help="Of a solo game.")]
Seed = Annotated[int | None, Option(help="Makes the agents' choices repeatable.")]
AsJson = Annotated[bool, Option("--json", help="Print one JSON object.")]


def writable(out: Path) -> Path:
    """Checked now, rather than after the work is done."""
    import tempfile

    out = out.expanduser()
    if out.is_dir():
        raise Refusal("--out must name the model's file, such as model.safetensors.")
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=out.parent).close()
    except OSError as error:
        raise Refusal(f"Cannot write in {out.parent}: {error.strerror}.") from None
    return out
