"""The tables as they were at any revision, and the counters that number their rows."""

from collections.abc import Iterable, Mapping
from functools import cache

from sqlalchemy import Connection, MetaData, NullPool, Table, create_engine, func, select, text

from matchbox.db.revisions import migrate

VERSION_TABLE = "alembic_version"


@cache
def tables_at(revision: str) -> Mapping[str, Table]:
    """The models describe only the latest, so this runs the migrations in memory."""
    metadata = MetaData()
    with create_engine("sqlite://", poolclass=NullPool).begin() as scratch:
        migrate(scratch, revision)
        metadata.reflect(scratch, only=lambda name, _: name != VERSION_TABLE)
    return dict(metadata.tables)


def read_counters(connection: Connection, tables: Iterable[Table]) -> dict[str, int]:
    """The last id that each table gave out. Its row may be gone, and the id must not come back."""
    if connection.dialect.name == "sqlite":
        kept = _autoincrementing(connection, tables)
        last = text("SELECT seq FROM sqlite_sequence WHERE name = :name")
        return {table.name: connection.scalar(last, {"name": table.name}) or 0 for table in kept}
    last = text("SELECT pg_sequence_last_value(CAST(CAST(:name AS text) AS regclass))")
    return {
        table.name: connection.scalar(last, {"name": sequence}) or 0
        for table, sequence in _sequences(connection, tables).items()
    }


def set_counters(connection: Connection, tables: Iterable[Table], last: Mapping[str, int]) -> None:
    def highest(table: Table) -> int:
        return max(connection.scalar(select(func.max(table.c.id))) or 0, last.get(table.name, 0))

    if connection.dialect.name == "sqlite":
        for table in _autoincrementing(connection, tables):
            row = {"name": table.name, "seq": highest(table)}
            connection.execute(text("DELETE FROM sqlite_sequence WHERE name = :name"), row)
            connection.execute(text("INSERT INTO sqlite_sequence VALUES (:name, :seq)"), row)
        return
    setval = text("SELECT setval(CAST(CAST(:name AS text) AS regclass), :value)")
    for table, sequence in _sequences(connection, tables).items():
        if value := highest(table):
            connection.execute(setval, {"name": sequence, "value": value})


def _autoincrementing(connection: Connection, tables: Iterable[Table]) -> list[Table]:
    query = text("SELECT name FROM sqlite_master WHERE sql LIKE '%AUTOINCREMENT%'")
    names = set(connection.scalars(query))
    return [table for table in tables if table.name in names]


def _sequences(connection: Connection, tables: Iterable[Table]) -> dict[Table, str]:
    return {
        table: sequence
        for table in tables
        if "id" in table.c
        and (sequence := connection.scalar(select(func.pg_get_serial_sequence(table.name, "id"))))
    }
