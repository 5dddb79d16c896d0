"""The commands that look after an installation."""

import sys
from collections.abc import Coroutine
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

from matchbox.cli.console import busy, report
from matchbox.cli.options import AsJson

BackupFile = Annotated[Path, Argument(metavar="FILE", help="Such as matchbox.backup.")]


def doctor(as_json: AsJson = False) -> None:
    """Check the settings, database, models, device and disk, and say how to fix any fault."""
    import asyncio
    from dataclasses import asdict

    from matchbox.cli.checks import examine
    from matchbox.cli.findings import Level

    with busy("Checking"):
        findings = asyncio.run(examine())
    ok = all(finding.level is not Level.FAULT for finding in findings)
    fields = {"ok": ok, "checks": [asdict(finding) for finding in findings]}
    report(as_json, fields, "\n".join(map(str, findings)))
    raise Exit(0 if ok else 1)


def backup(
    file: BackupFile,
    overwrite: Annotated[
        bool, Option("--overwrite", help="Replace an earlier backup of that name.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Save the whole database to a file. The bot can keep running."""
    from rich.filesize import decimal

    from matchbox.db.backup import back_up
    from matchbox.db.database import Database
    from matchbox.settings import load_settings

    db, file = Database(load_settings().database), file.expanduser()
    rows = _finish("Backing up", back_up(db, file, overwrite=overwrite))
    size = file.stat().st_size
    text = f"Saved {rows:,} rows from {db.address} to {file} ({decimal(size)})."
    report(as_json, {"file": str(file), "rows": rows, "bytes": size}, text)


def restore(file: BackupFile, as_json: AsJson = False) -> None:
    """Load a backup into a new or empty database, SQLite or PostgreSQL."""
    from matchbox.db.database import Database
    from matchbox.db.restore import restore as load
    from matchbox.settings import load_settings

    db = Database(load_settings().database)
    header, rows, altered = _finish("Restoring", load(db, file.expanduser()))
    if altered:
        note = f"PostgreSQL cannot store NUL, so it became U+FFFD in {altered:,} of the texts."
        print(note, file=sys.stderr)
    text = f"Restored {rows:,} rows, as they were at {header.made_at}, into {db.address}."
    report(as_json, {"rows": rows, "made_at": header.made_at, "altered": altered}, text)


def _finish[T](doing: str, work: Coroutine[Any, Any, T]) -> T:
    import asyncio
    import signal

    # As for Ctrl-C, so that a job which a scheduler stops leaves no half-written file.
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with busy(doing):
            return asyncio.run(work)
    finally:
        signal.signal(signal.SIGTERM, before)


COMMANDS = {"doctor": doctor, "backup": backup, "restore": restore}
