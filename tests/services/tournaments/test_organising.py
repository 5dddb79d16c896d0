import pytest

from matchbox.db.models import Standing
from matchbox.db.tournament_models import Stage
from matchbox.errors import Refusal
from matchbox.games import GAMES
from matchbox.services import audit, barring, lobby, privacy, servers, standings
from matchbox.services.clocks import DAY, LIVE_GRACE, MINUTE
from matchbox.services.tournaments import correcting, finding, organising, prizes
from matchbox.services.views import Status
from tests.services.club import SERVER, request
from tests.services.tournaments.event import ORGANISER, Event, people

A, B, C, D = people(4)


async def ratings(club):
    return {each.member.name: round(each.rating, 4) for each in await club.rows(Standing)}


async def correct(club, game, result):
    return await correcting.correct(club.core, ORGANISER, game.match.id, result)


async def log(club):
    return [entry.text for entry in await audit.latest(club.core, SERVER)]


async def test_a_pause_holds_the_next_round_and_an_arenas_clock(club):
    event = await Event.start(club, [A, B], minutes=5)
    await event.do(organising.pause)
    await event.play_round()
    await event.settle(30 * MINUTE)
    assert not await event.games()
    await event.do(organising.resume)
    await event.settle()
    assert await event.games() and (await event.look()).closes_at == club.now + 5 * MINUTE
    assert [text.split()[0] for text in await log(club)][:4] == [
        "resumed",
        "paused",
        "started",
        "created",
    ]


async def test_extending_a_round_adds_to_every_clock_and_to_the_grace(club):
    event = await Event.start(club, [A, B])
    await event.do(organising.extend, "10 minutes")
    await event.settle(LIVE_GRACE + 9 * MINUTE)
    (game,) = await event.games()
    assert [player.remaining for player in game.match.players] == [15 * MINUTE] * 2


async def test_a_removed_player_forfeits_cannot_return_and_wins_nothing(club):
    event = await Event.start(club, [A, B, C, D])
    await event.play_round()
    await event.do(organising.remove, A.user_id)
    with pytest.raises(Refusal, match="removed"):
        await event.join(A)
    await event.play_out()
    assert (await event.table())["P0"] == 1 and "P0" not in await event.podium()
    assert f"removed <@{A.user_id}> from tournament {event.id}" in await log(club)
    await privacy.erase(club.core, A.user_id)
    assert str(A.user_id) not in " ".join(await log(club))


@pytest.mark.parametrize("format", ["swiss", "arena"])
async def test_a_player_removed_before_the_start_cannot_enter_late(club, format):
    event = await Event.create(club, people(6)[:5], format=format)
    await event.do(organising.remove, A.user_id)
    await event.do(organising.start)
    await event.settle()
    with pytest.raises(Refusal, match="removed"):
        await event.join(A)
    assert "You are in" in await event.join(people(6)[5])


@pytest.mark.parametrize("format", ["swiss", "round robin", "knockout", "arena"])
async def test_ending_early_settles_the_games_still_running(club, format):
    event = await Event.start(club, people(6), format=format)
    first, second, *_ = await event.games()
    await event.resign(first, 1)
    await club.move(second, "e2e4", "e7e5")
    await event.do(organising.pause)
    await event.do(organising.end)
    await event.settle()
    view = await event.look()
    assert view.stage is Stage.FINISHED and not await event.games() and await event.podium()
    assert sum((await event.table()).values()) == len(view.bouts) and len(await ratings(club)) == 2


async def test_cancelling_voids_what_is_running_and_gives_no_prizes(club):
    event = await Event.start(club, [A, B, C, D])
    await event.play_round()
    await event.do(organising.cancel)
    await event.settle()
    assert len(await event.games(Status.VOID)) == 2 and not await event.podium()
    assert (await event.look()).stage is Stage.CANCELLED and len(await ratings(club)) == 4


async def test_a_correction_adjusts_only_its_two_players_and_can_be_undone(club):
    event = await Event.start(club, [A, B, C, D], rounds=2)
    game = (await event.games())[0]
    await event.play_out()
    before = await ratings(club)
    done = await correct(club, game, "Black")
    await event.settle()
    after = await ratings(club)
    assert [name for name in before if before[name] != after[name]] == ["P0", "P2"]
    assert [p.rating_change for p in done.match.players] == [-162, 162]
    assert done.rating_changes == {0: -325, 1: 325} and "worked out again" in done.consequence
    assert (await event.podium())["P2"] == 1
    with pytest.raises(Refusal, match="already the result"):
        await correct(club, game, "0-1")
    await correct(club, game, "½-½")
    await correct(club, game, "p0")
    await event.settle()
    assert await ratings(club) == before and (await event.podium())["P0"] == 1


async def test_a_correction_says_what_it_does_to_a_bracket(club):
    event = await Event.start(club, [A, B, C, D], format="knockout")
    first, second = await event.games()
    await event.resign(first, 1)
    assert "goes on" in (await correct(club, first, "black")).consequence
    await correct(club, second, "white")
    await event.settle()
    assert "stays through" in (await correct(club, first, "white")).consequence
    await event.settle()
    assert [[p.name for p in game.match.players] for game in await event.games()] == [["P1", "P3"]]
    with pytest.raises(Refusal, match="not a tournament game"):
        await correct(club, await club.against(), "draw")


async def test_trophies_stay_and_season_points_reset(club):
    for _ in range(2):
        await (await Event.start(club, [A, B, C, D], format="knockout", name="Cup")).play_out()
    season = await prizes.season(club.core, A, GAMES["chess"])
    assert [(e.name, e.score) for e in season.entries][:2] == [("P0", 18), ("P1", 12)]
    await club.wait(92 * DAY)
    assert not (await prizes.season(club.core, A, GAMES["chess"])).entries
    assert [t[:2] for t in (await standings.profile(club.core, A)).trophies] == [(1, "Cup")] * 2


async def test_a_bar_refunds_passes_on_prizes_outlasts_erasure_and_is_reversible(club):
    await servers.change_settings(club.core, SERVER, champion_role=9)
    event = await Event.start(club, [A, B, C, D])
    await event.play_out()
    (crowning,) = await prizes.role_changes(club.core, SERVER)
    await prizes.role_changed(club.core, SERVER, crowning)
    losses = {
        p.name: p.rating_change
        for game in await event.games(Status.FINISHED)
        for p in game.match.players
        if game.match.player(A.user_id) and p.name != "P0"
    }
    before, live = await ratings(club), await club.pair(A, B)

    done = await barring.bar(club.core, ORGANISER, A.user_id)
    after = await ratings(club)
    assert (done.games, done.tournaments) == (3, 1)
    assert all(
        after[name] - before[name] == pytest.approx(-lost, abs=1) for name, lost in losses.items()
    )
    assert await event.podium() == {"P1": 1, "P2": 2, "P3": 3}
    assert await prizes.role_changes(club.core, SERVER) == [
        (A.user_id, 9, False),
        (B.user_id, 9, True),
    ]
    assert (await club.look(live)).match.status is Status.VOID
    table = await standings.leaderboard(club.core, A, GAMES["chess"])
    assert [row.name for row in table.rows if row.rank] == ["P1", "P2", "P3"] and not table.own

    await privacy.erase(club.core, A.user_id)
    assert not (await club.against(person=A)).match.rated
    offer = await lobby.challenge(club.core, B, request(), None)
    for refused in (
        (await Event.create(club)).join(A),
        lobby.accept(club.core, A, offer.match.id),
        lobby.challenge(club.core, B, request(), A),
        lobby.play_agent(club.core, A, request(rated=True)),
    ):
        with pytest.raises(Refusal, match=r"barred|cannot play rated"):
            await refused

    await barring.unbar(club.core, ORGANISER, A.user_id)
    assert await ratings(club) == {name: before[name] for name in losses}
    assert (await event.podium())["Erased member"] == 1


async def test_a_bar_ends_a_tournament_game_and_agrees_with_a_later_correction(club):
    event = await Event.start(club, [A, B])
    (first,) = await event.games()
    await event.play_round()
    await club.move((await event.games())[0], "e2e4", "e7e5")
    await barring.bar(club.core, ORGANISER, A.user_id)
    await event.settle()
    assert (await ratings(club))["P1"] == 1500 and await event.podium() == {"P1": 1}
    await correct(club, first, "black")
    await barring.unbar(club.core, ORGANISER, A.user_id)
    assert round((await ratings(club))["P1"]) == 1662


async def test_a_no_show_who_is_awarded_the_game_goes_on_and_the_loser_cannot_come_back(club):
    event = await Event.start(club, [A, B, C, D], format="knockout")
    missed, other = await event.games()
    await club.move(other, "e2e4", "e7e5")
    await event.settle(LIVE_GRACE)
    await correct(club, missed, "white")
    await event.leave(D)
    with pytest.raises(Refusal, match="knocked out"):
        await event.join(D)
    await event.resign(await club.look(other), 1, opening=())
    await event.settle()
    assert [[p.name for p in game.match.players] for game in await event.games()] == [["P0", "P1"]]


async def test_a_correction_keeps_to_the_days_limit_against_one_opponent(club):
    await club.win(A, B)
    await club.wait(1)
    event = await Event.start(club, [A, B], best_of=1)
    (game,) = await event.games()
    await event.resign(game, 0)
    assert (await correct(club, game, "white")).match.players[0].rating_change == 0


async def test_a_running_tournament_is_meant_rather_than_the_next_of_its_series(club):
    event = await Event.start(club, [A, B], start="every day at 20:00")
    assert await finding.find(club.core, SERVER, None, under_way=True) == event.id
