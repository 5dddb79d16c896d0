"""Keeping a second copy of the bot off the same shards, where it would answer everything twice."""

import contextlib
from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import func, select, text
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import AsyncConnection

from matchbox.db.database import Database
from matchbox.errors import Refusal

_FIRST_KEY = 0x4D42_0000
"""A lease has two keys: this plus the shard count, and the shard."""
_KEYS_IN_USE = text(
    "SELECT DISTINCT classid::bigint FROM pg_locks WHERE locktype = 'advisory' AND objsubid = 2"
    " AND database = (SELECT oid FROM pg_database WHERE datname = current_database())"
    f" AND classid::bigint >> 16 = {_FIRST_KEY >> 16}"
)
_DEAD_HOST = text("SET idle_session_timeout = '60s'")
"""A machine that loses power closes no connection."""


class Taken(Refusal):
    def __init__(self) -> None:
        super().__init__(
            "Another Matchbox is already running on this database. Stop that one, or on "
            "PostgreSQL give each its own MATCHBOX_SHARDS and the same MATCHBOX_SHARD_COUNT."
        )


class Lease:
    """The operating system or PostgreSQL holds it, so it is freed the moment its process dies."""

    def __init__(self, db: Database, shards: Sequence[int], shard_count: int) -> None:
        self._db, self._shards, self._key = db, shards, _FIRST_KEY + shard_count
        self._file: FileLock | None = None
        self._connection: AsyncConnection | None = None

    async def keep(self) -> None:
        """Take it, or take it again after the database has restarted. Raises `Taken`.

        On SQLite it is on the whole file: several processes need PostgreSQL.
        """
        with self._db.refusing():
            if self._db.file:
                self._keep_file(self._db.file)
            else:
                await self._keep_connection()

    async def release(self) -> None:
        if self._file:
            self._file.release()
        if connection := self._connection:
            self._connection = None
            await connection.invalidate()  # Back in the pool, it would keep its locks.
            await connection.close()

    def _keep_file(self, database: Path) -> None:
        if self._file is None:
            path = database.resolve()
            path.parent.mkdir(parents=True, exist_ok=True)
            lock = FileLock(f"{path}.lock", blocking=False)
            try:
                lock.acquire()
            except Timeout:
                raise Taken from None
            self._file = lock

    async def _keep_connection(self) -> None:
        if self._connection:
            with contextlib.suppress(DBAPIError, OSError):
                await self._connection.execute(select(1))
                return
            await self.release()
        self._connection = await self._db.engine.connect()
        await self._connection.execution_options(isolation_level="AUTOCOMMIT")
        await self._connection.execute(_DEAD_HOST)
        locks = (func.pg_try_advisory_lock(self._key, shard) for shard in self._shards)
        held = [await self._connection.scalar(select(lock)) for lock in locks]
        if not all(held) or list(await self._connection.scalars(_KEYS_IN_USE)) != [self._key]:
            await self.release()
            raise Taken
