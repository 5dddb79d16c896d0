"""An aiosqlite connection that goes to its thread only for what takes time.

aiosqlite makes four trips to the thread for each query. Nearly all of ours take some 50 µs, and
under load the trips cost more than everything else together.
"""

import contextlib
import sqlite3
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import aiosqlite

BEGIN_WRITING = "BEGIN IMMEDIATE"
_QUICK_KINDS = ("SELECT", "INSERT", "UPDATE", "DELETE")
"""These never wait: a reader does not in WAL mode, and a writer already holds the lock."""
_QUICK_CALLS = ("cursor", "close", "rollback")
_SLOW_SECONDS = 0.005
_CHUNK = 64
_slow_statements: set[str] = set()


class PromptConnection(aiosqlite.Connection):
    def __init__(self, database: str, **options: Any) -> None:
        options["check_same_thread"] = False
        super().__init__(partial(sqlite3.connect, database, **options), _CHUNK)
        self._thread.daemon = True
        self._statement = ""
        self._thread_is_busy = False

    async def _execute(self, fn: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        if fn.__name__.startswith("execute"):
            self._statement = args[0]
        if args[:1] == (BEGIN_WRITING,) and not self._thread_is_busy and self._begins_at_once():
            return None
        if self._thread_is_busy or not self._is_quick(fn):
            # If this is cancelled the flag stays, so that nothing can overtake the thread.
            self._thread_is_busy = True
            result = await super()._execute(fn, *args, **kwargs)  # type: ignore[no-untyped-call]
            self._thread_is_busy = False
            return result
        began = time.thread_time()
        result = fn(*args, **kwargs)
        if time.thread_time() - began > _SLOW_SECONDS:
            _slow_statements.add(self._statement)
        return result

    def _begins_at_once(self) -> bool:
        """It can, unless another process is writing. Waiting for that is the thread's job."""
        connection = self._conn
        (patience,) = connection.execute("PRAGMA busy_timeout").fetchone()
        connection.execute("PRAGMA busy_timeout = 0")
        with contextlib.suppress(sqlite3.OperationalError):
            connection.execute(BEGIN_WRITING)
        connection.execute(f"PRAGMA busy_timeout = {patience}")
        return connection.in_transaction

    def _is_quick(self, fn: Callable[..., Any]) -> bool:
        """A statement that has once been slow is never again run on the event loop."""
        if fn.__name__.startswith(("execute", "fetch")):
            statement = self._statement
            return statement.startswith(_QUICK_KINDS) and statement not in _slow_statements
        return fn.__name__ in _QUICK_CALLS and fn != self._conn.close
