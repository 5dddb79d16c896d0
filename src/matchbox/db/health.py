"""What `matchbox doctor` asks of a database. Nothing here writes."""

import hashlib

from sqlalchemy import Connection, inspect, text
from sqlalchemy.ext.asyncio import AsyncSession

from matchbox.db import champions
from matchbox.db.database import Database
from matchbox.db.schema import tables_at
from matchbox.db.training_models import ModelVersion

_MAY_CREATE = text("""
    SELECT has_schema_privilege(current_schema(), 'CREATE')
        AND has_database_privilege(current_database(), 'CREATE')
""")


async def corruption(db: Database) -> str | None:
    """The first thing that SQLite finds wrong with its file."""
    async with db.bare() as connection:
        verdict: str | None = await connection.scalar(text("PRAGMA quick_check(1)"))
    return None if verdict == "ok" else str(verdict).splitlines()[-1]


async def may_create(db: Database) -> bool:
    """On PostgreSQL, migrations make tables and DBOS makes a schema."""
    async with db.bare() as connection:
        return bool(await connection.scalar(_MAY_CREATE))


async def missing_parts(db: Database, revision: str) -> list[str]:
    """The tables and columns that its revision should have, and it has not."""
    async with db.bare() as connection:
        return await connection.run_sync(_missing_parts, revision)


async def champions_soundness(db: Database) -> list[tuple[ModelVersion, bool]]:
    """Each version that plays, and whether its stored bytes still match their hash."""
    found = []
    async with db.bare() as connection, AsyncSession(connection) as tx:
        for line in await champions.lineages(tx):
            version = await champions.version(tx, line.game, line.learner, line.champion)
            data = await champions.blob(tx, version.blob) or b""
            found.append((version, hashlib.sha256(data).hexdigest() == version.digest))
    return found


def _missing_parts(connection: Connection, revision: str) -> list[str]:
    inspector, missing = inspect(connection), []
    for name, table in tables_at(revision).items():
        if inspector.has_table(name):
            present = {column["name"] for column in inspector.get_columns(name)}
            missing += [str(column) for column in table.c if column.name not in present]
        else:
            missing.append(name)
    return missing
