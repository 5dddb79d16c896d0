# ruff: noqa: ASYNC240  Nothing else is running for a small file to hold up.
import errno
import gzip
import json
import sqlite3
import stat
from contextlib import closing
from pathlib import Path

import psycopg
import pytest

from matchbox.db import archive
from matchbox.db.backup import back_up
from matchbox.db.restore import restore
from matchbox.db.revisions import schema_revision
from matchbox.errors import Refusal
from tests.db.contents import SAMPLE, connected, contents, execute

FILE = Path("copy.backup")
AWKWARD = "\\N\t\r\n\"'%s :x \\u0000 \u2028\ufeff\U0010ffff 日本語 "
NEW_EPISODE = """INSERT INTO episodes (game, rules_version, actions, people, reason)
    VALUES ('chess', 1, '[]', '[]', 'agreement') RETURNING id"""
NEW_FACT = "INSERT INTO facts VALUES ('note', :value)"


@pytest.fixture
async def local():
    async with connected("sqlite:///local.db") as db:
        yield db


def edited(change):
    """The sample with a good checksum, after `change` has had its header and its batches."""
    header, *batches = map(json.loads, gzip.decompress(SAMPLE.read_bytes()).splitlines())
    change(header, dict(batches))
    return gzip.compress("\n".join(map(json.dumps, [header, *batches])).encode())


async def test_a_round_trip_keeps_every_table_and_counter(blank, target):
    await restore(blank, SAMPLE)
    await execute(
        blank,
        "UPDATE members SET name = :name, user_id = 9223372036854775807 WHERE id = 1",
        "UPDATE moves SET reasons = 'null', at = 0.30000000000000004 WHERE ply = 1",
        "UPDATE dailies SET erased = :erased",
        name=AWKWARD,
        erased=json.dumps([AWKWARD, "\0"]),
    )
    gone = await execute(blank, NEW_EPISODE)
    await execute(blank, f"DELETE FROM episodes WHERE id = {gone}")
    before = await contents(blank)

    rows = await back_up(blank, FILE)
    assert (await restore(target, FILE))[1:] == (rows, 0)
    assert await contents(target) == before == await contents(blank)
    assert rows == sum(table.total() for table in before.values()) - len(before["alembic_version"])
    assert await execute(target, NEW_EPISODE) == gone + 1
    with pytest.raises(Exception, match=r"(?i)foreign key"):
        await execute(target, "UPDATE matches SET rematch_id = 9999")
    assert stat.S_IMODE(FILE.stat().st_mode) == 0o600


async def test_a_write_during_a_backup_neither_waits_nor_shows(
    blank, database_url, local, monkeypatch
):
    await restore(blank, SAMPLE)
    before, add = await contents(blank), archive.Writer.add

    def add_between_writes(writer, batch):
        if batch.table == "blobs":
            other = sqlite3.connect(blank.file) if blank.file else psycopg.connect(database_url)
            with closing(other):
                other.execute("DELETE FROM moves")
                other.commit()
        add(writer, batch)

    monkeypatch.setattr(archive.Writer, "add", add_between_writes)
    await back_up(blank, FILE)
    await restore(local, FILE)
    assert await contents(local) == before and not (await contents(blank))["moves"]


async def test_an_older_schema_is_restored_and_then_migrated(local, target):
    await execute(
        local,
        """INSERT INTO matches (id, server_id, game, rules_version, start_was_chosen, status, rated,
            clock_seconds, host_seat, side_was_chosen, created_at, plies, channel_id, version,
            delivery_failures) VALUES (1, 1, 'chess', 1, 0, 'LIVE', 0, 60, 1, 0, 0, 0, 1, 0, 0)""",
        """INSERT INTO seats (match_id, number, agent, due, revision, remaining, withheld, newcomer,
            provisional, gave_episode) VALUES (1, 0, 'dqn', 1, 0, 60, 0, 0, 0, 0)""",
        NEW_EPISODE,
        revision="0001",
    )
    await back_up(local, FILE)
    assert (await restore(target, FILE)).header.revision == await local.revision() == "0001"
    assert await target.revision() == schema_revision()
    assert await execute(target, "SELECT model_version FROM seats") == 1
    assert await execute(target, NEW_EPISODE) == 2


async def test_a_nul_is_kept_or_else_counted(local, target):
    await execute(local, NEW_FACT, revision="head", value="a\0b")
    await back_up(local, FILE)
    altered = (await restore(target, FILE)).altered
    found = altered, await execute(target, "SELECT value FROM facts")
    assert found == ((0, "a\0b") if target.file else (1, "a\ufffdb"))


async def test_data_is_never_overwritten_but_empty_tables_are(blank):
    await execute(blank, NEW_FACT, revision="head", value="mine")
    before = await contents(blank)
    with pytest.raises(Refusal, match="already holds data"):
        await restore(blank, SAMPLE)
    assert await contents(blank) == before
    await execute(blank, "DELETE FROM facts")
    assert (await restore(blank, SAMPLE)).rows > 300


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda _, rows: rows["matches"].pop(), "missing row|foreign key"),
        (lambda _, rows: rows["workers"][0].pop(), "Cannot restore|do not fit"),
    ],
)
async def test_a_restore_that_fails_late_leaves_nothing(blank, change, cause):
    FILE.write_bytes(edited(change))
    with pytest.raises(Refusal, match=cause):
        await restore(blank, FILE)
    assert await contents(blank) == {}


BAD_FILES = {
    "stops before its end": lambda data: data[:-3],
    "checksum": lambda data: data[:-6] + bytes([data[-6] ^ 1]) + data[-5:],
    "is empty": lambda data: b"",
    "not a file from": lambda data: gzip.compress(b"-- PostgreSQL database dump"),
    "has been unpacked": gzip.decompress,
    "is a SQLite database": lambda data: SAMPLE.with_suffix(".db").read_bytes(),
    "newer Matchbox": lambda data: edited(lambda header, _: header.update(revision="9999")),
    "Upgrade": lambda data: edited(lambda header, _: header.update(matchbox_backup=2)),
    "not as Matchbox wrote": lambda data: edited(lambda header, _: header.pop("columns")),
}


@pytest.mark.parametrize("cause", BAD_FILES)
async def test_a_bad_file_is_named_before_a_database_is_made(local, cause):
    FILE.write_bytes(BAD_FILES[cause](SAMPLE.read_bytes()))
    with pytest.raises(Refusal, match=cause):
        await restore(local, FILE)
    assert not local.file.exists()


async def test_only_a_backup_is_overwritten_and_only_when_asked(local, tmp_path):
    with pytest.raises(Refusal, match="nothing to back up"):
        await back_up(local, FILE)
    assert not list(tmp_path.iterdir())
    await local.open()
    await back_up(local, FILE)
    await execute(local, NEW_FACT, value="later")
    for path, overwrite, cause in (
        (FILE, False, "already exists"),
        (local.file, True, "not a backup"),
        (tmp_path, True, "is a folder"),
        (Path("nowhere/file"), False, "Cannot write nowhere/file: No such"),
    ):
        with pytest.raises(Refusal, match=cause):
            await back_up(local, path, overwrite=overwrite)
    assert not list(archive.batches(FILE))
    assert await back_up(local, FILE, overwrite=True) == 1


async def test_a_full_disk_keeps_the_last_backup_and_leaves_no_scrap(local, tmp_path, monkeypatch):
    def fill_up(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    await execute(local, NEW_FACT, revision="head", value="kept")
    await back_up(local, FILE)
    monkeypatch.setattr(gzip.GzipFile, "write", fill_up)
    with pytest.raises(Refusal, match=r"Cannot write copy\.backup: No space"):
        await back_up(local, FILE, overwrite=True)
    assert list(archive.batches(FILE)) == [("facts", [["note", "kept"]])]
    assert not list(tmp_path.glob("*.partial"))
