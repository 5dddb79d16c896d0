import asyncio
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from matchbox.bot.door import CROWD, MOST_FOR_A_MEMBER, RUSH, Door
from matchbox.errors import Refusal
from tests.support import InlinePool


@pytest.fixture
def door(monkeypatch):
    monkeypatch.setattr("matchbox.bot.door.time", SimpleNamespace(monotonic=lambda: 100))
    return Door(SimpleNamespace(pool=InlinePool()))


def knock(door, member, server, plays=True):
    interaction = Mock(
        guild_id=server, **{"user.id": member, "response.is_done.return_value": False}
    )
    door.admit(interaction, plays=plays)
    return interaction


async def test_one_member_can_have_only_a_few_taps_waiting(door):
    first, *_ = [knock(door, 1, 1) for _ in range(MOST_FOR_A_MEMBER)]
    with pytest.raises(Refusal, match="One moment"):
        knock(door, 1, 1)
    knock(door, 2, 1)
    first.response.is_done.return_value = True
    knock(door, 1, 1)


async def test_a_rush_presses_it_though_all_are_answered_and_passes_in_a_second(door, monkeypatch):
    for member in range(RUSH):
        assert not door.is_pressed
        knock(door, member, 1).response.is_done.return_value = True
    assert door.is_pressed
    monkeypatch.setattr("matchbox.bot.door.time", SimpleNamespace(monotonic=lambda: 101))
    assert not door.is_pressed


async def test_a_server_that_crowds_the_bot_is_turned_away_before_the_others(door):
    for member in range(CROWD):
        knock(door, member, 1)
    with pytest.raises(Refusal, match="very busy"):
        knock(door, 1000, 1, plays=False)
    knock(door, 1000, 2, plays=False)
    assert door.is_crowded(1) and not door.is_crowded(2)
    with pytest.raises(Refusal, match="This server"):
        for member in range(4 * CROWD):
            knock(door, member, 1)
    knock(door, 1000, 2)


async def test_work_that_outlasts_its_acknowledgement_still_counts(door):
    finish = asyncio.Event()

    async def replay():
        knock(door, 1, 1, plays=False).response.is_done.return_value = True
        await finish.wait()

    replays = asyncio.gather(*(replay() for _ in range(MOST_FOR_A_MEMBER)))
    await asyncio.sleep(0)
    with pytest.raises(Refusal, match="One moment"):
        knock(door, 1, 1, plays=False)
    knock(door, 1, 1)
    finish.set()
    await replays
    knock(door, 1, 1, plays=False)
