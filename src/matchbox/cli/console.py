"""Terminal output. Stdout holds only a command's result; progress goes to stderr."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager

from rich.console import Console


def busy(doing: str) -> AbstractContextManager[object]:
    return Console(stderr=True).status(doing)


def progress[T](steps: Iterable[T], total: int, doing: str) -> Iterator[T]:
    from rich.progress import track

    console = Console(stderr=True)
    quiet = not console.is_terminal
    yield from track(steps, doing, total, console=console, transient=True, disable=quiet)


def report(as_json: bool, fields: Mapping[str, object], text: str) -> None:
    print(json.dumps(fields) if as_json else text)


def log_to_stderr(secrets: Iterable[str] = ()) -> None:
    """Libraries' messages and tracebacks are not ours to word, so `secrets` are blanked out."""
    import logging

    class Redacting(logging.Formatter):
        def format(self, record: logging.LogRecord) -> str:
            text = super().format(record)
            for secret in secrets:
                text = text.replace(secret, "***")
            return text

    handler = logging.StreamHandler()
    handler.setFormatter(Redacting("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    logging.basicConfig(handlers=[handler])
    logging.getLogger("matchbox").setLevel(logging.INFO)
