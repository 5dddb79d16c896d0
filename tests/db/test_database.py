import asyncio
import socket

import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.operations import Operations
from sqlalchemy import text

from matchbox.db import facts
from matchbox.db.database import Database
from matchbox.db.models import Base, Standing
from matchbox.db.revisions import alembic_config
from matchbox.errors import Refusal
from matchbox.services import thinking
from tests.services.club import ANN, BEN, SERVER, Club


@pytest.fixture
async def db(database_url):
    db = Database(database_url)
    await db.open()
    yield db
    await db.close()


async def test_the_migrations_build_what_the_models_describe(db):
    await db.open()
    async with db.engine.connect() as connection:
        differences = await connection.run_sync(
            lambda sync: compare_metadata(MigrationContext.configure(sync), Base.metadata)
        )
    assert differences == []


async def test_a_game_from_the_first_schema_goes_on(database_url):
    old = Database(database_url)
    async with old.engine.begin() as connection:
        await connection.run_sync(lambda sync: command.upgrade(alembic_config(sync), "0001"))
        for statement in (
            f"""INSERT INTO matches (id, server_id, game, rules_version, start_was_chosen, status,
                rated, clock_seconds, host_seat, side_was_chosen, created_at, plies, channel_id,
                version, delivery_failures)
                VALUES (1, {SERVER}, 'chess', 1, false, 'LIVE', false, 60, 1, false, 0, 0,
                1, 0, 0)""",
            """INSERT INTO seats (match_id, number, agent, rating, due, think_at, revision,
                remaining, withheld, newcomer, provisional, gave_episode)
                VALUES (1, 0, 'qlearning', 750, true, 0, 0, 60, false, false, false, false),
                (1, 1, NULL, NULL, false, NULL, 0, 60, false, false, false, false)""",
        ):
            await connection.execute(text(statement))
    await old.close()
    club = Club(database_url)
    await club.start()
    match = (await thinking.agent_move(club.core, SERVER, 1)).view.match
    await club.core.close()
    assert (match.plies, match.players[0].name, match.players[0].rating) == (
        1,
        "Q-learning v1",
        750,
    )


async def test_writes_from_two_connections_never_overlap(db, database_url):
    other = Database(database_url)

    async def count_up(database):
        async with database.write(7) as tx:
            value = int(await facts.get(tx, "count") or 0)
            await asyncio.sleep(0.001)
            await facts.put(tx, "count", str(value + 1))

    await asyncio.gather(*(count_up(each) for each in (db, other) * 10))
    await other.close()
    async with db.read() as tx:
        assert await facts.get(tx, "count") == "20"


async def test_a_database_from_a_newer_release_is_refused(db):
    async with db.write(0) as tx:
        await tx.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(Refusal, match="newer Matchbox"):
        await db.open()


async def test_an_unreachable_database_gives_one_line_without_its_password():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        db = Database(f"postgres://bot:hunter2@127.0.0.1:{deaf.getsockname()[1]}/games")
        with pytest.raises(Refusal, match="Cannot open the database") as refusal:
            await db.open()
    assert "hunter2" not in str(refusal.value) and "\n" not in str(refusal.value)


async def test_a_file_that_is_no_database_is_refused_and_left_alone(tmp_path):
    path = tmp_path / "notes.db"
    path.write_text("my notes " * 100)
    db = Database(f"sqlite:///{path}")
    with pytest.raises(Refusal, match="not a database"):
        await db.open()
    await db.close()
    assert path.read_text() == "my notes " * 100


@pytest.mark.parametrize(
    "url",
    [
        "games.db",
        "mysql://a:hunter2@b/c",
        "sqlite://",
        "postgres://a:b@hunter2@c/d",
        "postgres://a:hunter2@b/c?channel_binding=require",
    ],
)
def test_other_addresses_are_refused(url):
    with pytest.raises(Refusal, match="MATCHBOX_DATABASE_URL") as refusal:
        Database(url)
    assert "hunter2" not in str(refusal.value)


async def test_a_slow_statement_leaves_the_event_loop_after_its_first_time(tmp_path):
    db = Database(f"sqlite:///{tmp_path / 'games.db'}")
    counting = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 500000)"
    slow = f"SELECT ({counting} SELECT max(i) FROM n)"

    async def lets_others_run(tx, statement):
        ran = []
        asyncio.get_running_loop().call_soon(ran.append, True)
        await tx.scalar(text(statement))
        return bool(ran)

    async with db.read() as tx:
        await tx.scalar(text(slow))
        assert await lets_others_run(tx, slow) and not await lets_others_run(tx, "SELECT 1")
    await db.close()


async def test_a_migration_that_rebuilds_a_table_keeps_the_rows_that_refer_to_it(database_url):
    club = Club(database_url)
    await club.start()
    await club.win(ANN, BEN)

    def rebuild(connection):
        with Operations(MigrationContext.configure(connection)).batch_alter_table(
            "members"
        ) as table:
            table.alter_column("name", nullable=True)

    async with club.core.db.migrating() as connection:
        await connection.run_sync(rebuild)
    assert len(await club.rows(Standing)) == 2
    await club.core.close()
