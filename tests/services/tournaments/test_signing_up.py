import asyncio
from datetime import UTC, datetime

import pytest

from matchbox.db.tournament_models import Stage, Tournament
from matchbox.errors import Refusal
from matchbox.games import GAMES
from matchbox.services.clocks import DAY, HOUR, MINUTE
from matchbox.services.tournaments import creating, finding, organising, views
from matchbox.services.tournaments.rules import Format, Wishes, settle
from tests.services.club import CHANNEL, SERVER
from tests.services.tournaments.event import ORGANISER, Event, people

A, B, C, D = people(4)


async def test_with_only_a_game_it_starts_itself_in_a_format_that_suits(club):
    event = await Event.create(club, people(7))
    await event.settle(10 * MINUTE - 1)
    assert not await event.games()
    await event.settle(1)
    view = await event.look()
    assert (view.format, view.rounds, len(await event.games())) == (Format.SWISS, 4, 3)


async def test_only_those_who_check_in_are_paired_and_downtime_does_not_shorten_it(club):
    event = await Event.create(club, [A, B, C], start="in 1 hour")
    await event.settle(50 * MINUTE)
    assert (await event.look()).milestone == "check-in"
    assert "checked in" in await event.join(A)
    await club.restart(after=HOUR)
    await event.settle(5 * MINUTE)
    await event.join(C)
    await event.join(D)
    await event.settle(5 * MINUTE + 5)
    assert set(await event.table()) == {"P0", "P2", "P3"}


@pytest.mark.parametrize(("players", "agents"), [([A], None), ([], "1 2")])
async def test_too_small_a_field_ends_with_an_explanation(club, players, agents):
    event = await Event.create(club, players, agents=agents)
    with pytest.raises(Refusal, match="two players"):
        await event.do(organising.start)
    await event.settle(10 * MINUTE)
    view = await event.look()
    assert view.stage is Stage.CANCELLED and "Too few" in view.note


async def test_the_last_place_goes_to_one_of_those_who_race_for_it(club):
    event = await Event.create(club, [A], size=2)
    answers = await asyncio.gather(*map(event.join, (B, C, D, B)), return_exceptions=True)
    assert sum(isinstance(each, str) for each in answers) == 1
    assert len((await event.look()).entrants) == 2


@pytest.mark.parametrize(
    ("wishes", "cause"),
    [
        ({"min_rating": 1501}, "from 1501. Yours is 1500"),
        ({"max_rating": 1400}, "up to 1400"),
        ({"established": True}, "established"),
        ({"role_id": 5}, "<@&5>"),
    ],
)
async def test_a_condition_of_entry_is_named(club, wishes, cause):
    event = await Event.create(club, **wishes)
    with pytest.raises(Refusal, match=cause):
        await event.join(A, 6)


@pytest.mark.parametrize(
    ("wishes", "cause"),
    [
        ({"size": 513}, "2 to 512"),
        ({"format": "ladder"}, "no such format"),
        ({"format": "arena", "days": 2}, "played live"),
        ({"format": "Round Robin", "size": 30}, "up to 24"),
        ({"format": "KO", "rounds": 3}, "only for the format Swiss"),
        ({"days": 2, "clock": "5+5"}, "not both"),
        ({"min_rating": 1600, "max_rating": 1500}, "nobody could join"),
        ({"agents": "stockfish"}, "no such agent"),
        ({"agents": "all", "size": 8}, "every place"),
        ({"name": "x" * 61}, "60 characters"),
    ],
)
def test_options_that_cannot_work_are_refused(wishes, cause):
    with pytest.raises(Refusal, match=cause):
        settle(Wishes(**wishes), GAMES["chess"])


def test_agents_are_read_as_people_list_them():
    rules = settle(
        Wishes(agents="DQN, level 3 and Q learning; minimax:5 3 Minimax Max"), GAMES["chess"]
    )
    assert rules.agents == ["minimax:3", "minimax:5", "minimax", "qlearning", "dqn"]


async def test_a_draft_is_unseen_until_it_is_confirmed_and_lapses_if_it_is_not(club):
    number, starts = await creating.create(club.core, ORGANISER, CHANNEL, Wishes(start="9:00"))
    assert len(starts) == 2 and not await finding.listings(club.core, SERVER)
    with pytest.raises(Refusal):
        await Event(club, number).join(A)
    await Event(club, number).settle(HOUR)
    assert not await club.rows(Tournament)


async def test_a_recurring_tournament_opens_its_next_once_until_it_is_cancelled(club):
    event = await Event.create(club, start="every Friday at 20:00", name="Blitz", agents="2")
    first = (await event.look()).starts_at
    await club.restart(after=first - club.now + 8 * DAY)
    await event.settle()
    await event.settle(5 * MINUTE)
    upcoming, missed = await finding.listings(club.core, SERVER)
    assert (missed.stage, upcoming.starts_at) == (Stage.CANCELLED, first + 14 * DAY)
    assert f"{datetime.fromtimestamp(first, UTC):%a %H:%M}" == "Fri 20:00"
    following = Event(club, await finding.find(club.core, SERVER, "blitz"))
    assert [each.name for each in (await following.look()).entrants.values()] == ["Minimax 2"]
    assert "not recur" in await following.do(organising.cancel)
    await event.settle(20 * DAY)
    assert len(await club.rows(Tournament)) == 2


@pytest.mark.parametrize("ending", [organising.end, organising.cancel])
async def test_the_next_card_of_a_series_comes_when_its_own_tournament_ends(club, ending):
    blitz, _ = [
        await Event.start(club, players, start="every day at 20:00", name=name)
        for name, players in (("Blitz", [A, B]), ("Rapid", [C, D]))
    ]
    await blitz.do(ending)
    await blitz.settle()
    following = [each for each in await club.rows(Tournament) if each.stage is Stage.OPEN]
    is_soon = {each.rules["name"]: each.deliver_at < club.now + MINUTE for each in following}
    assert is_soon == {"Blitz": True, "Rapid": False}


async def test_a_command_asks_when_several_tournaments_fit(club):
    with pytest.raises(Refusal, match="No tournament is on"):
        await finding.find(club.core, SERVER, None)
    first, second = [await Event.create(club, name=name) for name in ("Cup", "Cup final")]
    assert await finding.find(club.core, SERVER, "cup") == first.id
    assert await finding.find(club.core, SERVER, f"T{second.id}") == second.id
    with pytest.raises(Refusal, match="Several"):
        await finding.find(club.core, SERVER, None)
    with pytest.raises(Refusal, match="no such tournament"):
        await views.look(club.core, SERVER + 1, first.id)
