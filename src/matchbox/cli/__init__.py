"""The `matchbox` command. Each command imports what it needs when it runs, so `--help` is quick."""

import sys

import typer

from matchbox.cli import engine, serve
from matchbox.errors import Refusal


def build_app() -> typer.Typer:
    # Typer's tracebacks can show local variables, and the token is one.
    app = typer.Typer(
        help="Rated chess and checkers for Discord.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    for command in (*serve.COMMANDS, *engine.COMMANDS):
        app.command()(command)
    return app


def main() -> None:
    try:
        build_app()()
    except Refusal as refusal:
        sys.exit(str(refusal))
