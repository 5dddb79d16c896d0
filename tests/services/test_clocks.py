import pytest

from matchbox.db import owed
from matchbox.db.models import Move
from matchbox.errors import Refusal
from matchbox.games.base import Outcome
from matchbox.services import absence, chores, lobby, play
from matchbox.services.clocks import DAY, HOUR, LAG_ALLOWANCE, SUGGESTED, TimeControl
from matchbox.services.table import STALL_SECONDS
from matchbox.services.views import Person, Status
from tests.services.club import ANN, BEN, SERVER, request


@pytest.mark.parametrize(
    ("text", "control"),
    [
        ("10+5", TimeControl(600, 5)),
        (" 10 + 5 ", TimeControl(600, 5)),
        ("10|5", TimeControl(600, 5)),
        ("3 min", TimeControl(180, 0)),
        ("1,5+2", TimeControl(90, 2)),
        ("8h", TimeControl(8 * HOUR)),
        ("2 Days per move", TimeControl(2 * DAY)),
        *((str(control), control) for control in SUGGESTED),
    ],
)
def test_clocks_are_read_as_people_type_them(text, control):
    assert TimeControl.parse(text) == control


@pytest.mark.parametrize("text", ["", "0+0", "999+0", "5+999", "8 days", "-5", "1e9", "9" * 5000])
def test_other_clocks_are_refused(text):
    with pytest.raises(Refusal):
        TimeControl.parse(text)


async def test_a_clock_runs_from_delivery_with_an_allowance_and_an_increment(club):
    match = (await club.pair(clock="5+2")).match
    await club.wait(10 + LAG_ALLOWANCE)
    view = await play.move(club.core, ANN, match.id, match.players[0].revision, "e2e4")
    assert view.match.players[0].remaining == 300 - 10 + 2
    await club.wait(1000)
    view = await club.deliver(view)
    await club.wait(LAG_ALLOWANCE - 1)
    assert (await club.move(view, "e7e5")).match.players[1].remaining == 302


async def test_redrawing_a_board_does_not_restart_its_clock(club):
    view = await club.pair(clock="5+2")
    await club.wait(100)
    assert (await club.deliver(view)).match.players[0].deadline == view.match.players[0].deadline


async def test_a_move_as_the_flag_falls_is_refused_and_loses(club):
    view = await club.move(await club.pair(clock="1+0"), "e2e4", "e7e5")
    await club.wait(60 + LAG_ALLOWANCE)
    with pytest.raises(Refusal, match="Time had already run out"):
        await club.move(view, "g1f3")
    assert (await club.look(view)).match.outcome == Outcome(1, "timeout")
    assert len(await club.rows(Move)) == 2


@pytest.mark.parametrize(
    ("fen", "moves", "winner", "reason"),
    [
        ("4k3/8/8/8/8/8/8/Q3K3 w", ("e1e2", "e8e7"), None, "too little material"),
        ("4kb2/8/8/8/8/8/P7/4K3 w", ("e1e2", "e8e7"), 1, "timeout"),
    ],
)
async def test_a_timeout_loses_only_if_the_opponent_could_win(club, fen, moves, winner, reason):
    view = await club.move(await club.pair(position=fen, clock="1+0"), *moves)
    await club.wait(100)
    await club.do_chores()
    outcome = (await club.look(view)).match.outcome
    assert outcome.winner == winner and reason in outcome.reason


async def test_games_that_nobody_starts_or_sees_end_by_themselves(club):
    unstarted = await club.pair()
    unseen = await lobby.play_agent(club.core, ANN, request(side="white"))
    await club.wait(STALL_SECONDS)
    await club.do_chores()
    assert (await club.look(unstarted)).match.void_reason == "a first move was never made"
    assert (await club.look(unseen)).match.void_reason == "it was abandoned"


async def test_twelve_games_resume_after_downtime_and_nobody_loses_time(club):
    views = []
    for number in range(12):
        view = await club.against(person=Person(SERVER, number + 1, "m"), clock="1+0")
        view = await club.reply(await club.move(view, "e2e4"))
        views.append(await club.move(view, "a2a3") if number % 2 else view)
    await club.wait(20)
    await club.core.uptime.beat(0)
    await club.restart(after=3 * DAY)
    await club.do_chores()
    for number, before in enumerate(views):
        match = (await club.look(before)).match
        assert match.status is Status.LIVE
        assert match.plies == (4 if number % 2 else 2)
        spent = 0 if number % 2 else 20
        assert match.players[0].deadline - club.now == 60 + LAG_ALLOWANCE - spent
    assert (await club.move(views[0], "a2a3")).match.plies == 3


async def test_a_tap_that_beats_the_loop_after_a_stall_is_not_late(club):
    view = await club.move(await club.pair(clock="1+0"), "e2e4", "e7e5")
    club.now += 600
    assert (await club.move(view, "g1f3")).match.plies == 3


async def test_an_absent_player_is_pinged_once_in_a_slow_game(club):
    view = await club.pair()
    assert [ping.player.user_id for ping in await club.do_chores()] == [ANN.user_id]
    await club.wait(HOUR)
    await club.move(view, "e2e4")
    assert [ping.player.user_id for ping in await club.do_chores()] == [BEN.user_id]
    assert not await club.do_chores()


async def test_players_at_the_board_are_not_pinged(club):
    view = await club.pair()
    await club.do_chores()
    await club.move(view, "e2e4", "e7e5")
    assert not await club.do_chores()
    await club.wait(HOUR)
    assert [ping.player.user_id for ping in await club.do_chores()] == [ANN.user_id]


async def test_a_begun_game_that_is_left_undelivered_still_has_a_loser(club):
    match = (await club.move(await club.pair(), "e2e4")).match
    view = await play.move(club.core, BEN, match.id, match.players[1].revision, "e7e5")
    await chores.undelivered(club.core, view.match, retry=False)
    await club.wait(STALL_SECONDS)
    await club.do_chores()
    assert (await club.look(view)).match.outcome == Outcome(1, "timeout")


async def test_the_silence_before_a_disconnect_is_repaid(club):
    view = await club.pair(clock="5+0")
    await club.wait(45)
    await club.core.uptime.beat(0)
    club.core.uptime.lost(0, silent_for=40)
    club.now += 10
    await club.do_chores()
    assert (await club.look(view)).match.players[0].deadline == view.match.players[0].deadline + 50


async def test_removal_from_a_server_stops_its_clocks_until_the_bot_is_back(club):
    people = await club.move(await club.pair(clock="5+0"), "e2e4", "e7e5")
    thinking = await club.move(await club.against(clock="5+0"), "e2e4")
    await club.wait(63)
    await absence.suspend(club.core, people.match.server_id)
    await club.wait(30 * 86_400)
    await club.do_chores()
    assert (await club.look(thinking)).match.plies == 1
    await absence.resume(club.core, people.match.server_id)
    await club.do_chores()
    assert (await club.look(people)).match.players[0].deadline == club.now + 243
    assert (await club.look(thinking)).match.plies == 2


async def test_a_shard_that_is_added_during_downtime_repays_it_too(club):
    await club.wait(3600)
    async with club.core.db.write(0) as tx:
        await owed.reshard(tx, 2)
    async with club.core.db.write(0) as tx:
        assert [await owed.beat(tx, shard, club.now + 60) for shard in (0, 1)] == [club.now - 2] * 2
