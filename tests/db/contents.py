"""Reading all that a database holds, by another way than a backup does."""

import contextlib
from collections import Counter
from pathlib import Path

from sqlalchemy import JSON, MetaData, Text, cast, select, text

from matchbox.db.database import Database
from matchbox.db.revisions import migrate

RELEASES = Path(__file__).parent / "releases"
SAMPLE = max(RELEASES.glob("*.backup"))


@contextlib.asynccontextmanager
async def connected(url):
    db = Database(url)
    try:
        yield db
    finally:
        await db.close()


async def contents(db):
    """By table, its rows in no order. A row is text, so that 1 differs from 1.0 and True."""

    def read(connection):
        metadata, found = MetaData(), {}
        metadata.reflect(connection)
        for name, table in metadata.tables.items():
            columns = sorted(table.c, key=lambda column: column.name)
            query = select(*(cast(c, Text) if isinstance(c.type, JSON) else c for c in columns))
            found[name] = Counter(repr(tuple(row)) for row in connection.execute(query))
        return found

    async with db.bare() as connection:
        return await connection.run_sync(read)


async def execute(db, *statements, revision=None, **values):
    """With `revision`, on that schema. Returns the last statement's first value."""
    async with db.engine.begin() as connection:
        if revision:
            await connection.run_sync(migrate, revision)
        for statement in statements:
            result = await connection.execute(text(statement), values)
        return result.scalar() if statements and result.returns_rows else None
