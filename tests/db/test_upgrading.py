"""Databases from other releases. tools/make_release_fixture.py makes those in releases/."""

import errno
import shutil
import sqlite3
import stat
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

import pytest

from matchbox.competition.sheet import Format
from matchbox.db.backup import back_up
from matchbox.db.database import TooNew
from matchbox.db.models import UNTIL_ROUND_CLOSES, Match, Status
from matchbox.db.restore import restore
from matchbox.db.revisions import schema_revision
from matchbox.db.tournament_models import Presence, Stage, Tournament
from matchbox.db.training_models import Verdict
from matchbox.errors import Refusal
from matchbox.games import GAMES
from matchbox.games.base import Style
from matchbox.services import barring, exports, lobby, play, privacy, retraining, standings
from tests.db.contents import RELEASES, SAMPLE, connected, contents, execute
from tests.services.club import ANN, BEN, CAT, DAN, SERVER, Club
from tests.services.tournaments.event import ORGANISER, Event

every_release = pytest.mark.parametrize(
    "release", sorted(RELEASES.glob("*.db")), ids=lambda path: path.stem
)
OLD_FACT = "INSERT INTO facts VALUES ('note', 'from before')"


@pytest.fixture
async def old():
    async with connected("sqlite:///old.db") as db:
        await execute(db, OLD_FACT, revision="0001")
        yield db


def test_this_releases_database_has_every_kind_of_row():
    copy = shutil.copy(RELEASES / f"{version('matchbox')}.db", "copy.db")
    with closing(sqlite3.connect(copy)) as db:

        def values(column, table):
            return {value for (value,) in db.execute(f"SELECT {column} FROM {table}")} - {None}

        assert all(values("1", table) for table in values("tbl_name", "sqlite_master"))
        assert values("status", "matches") == set(Status.__members__)
        assert values("stage", "tournaments") == set(Stage.__members__)
        assert values("presence", "entries") == set(Presence.__members__)
        assert values("verdict", "jobs") == set(Verdict.__members__)
        assert values("format", "tournaments") == set(Format)
        assert {GAMES[game].style for game in values("game", "matches")} == set(Style)
        assert UNTIL_ROUND_CLOSES in values("sealed_until", "matches")
        assert True in values("rematch_id > id", "matches")


@every_release
async def test_a_releases_backup_restores_to_what_its_file_migrates_to(release, blank):
    await restore(blank, release.with_suffix(".backup"))
    async with connected(f"sqlite:///{shutil.copy(release, 'copy.db')}") as original:
        await original.open()
        assert await contents(blank) == await contents(original)


@every_release
async def test_a_club_plays_on_from_a_release(release, blank, database_url):
    if blank.file:
        shutil.copy(release, blank.file)
    else:
        await restore(blank, release.with_suffix(".backup"))
    club = Club(database_url)
    club.now = await execute(blank, "SELECT max(at) FROM heartbeats") + 3600
    await club.start()
    try:
        await play_on(club)
    finally:
        await club.core.close()


async def play_on(club):
    games = {view.match.game.name: view for view in await play.open_matches(club.core, BEN)}
    assert (await club.move(games["chess"], "g2g4", "d8h4")).match.outcome.winner == 1
    for name in ("checkers", "surround"):
        view = await club.move(games[name], games[name].state.legal_moves(1)[0])
        assert view.match.plies == 2
    await club.run(games["breakout"], ANN, ["r1"])
    await club.run(games["breakout"], BEN, ["l1"])
    assert (await club.look(games["breakout"])).match.status is Status.FINISHED

    (learner,) = [v for v in await play.open_matches(club.core, CAT) if v.match.agent_is_due]
    replied = (await club.reply(learner)).match
    assert (replied.plies, replied.players[0].name) == (3, "Q-learning v2")
    (offer,) = [row for row in await club.rows(Match) if row.status is Status.INVITED]
    assert (await lobby.accept(club.core, ANN, offer.id)).match.status is Status.LIVE
    assert (await club.win(BEN, CAT)).match.id > offer.id

    events = {row.rules["name"]: Event(club, row.id) for row in await club.rows(Tournament)}
    assert (await events["Running"].play_out()).stage is Stage.FINISHED
    assert (await events["Sealed"].look()).stage is Stage.RUNNING
    barred = await execute(club.core.db, "SELECT user_id FROM bars")
    assert (await barring.unbar(club.core, ORGANISER, barred)).games == 1
    assert (await standings.profile(club.core, ANN)).trophies
    assert b"Qh4#" in (await exports.own_matches(club.core, DAN))[0].data
    assert str(SERVER).encode() in (await privacy.export(club.core, ANN.user_id)).data
    assert (await retraining.overview(club.core)).past


async def test_sqlite_is_copied_before_a_migration_and_only_then(old, tmp_path):
    before, copy = await contents(old), tmp_path / "old.db.schema-0001.bak"
    for _ in range(2):
        await old.open()
    assert await old.revision() == schema_revision()
    assert list(tmp_path.glob("*.schema-*")) == [copy]
    assert stat.S_IMODE(copy.stat().st_mode) == 0o600
    async with connected(f"sqlite:///{copy}") as kept:
        assert await contents(kept) == before


async def test_with_no_room_for_the_copy_there_is_no_migration(old, tmp_path, monkeypatch):
    def fill_up(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.fsync", fill_up)
    with pytest.raises(Refusal, match=r"will not migrate.*No space"):
        await old.open()
    assert await old.revision() == "0001" and not list(tmp_path.glob("*.schema-*"))


async def test_a_newer_releases_database_is_left_untouched(blank):
    # Bare, so that SQLite is not in WAL mode, and merely setting that would change the file.
    async with blank.bare() as connection, connection.begin():
        await connection.exec_driver_sql("CREATE TABLE alembic_version (version_num text)")
        await connection.exec_driver_sql("INSERT INTO alembic_version VALUES ('9999')")
    before = await contents(blank), blank.file and blank.file.read_bytes()
    for attempt in (blank.open(), back_up(blank, Path("copy")), restore(blank, SAMPLE)):
        with pytest.raises(TooNew, match="newer Matchbox"):
            await attempt
    assert (await contents(blank), blank.file and blank.file.read_bytes()) == before
