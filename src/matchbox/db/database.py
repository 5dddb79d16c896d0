"""Opening the database, and its transactions."""

import asyncio
import contextlib
import logging
import zlib
from collections.abc import AsyncIterator, Iterator
from pathlib import Path
from typing import Any

import asyncpg
from alembic.util import CommandError
from sqlalchemy import NullPool, event, func, inspect, select, text
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import (
    AsyncConnection,
    AsyncSession,
    async_sessionmaker,
    create_async_engine,
)

from matchbox.db import urls
from matchbox.db.files import private_draft
from matchbox.db.prompt_sqlite import BEGIN_WRITING, PromptConnection
from matchbox.db.revisions import is_known, migrate, revision_of, schema_revision
from matchbox.errors import Refusal

log = logging.getLogger(__name__)

type Tx = AsyncSession

INSTALLATION = 0
"""The scope of a write that belongs to no one server."""
TRAINING = -1
"""The scope of models and jobs. Distant workers write in it, so no game may wait for it."""
_STALLED_WORKER = "SET LOCAL idle_in_transaction_session_timeout = '60s'"

_PRAGMAS = (
    "journal_mode=WAL",
    "synchronous=FULL",
    "foreign_keys=ON",
    "secure_delete=ON",
    "cache_size=-512",  # KiB. Each connection has its own, and another's write empties it.
)
_CONNECT_SECONDS, _CONNECTIONS = 10, 15
_PROMPT: dict[str, Any] = {"async_creator_fn": PromptConnection}
_HOLD_SECONDS = 3
_BACKLOG = 2
"""With more writers than this, a read takes its place in their queue."""
_NOT_SET_UP = "No bot has run on this database. Give MATCHBOX_DATABASE_URL the bot's own address."


class TooNew(Refusal):
    """A later release has migrated the database."""


class Database:
    def __init__(self, url: str) -> None:
        self._url = urls.parse(url)
        self._sqlite = self._url.get_backend_name() == "sqlite"
        self.file = Path(self._url.database or "") if self._sqlite else None
        self.address = urls.for_showing(self._url)
        """Without the password."""
        self.engine = create_async_engine(
            self._url,
            connect_args={"timeout": _CONNECT_SECONDS} | (_PROMPT if self._sqlite else {}),
            pool_pre_ping=not self._sqlite,
            # Overflow would be opened and closed again and again, just when the bot is busiest.
            pool_size=_CONNECTIONS,
            max_overflow=0,
            pool_use_lifo=True,
            hide_parameters=True,
        )
        if self._sqlite:
            event.listen(self.engine.sync_engine, "connect", _configure_sqlite)
        self._sessions = async_sessionmaker(self.engine, expire_on_commit=False)
        # SQLite has one writer. Queuing here is fair and prompt, where its own retrying is neither.
        self._writer = asyncio.Lock() if self._sqlite else contextlib.nullcontext()
        self._writers: set[object] = set()
        self._held, self._under_way = False, 0
        self._idle = asyncio.Event()
        self._idle.set()

    async def open(self) -> None:
        """Bring the schema up to date. Raises `TooNew` before anything is written."""
        with self.refusing():
            if await self.revision() == schema_revision():
                return
            if self.file:
                self.file.parent.mkdir(parents=True, exist_ok=True)
            async with self.migrating() as connection:
                # Asked again under the lock, since another process may have just migrated it.
                found = await connection.run_sync(revision_of)
                if self.file and found not in (None, schema_revision()):
                    await self._copy_to(Path(f"{self.file}.schema-{found}.bak"))
                await connection.run_sync(migrate)

    @contextlib.asynccontextmanager
    async def migrating(self) -> AsyncIterator[AsyncConnection]:
        """A transaction in which the schema can change.

        SQLite alters a table by dropping it, and with foreign keys on that would delete every row
        that refers to it. So they are off, and are checked before the commit.
        """
        if not self._sqlite:
            async with self.write(INSTALLATION) as tx:
                yield await tx.connection()
            return
        async with self._queued(), self.bare() as connection:
            await connection.execute(text(BEGIN_WRITING))
            yield connection
            if broken := (await connection.execute(text("PRAGMA foreign_key_check"))).first():
                raise Refusal(f"A row of {broken[0]} refers to nothing, so nothing was changed.")
            await connection.commit()

    async def revision(self) -> str | None:
        """None if no bot has set it up. Raises `TooNew`."""
        if self.file and not self.file.exists():
            return None
        async with self.bare() as connection:
            found = await connection.run_sync(revision_of)
        if found and not is_known(found):
            raise self._too_new()
        return found

    async def _copy_to(self, path: Path) -> None:
        with self.refusing("back up, and so will not migrate,"), private_draft(path) as draft:
            async with self.bare() as connection:
                await connection.execute(text("VACUUM INTO :path"), {"path": str(draft)})
        log.info("The database as it was before this migration is in %s", path)

    @contextlib.asynccontextmanager
    async def bare(self) -> AsyncIterator[AsyncConnection]:
        """A connection of its own, without the pragmas, since setting those writes to the file."""
        engine = create_async_engine(
            self._url,
            connect_args={"timeout": _CONNECT_SECONDS},
            poolclass=NullPool,
            hide_parameters=True,
        )
        async with engine.connect() as connection:
            yield connection

    async def reach(self) -> None:
        """For a worker, which must leave the schema to the bot."""
        with self.refusing():
            if self.file and not self.file.exists():
                raise Refusal(_NOT_SET_UP)
            async with self.engine.connect() as connection:
                if not await connection.run_sync(lambda sync: inspect(sync).has_table("workers")):
                    raise Refusal(_NOT_SET_UP)

    @property
    def queue_url(self) -> str:
        return urls.for_queue(self._url)

    @contextlib.contextmanager
    def refusing(self, doing: str = "open") -> Iterator[None]:
        """Raises `Refusal` with one line that holds no password."""
        try:
            yield
        except CommandError:
            raise self._too_new() from None
        except (OSError, DBAPIError, asyncpg.PostgresError, asyncpg.InterfaceError) as error:
            cause = str(getattr(error, "orig", error)).partition("\n")[0] or "it did not answer"
            raise Refusal(f"Cannot {doing} the database at {self.address}: {cause}") from None

    def _too_new(self) -> TooNew:
        return TooNew(f"A newer Matchbox wrote the database at {self.address}. Upgrade.")

    async def close(self) -> None:
        await self.engine.dispose()

    async def hold(self) -> None:
        """Let the transactions under way end, and begin no more, so that any task may be cancelled.

        One that is cancelled while it hands its connection back breaks that connection.
        """
        self._held = True
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_HOLD_SECONDS):
                await self._idle.wait()

    @contextlib.asynccontextmanager
    async def read(self) -> AsyncIterator[Tx]:
        if (
            self._sqlite
            and len(self._writers) > _BACKLOG
            and asyncio.current_task() not in self._writers
        ):
            # A write needs several turns of the event loop, and a flood of reads makes each long.
            async with self._writer:
                pass
        async with self._admitted(), self._sessions() as tx:
            yield tx

    @contextlib.asynccontextmanager
    async def write(self, server_id: int, durable: bool = True) -> AsyncIterator[Tx]:
        """A transaction that commits unless it raises.

        One server's writes never overlap, even across processes, so whatever is read inside still
        holds at the commit. Await no search and no call to Discord in it. Unless it is `durable`,
        a power cut may undo it, though a crash cannot, and SQLite does not wait for the disk.
        """
        # The session closes after the queue has moved on, since closing takes turns of the loop.
        async with self._admitted(), self._sessions() as tx, self._queued():
            try:
                await self._begin(tx, server_id, durable)
                yield tx
                await tx.commit()
            except Exception:
                await tx.rollback()
                raise

    async def _begin(self, tx: Tx, server_id: int, durable: bool) -> None:
        connection = await tx.connection()
        if self._sqlite:
            if connection.info.get("durable", True) != durable:
                await connection.exec_driver_sql(
                    f"PRAGMA synchronous={'FULL' if durable else 'NORMAL'}"
                )
                connection.info["durable"] = durable
            await connection.exec_driver_sql(BEGIN_WRITING)
        else:
            if server_id <= TRAINING:
                await connection.execute(text(_STALLED_WORKER))
            await connection.execute(select(func.pg_advisory_xact_lock(server_id)))

    def write_own(self, owner: str) -> contextlib.AbstractAsyncContextManager[Tx]:
        """For a row that only one worker writes, so that no other's slow upload holds it up."""
        return self.write(TRAINING - 1 - zlib.crc32(owner.encode()))

    @contextlib.asynccontextmanager
    async def _queued(self) -> AsyncIterator[None]:
        self._writers.add(task := asyncio.current_task())
        try:
            async with self._writer:
                yield
        finally:
            self._writers.discard(task)

    @contextlib.asynccontextmanager
    async def _admitted(self) -> AsyncIterator[None]:
        if self._held:
            await asyncio.Event().wait()  # Until it is cancelled.
        self._under_way += 1
        self._idle.clear()
        try:
            yield
        finally:
            self._under_way -= 1
            if not self._under_way:
                self._idle.set()


def _configure_sqlite(connection: Any, _: object) -> None:
    cursor = connection.cursor()
    for pragma in _PRAGMAS:
        cursor.execute(f"PRAGMA {pragma}")
    cursor.close()
