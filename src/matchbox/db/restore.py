"""Loading a backup into an empty database, in one transaction."""

import contextlib
from base64 import b64decode
from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import Connection, LargeBinary, Table, Text, func, inspect, select, text
from sqlalchemy import table as table_named

from matchbox.db import archive
from matchbox.db.archive import Damaged, Header
from matchbox.db.database import INSTALLATION, Database
from matchbox.db.revisions import migrate, revision_of
from matchbox.db.schema import VERSION_TABLE, set_counters, tables_at
from matchbox.errors import Refusal

_SQLITE_CACHE_KIB = 64 * 1024
_FOREIGN_KEYS = text("""
    SELECT CAST(CAST(conrelid AS regclass) AS text), quote_ident(conname), pg_get_constraintdef(oid)
    FROM pg_constraint
    WHERE contype = 'f' AND connamespace = to_regnamespace(quote_ident(current_schema()))
""")


class Restored(NamedTuple):
    header: Header
    rows: int
    altered: int
    """Texts that held a NUL. PostgreSQL cannot store one, so there it becomes U+FFFD."""


async def restore(db: Database, path: Path) -> Restored:
    """The rows go into the schema that they came from, which is then migrated."""
    header = archive.verify(path)
    with db.refusing("restore into"):
        await db.revision()  # It refuses a newer release's database, however empty.
        if db.file:
            db.file.parent.mkdir(parents=True, exist_ok=True)
        async with db.bare() as connection:
            async with connection.begin():
                await connection.run_sync(_claim, db.address)
                restored = await connection.run_sync(_load, path, header)
            if db.file:
                # Only now, since a write-ahead log would have held a second copy of every row.
                await connection.exec_driver_sql("PRAGMA journal_mode=WAL")
    return restored


def _claim(connection: Connection, address: str) -> None:
    """Keep a starting bot out, and clear away the empty tables that an earlier start left."""
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql(f"PRAGMA cache_size=-{_SQLITE_CACHE_KIB}")
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    else:
        connection.execute(select(func.pg_advisory_xact_lock(INSTALLATION)))
    for name in inspect(connection).get_table_names():
        any_row = select(1).select_from(table_named(name)).limit(1)
        if name != VERSION_TABLE and connection.scalar(any_row):
            raise Refusal(
                f"The database at {address} already holds data, and was left as it is. "
                "Give MATCHBOX_DATABASE_URL a new or empty one."
            )
    if revision := revision_of(connection):
        cascade = "" if connection.dialect.name == "sqlite" else "CASCADE"
        for name in (*tables_at(revision), VERSION_TABLE):
            connection.exec_driver_sql(f'DROP TABLE IF EXISTS "{name}" {cascade}')


def _load(connection: Connection, path: Path, header: Header) -> Restored:
    tables, tally = tables_at(header.revision), Counter[str]()
    migrate(connection, header.revision)
    try:
        if _as_sets(header.columns) != _as_sets({n: t.c.keys() for n, t in tables.items()}):
            raise Damaged(path, f"its tables are not those of schema {header.revision}")
        with _references_checked_last(connection, path):
            for name, rows in archive.batches(path):
                table, columns = tables[name], header.columns[name]
                _decode_bytes(rows, _places(table, columns, LargeBinary))
                if connection.dialect.name != "sqlite":
                    tally["altered"] += _replace_nuls(rows, _places(table, columns, Text))
                _insert(connection, name, columns, rows)
                tally["rows"] += len(rows)
        set_counters(connection, tables.values(), header.counters)
    except OverflowError:
        raise Refusal(f"{path} holds a number that is too large for this database.") from None
    except AttributeError, LookupError, TypeError, ValueError:
        raise Damaged(path, "its rows do not fit its tables") from None
    migrate(connection)
    return Restored(header, tally["rows"], tally["altered"])


@contextlib.contextmanager
def _references_checked_last(connection: Connection, path: Path) -> Iterator[None]:
    """A match refers to its rematch, which comes later. Checking in bulk is also far quicker."""
    if connection.dialect.name == "sqlite":
        yield  # A bare connection enforces none.
        if broken := connection.exec_driver_sql("PRAGMA foreign_key_check").first():
            raise Damaged(path, f"a row of {broken.table} refers to a missing row")
        return
    keys = connection.execute(_FOREIGN_KEYS).all()
    for table, name, _ in keys:
        connection.exec_driver_sql(f"ALTER TABLE {table} DROP CONSTRAINT {name}")
    yield
    for table, name, definition in keys:
        connection.exec_driver_sql(f"ALTER TABLE {table} ADD CONSTRAINT {name} {definition}")


def _insert(connection: Connection, table: str, columns: list[str], rows: list[Any]) -> None:
    """Straight to the driver, since the values are already as they are stored."""
    if connection.dialect.name == "sqlite":
        names, marks = ", ".join(f'"{name}"' for name in columns), ", ".join("?" * len(columns))
        statement = f'INSERT INTO "{table}" ({names}) VALUES ({marks})'
        connection.exec_driver_sql(statement, list(map(tuple, rows)))
    else:
        adapter: Any = connection.connection.dbapi_connection
        adapter.run_async(lambda pg: pg.copy_records_to_table(table, records=rows, columns=columns))


def _places(table: Table, columns: list[str], kind: type) -> list[int]:
    return [place for place, name in enumerate(columns) if isinstance(table.c[name].type, kind)]


def _decode_bytes(rows: list[Any], places: list[int]) -> None:
    for place in places:
        for row in rows:
            if row[place] is not None:
                row[place] = b64decode(row[place], validate=True)


def _replace_nuls(rows: list[Any], places: list[int]) -> int:
    found = [(row, place) for place in places for row in rows if "\0" in (row[place] or "")]
    for row, place in found:
        row[place] = row[place].replace("\0", "\N{REPLACEMENT CHARACTER}")
    return len(found)


def _as_sets(columns: dict[str, list[str]]) -> dict[str, Collection[str]]:
    return {table: set(names) for table, names in columns.items()}
