"""Copying a database to a file as it was at one moment, while the bot goes on writing."""

from collections.abc import Iterator
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from sqlalchemy import JSON, Connection, Table, Text, cast, select

from matchbox.db import archive
from matchbox.db.archive import Batch, Header, Writer
from matchbox.db.database import Database
from matchbox.db.revisions import revision_of
from matchbox.db.schema import read_counters, tables_at
from matchbox.errors import Refusal

_BATCH_ROWS = 1000
_BULKY_TABLES = {"blobs"}
"""Each row of these may be many megabytes, so it travels alone."""


async def back_up(db: Database, path: Path, *, overwrite: bool = False) -> int:
    """Returns the number of rows. An older schema is saved as it is."""
    with db.refusing():
        if await db.revision() is None:
            raise Refusal(
                f"No bot has run on {db.address}, so there is nothing to back up. "
                "Run this with the bot's own settings."
            )
    with archive.writing(path, overwrite=overwrite) as writer, db.refusing("read"):
        async with db.bare() as connection:
            return await connection.run_sync(_dump, writer)


def _dump(connection: Connection, writer: Writer) -> int:
    _begin_snapshot(connection)
    revision = revision_of(connection) or ""
    tables = tables_at(revision).values()
    writer.begin(
        Header(
            release=version("matchbox"),
            revision=revision,
            made_at=datetime.now(UTC).isoformat(timespec="seconds"),
            columns={table.name: table.c.keys() for table in tables},
            counters=read_counters(connection, tables),
        )
    )
    count = 0
    for table in tables:
        for batch in _batches(connection, table):
            writer.add(batch)
            count += len(batch.rows)
    return count


def _begin_snapshot(connection: Connection) -> None:
    """Neither kind holds up a writer."""
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN")
    else:
        connection.execution_options(isolation_level="REPEATABLE READ", postgresql_readonly=True)


def _batches(connection: Connection, table: Table) -> Iterator[Batch]:
    # As text, JSON needs no parsing, and its own null stays apart from SQL's.
    query = select(*(cast(c, Text) if isinstance(c.type, JSON) else c for c in table.c))
    size = 1 if table.name in _BULKY_TABLES else _BATCH_ROWS
    with connection.execute(query.execution_options(yield_per=size)) as result:
        for rows in result.partitions():
            yield Batch(table.name, list(map(tuple, rows)))
