"""The `matchbox` command. Each command imports what it needs when it runs, so `--help` is quick."""

import sys
from typing import Any

import typer

from matchbox.cli import engine, fit, serve, train, upkeep
from matchbox.errors import Refusal


def build_app() -> typer.Typer:
    # Typer's tracebacks can show local variables, and the token is one.
    app = typer.Typer(
        help="Rated chess, checkers and arcade games for Discord.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    commands: dict[str, Any] = {
        **serve.COMMANDS,
        **upkeep.COMMANDS,
        **engine.COMMANDS,
        "train": train.train,
        **fit.COMMANDS,
    }
    for name, command in commands.items():
        app.command(name)(command)
    return app


def main() -> None:
    try:
        build_app()()
    except Refusal as refusal:
        sys.exit(str(refusal))
