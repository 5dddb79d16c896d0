"""Sharing out a night, and when one is due."""

from datetime import UTC, datetime
from random import Random

import psutil
import pytest

from matchbox.db.database import TRAINING
from matchbox.db.training_models import Job, Verdict
from matchbox.games import GAMES
from matchbox.training.nightly.child import cause_of, in_child
from matchbox.training.nightly.night import begin_night
from matchbox.training.nightly.schedule import Need, Schedule, allot
from tests.services.club import Club

DAY = 86400


def needs(played, trained_at):
    return [
        Need(game, learner, played.get(game, 0), trained_at.get(game, 0))
        for game in GAMES
        for learner in ("qlearning", "dqn")
    ]


def test_played_games_come_first_and_get_more_and_dqn_goes_before_the_tables():
    plan = allot(needs({"freeway": 2, "checkers": 50}, {}), 5400)
    assert [(need.game, need.learner) for need, _ in plan] == [
        (game, learner)
        for learner in ("dqn", "qlearning")
        for game in ("checkers", "freeway", "chess")
    ]
    assert [seconds for _, seconds in plan] == [1620, 1620, 810, 540, 540, 270]


@pytest.mark.parametrize("seconds", [60, 7200])
def test_no_game_is_left_out_for_ever(seconds):
    played, trained_at = dict.fromkeys(list(GAMES)[:5], 99), {}
    for night in range(1, len(GAMES) + 1):
        trained_at |= {need.game: night for need, _ in allot(needs(played, trained_at), seconds)}
    assert set(trained_at) == set(GAMES)


def test_the_next_night_follows_the_wall_clock():
    schedule = Schedule("03:00:00", "Europe/Paris", 1, 1, [])
    saturday = datetime(2027, 3, 27, 2, tzinfo=UTC).timestamp()
    assert schedule.next_start(saturday) - saturday == DAY - 3600


async def test_missed_nights_are_made_up_once_and_a_new_installation_has_missed_none(database_url):
    club = Club(database_url)
    await club.start()

    async def waiting_after(days):
        async with club.core.db.write(TRAINING) as tx:
            await begin_night(tx, club.now + days * DAY, Random(1))
        return [job.id for job in await club.rows(Job) if job.verdict is not Verdict.CANCELLED]

    assert not await waiting_after(0)
    made_up = await waiting_after(5)
    assert len(made_up) == 8 and await waiting_after(5) == made_up
    assert sorted(await waiting_after(6)) == list(range(9, 17))
    await club.core.close()


async def test_a_task_gives_way_to_everything_else():
    async for line in in_child(open, "/proc/self/stat"):
        fields = line.rpartition(")")[2].split()
    assert int(fields[16]) == 19 > psutil.Process().nice()


def test_an_unexpected_error_shows_no_path_or_address():
    assert "secret" not in cause_of(OSError("/home/secret: no"))
    assert "memory" in cause_of(RuntimeError("CUDA out of memory. Tried to allocate 2 GiB"))
