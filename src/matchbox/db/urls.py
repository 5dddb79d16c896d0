"""A database's URL: as the operator gave it, and as each driver needs it."""

from inspect import signature

import asyncpg
from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from matchbox.errors import Refusal

_DRIVERS = {"sqlite": "sqlite+aiosqlite", "postgresql": "postgresql+asyncpg"}


def parse(url: str) -> URL:
    try:
        parsed = make_url(url.replace("postgres://", "postgresql://", 1))
        driver = _DRIVERS[parsed.get_backend_name()]
    except ArgumentError, ValueError, KeyError:
        raise Refusal(
            "MATCHBOX_DATABASE_URL must look like postgresql://user:password@host/name "
            "or sqlite:///path/to/file.db"
        ) from None
    if driver == _DRIVERS["postgresql"]:
        return _for_asyncpg(parsed.set(driver))
    if parsed.database in (None, "", ":memory:"):
        raise Refusal("MATCHBOX_DATABASE_URL must name a file, or games would be lost.")
    return parsed.set(driver)


def for_showing(url: URL) -> str:
    """Without the password, which the query may hold too."""
    return url.set(url.get_backend_name(), query={}).render_as_string()


def for_queue(url: URL) -> str:
    """Where DBOS keeps its own tables: a schema in PostgreSQL, or a file beside SQLite's."""
    if url.get_backend_name() == "sqlite":
        return f"sqlite:///{url.database}.queue"
    query = {"sslmode" if key == "ssl" else key: value for key, value in url.query.items()}
    return url.set("postgresql", query=query).render_as_string(hide_password=False)


def _for_asyncpg(url: URL) -> URL:
    if "@" in f"{url.host} {url.database}":
        # The rest of the password would be taken for the host, and shown in messages.
        raise Refusal("In MATCHBOX_DATABASE_URL, write each @ in the password as %40.")
    # Hosting services hand out libpq's spelling of this option.
    query = {"ssl" if key == "sslmode" else key: value for key, value in url.query.items()}
    known = {*signature(asyncpg.connect).parameters, "prepared_statement_cache_size"}
    if unknown := sorted(query.keys() - known):
        raise Refusal(f"Remove {unknown[0]} from MATCHBOX_DATABASE_URL: the driver lacks it.")
    return url.set(query=query)
