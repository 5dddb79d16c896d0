"""What every test gets: clean settings, seeded property tests, and failure on a logged error."""

import contextlib
import logging
import os
import uuid

import asyncpg
import pytest
from hypothesis import settings
from sqlalchemy import make_url

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

POSTGRES = os.environ.get("MATCHBOX_TEST_POSTGRES")


@pytest.fixture(autouse=True)
def clean_settings(monkeypatch, tmp_path):
    """No test may find the developer's token, .env file or data."""
    for name in list(os.environ):
        if name.startswith(("MATCHBOX_", "DISCORD_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("MATCHBOX_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def logged_errors(caplog):
    """The bot logs what it cannot handle. A test that expects that calls `caplog.clear()`."""
    yield
    errors = [r for r in caplog.get_records("call") if r.levelno >= logging.ERROR]
    assert not errors, "\n".join(logging.Formatter().format(error) for error in errors)


@pytest.fixture(params=["sqlite", "postgresql"])
async def database_url(request, tmp_path):
    async with new_database(request.param, tmp_path) as url:
        yield url


@contextlib.asynccontextmanager
async def new_database(kind, folder):
    if kind == "sqlite":
        yield f"sqlite:///{folder / 'test.db'}"
        return
    if not POSTGRES:
        pytest.skip("MATCHBOX_TEST_POSTGRES is not set")
    name = f"test_{uuid.uuid4().hex}"
    admin = await asyncpg.connect(POSTGRES)
    await admin.execute(f"CREATE DATABASE {name}")
    yield make_url(POSTGRES).set(database=name).render_as_string(hide_password=False)
    await admin.execute(f"DROP DATABASE {name} WITH (FORCE)")
    await admin.close()
