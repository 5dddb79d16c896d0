import asyncio

import pytest

from matchbox.agents.roster import level_ratings
from matchbox.db.models import Match
from matchbox.errors import Refusal
from matchbox.services import lobby, play, privacy, servers
from matchbox.services.clocks import DAY, RELAXED
from matchbox.services.views import Status
from tests.services.club import ANN, BEN, CAT, CHANNEL, DAN, SERVER, request
from tests.support import FOOLS_MATE


async def test_every_option_has_a_default(club):
    match = (await lobby.play_agent(club.core, ANN, request(None))).match
    assert (match.game.name, match.rated, match.clock) == ("chess", True, RELAXED)
    assert match.status is Status.LIVE
    assert match.opponent(ANN.user_id).rating in level_ratings()["chess"].values()
    await lobby.play_agent(club.core, ANN, request(" Checkers "))
    assert (await lobby.play_agent(club.core, ANN, request(None))).match.game.name == "checkers"


async def test_the_default_level_follows_the_members_rating(club):
    for _ in range(3):
        await club.win(ANN, BEN)
        await club.wait(DAY + 1)
    strong, weak = [
        (await lobby.play_agent(club.core, person, request())).match.opponent(person.user_id)
        for person in (ANN, BEN)
    ]
    assert strong.rating > weak.rating


@pytest.mark.parametrize(
    ("terms", "why"),
    [
        ({"game": "go"}, "no such game"),
        ({"side": "red"}, "white, black or random"),
        ({"clock": "soon"}, "10\\+5"),
        ({"position": "nonsense"}, "not a chess FEN"),
        ({"position": "7k/5Q2/6K1/8/8/8/8/8 b - - 0 1"}, "already over, by stalemate"),
        ({"position": "4k3/8/8/8/8/8/8/4K2R w K - 0 1", "rated": True}, "is casual"),
    ],
)
async def test_a_bad_request_is_explained_and_stores_nothing(club, terms, why):
    with pytest.raises(Refusal, match=why):
        await lobby.play_agent(club.core, ANN, request(**terms))
    assert not await club.rows(Match)


async def test_a_set_position_is_casual_and_the_members_to_move(club):
    view = await lobby.play_agent(club.core, ANN, request("checkers", position="W:W22:B9,10"))
    assert not view.match.rated and view.match.player(ANN.user_id).due


async def test_a_challenge_is_for_its_guest_alone(club):
    match = (await lobby.challenge(club.core, ANN, request(), BEN)).match
    for person, why in [(ANN, "your own"), (CAT, "someone else")]:
        with pytest.raises(Refusal, match=why):
            await lobby.accept(club.core, person, match.id)
    with pytest.raises(Refusal, match="Only the members named"):
        await lobby.decline(club.core, CAT, match.id)
    assert (await lobby.decline(club.core, BEN, match.id)).match.void_reason == "it was declined"


async def test_an_open_challenge_goes_to_one_of_those_who_tap_together(club):
    match = (await lobby.challenge(club.core, ANN, request(), None)).match
    taps = (lobby.accept(club.core, person, match.id) for person in (BEN, CAT, DAN))
    results = await asyncio.gather(*taps, return_exceptions=True)
    assert sum(isinstance(result, Refusal) for result in results) == 2


async def test_a_challenge_expires(club):
    view = await lobby.challenge(club.core, ANN, request(clock="5+5"), None)
    await club.wait(15 * 60)
    with pytest.raises(Refusal, match="expired"):
        await lobby.accept(club.core, BEN, view.match.id)
    assert (await club.look(view)).match.void_reason == "nobody accepted"


async def test_with_a_limit_of_one_game_three_accepts_together_start_one(club):
    club.core.game_limit = 1
    invited = [await lobby.challenge(club.core, host, request(), ANN) for host in (BEN, CAT, DAN)]
    accepts = (lobby.accept(club.core, ANN, view.match.id) for view in invited)
    await asyncio.gather(*accepts, return_exceptions=True)
    statuses = [match.status for match in await club.rows(Match)]
    assert sorted(statuses) == [Status.INVITED, Status.INVITED, Status.LIVE]


@pytest.mark.parametrize("ending", ["mate", "resign", "abort", "draw", "flag", "erase"])
async def test_every_ending_frees_the_place(club, ending):
    club.core.game_limit = 1
    view = await club.move(await club.pair(), *FOOLS_MATE[: 1 if ending == "abort" else 3])
    with pytest.raises(Refusal, match="limit of 1"):
        await club.against()
    match ending:
        case "mate":
            await club.move(view, FOOLS_MATE[3])
        case "resign" | "abort":
            await getattr(play, ending)(club.core, BEN, view.match.id)
        case "draw":
            await play.offer_draw(club.core, ANN, view.match.id)
            await play.offer_draw(club.core, BEN, view.match.id)
        case "flag":
            await club.wait(2 * DAY)
            await club.do_chores()
        case "erase":
            await privacy.erase(club.core, BEN.user_id)
    assert (await club.against()).match.status is Status.LIVE


async def test_open_challenges_are_limited(club):
    for _ in range(lobby.CHALLENGE_LIMIT):
        await lobby.challenge(club.core, ANN, request(), None)
    with pytest.raises(Refusal, match="Withdraw one"):
        await lobby.challenge(club.core, ANN, request(), None)


async def test_a_rematch_swaps_sides_and_starts_when_both_ask(club):
    old = (await club.win(BEN, ANN, clock="10+5")).match
    asked = await lobby.rematch(club.core, ANN, old.id, (CHANNEL,))
    assert asked.match.status is Status.INVITED
    with pytest.raises(Refusal, match="already under way"):
        await lobby.rematch(club.core, ANN, old.id, (CHANNEL,))
    new = (await lobby.rematch(club.core, BEN, old.id, (CHANNEL,))).match
    assert (new.id, new.status, new.clock) == (asked.match.id, Status.LIVE, old.clock)
    assert [player.name for player in new.players] == ["B", "A"]


async def test_a_rematch_keeps_a_clock_that_is_no_round_number_of_minutes(club):
    old = (await club.win(BEN, ANN, clock="1.33+2")).match
    new = (await lobby.rematch(club.core, ANN, old.id, (CHANNEL,))).match
    assert (new.clock, str(new.clock)) == (old.clock, "1.33+2")


async def test_server_settings_limit_where_and_what(club):
    await servers.change_settings(club.core, SERVER, disabled_games=["chess"])
    with pytest.raises(Refusal, match="switched off"):
        await club.against()
    assert (await lobby.play_agent(club.core, ANN, request(None))).match.game.name == "checkers"
    await servers.change_settings(club.core, SERVER, channels=[5])
    with pytest.raises(Refusal, match="<#5>"):
        await lobby.play_agent(club.core, ANN, request(None))
    in_thread = await lobby.play_agent(club.core, ANN, lobby.Request((6, 5)))
    assert in_thread.match.channel_id == 6


async def test_time_zones_are_taken_as_people_type_them(club):
    for text in ("new york", "America/New_York", " america/new york "):
        changed = await servers.change_settings(club.core, SERVER, timezone=text)
        assert changed.timezone == "America/New_York"
    twice_named = await servers.change_settings(club.core, SERVER, timezone="istanbul")
    assert twice_named.timezone.endswith("/Istanbul")
    with pytest.raises(Refusal, match="by its city"):
        await servers.change_settings(club.core, SERVER, timezone="EST")
