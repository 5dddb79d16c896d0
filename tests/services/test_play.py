import asyncio

import pytest
from sqlalchemy import update

from matchbox.db import matches
from matchbox.db.models import Episode, Match, Move, RatingChange
from matchbox.errors import Refusal
from matchbox.games.base import IllegalMove, Outcome
from matchbox.services import finishing, play
from matchbox.services.table import Stale
from matchbox.services.views import Person, Status
from tests.services.club import ANN, BEN, CAT, SERVER
from tests.support import FOOLS_MATE


async def test_a_game_ends_with_its_result_ratings_and_episode(club):
    view = await club.move(await club.pair(), *FOOLS_MATE)
    assert view.match.outcome == Outcome(1, "checkmate")
    assert view.recent == ("f3", "e5", "g4", "Qh4#")
    assert [player.rating_change for player in view.match.players] == [-162, 162]
    assert len(await club.rows(RatingChange)) == 2
    (episode,) = await club.rows(Episode)
    assert episode.actions == [[ply % 2, move] for ply, move in enumerate(FOOLS_MATE)]
    assert (episode.people, episode.winner, episode.reason) == ([True, True], 1, "checkmate")


async def test_of_taps_that_arrive_together_one_moves(club):
    match = (await club.pair()).match
    taps = (
        play.move(club.core, ANN, match.id, match.players[0].revision, code)
        for code in ("e2e4", "e2e4", "d2d4", "c2c4")
    )
    results = await asyncio.gather(*taps, return_exceptions=True)
    assert sum(isinstance(result, Stale) for result in results) == 3
    assert len(await club.rows(Move)) == 1


async def test_a_tap_on_an_old_board_is_refused_even_if_its_move_is_legal(club):
    first = await club.pair()
    await club.move(first, "e2e4", "e7e5")
    with pytest.raises(Stale):
        await play.move(club.core, ANN, first.match.id, first.match.players[0].revision, "d2d4")


async def test_only_the_player_who_is_due_moves(club):
    match = (await club.pair()).match
    revision = match.players[0].revision
    outsider = Person(SERVER + 1, ANN.user_id, "A")
    for person, why in [(CAT, "not playing"), (BEN, "not your move"), (outsider, "no such game")]:
        with pytest.raises(Refusal, match=why):
            await play.move(club.core, person, match.id, revision, "e2e4")
    with pytest.raises(IllegalMove):
        await play.move(club.core, ANN, match.id, revision, "e2e5")
    assert not await club.rows(Move)


async def test_both_resigning_at_once_gives_one_result(club):
    view = await club.move(await club.pair(), "e2e4", "e7e5")
    both = (play.resign(club.core, person, view.match.id) for person in (ANN, BEN))
    results = await asyncio.gather(*both, return_exceptions=True)
    assert sum(isinstance(result, Refusal) for result in results) == 1
    assert len(await club.rows(RatingChange)) == 2


async def test_a_failure_while_finishing_keeps_none_of_it(club, monkeypatch):
    view = await club.move(await club.pair(), *FOOLS_MATE[:3])

    def fail(table):
        raise OSError("disk full")

    monkeypatch.setattr(finishing.pings, "announce_end", fail)
    with pytest.raises(OSError, match="disk full"):
        await club.move(view, FOOLS_MATE[3])
    assert (await club.look(view)).match.status is Status.LIVE
    assert not await club.rows(RatingChange) and not await club.rows(Episode)


async def test_abort_is_allowed_until_both_have_moved(club):
    view = await club.move(await club.pair(), "e2e4")
    assert (await play.abort(club.core, BEN, view.match.id)).match.status is Status.VOID
    view = await club.move(await club.pair(), "e2e4", "e7e5")
    with pytest.raises(Refusal, match="too late to abort"):
        await play.abort(club.core, ANN, view.match.id)
    assert not await club.rows(RatingChange)


async def test_a_draw_offer_stands_until_the_opponent_moves(club):
    view = await club.move(await club.pair(), "e2e4", "e7e5")
    await play.offer_draw(club.core, ANN, view.match.id)
    with pytest.raises(Refusal, match="your own offer"):
        await play.accept_draw(club.core, ANN, view.match.id)
    view = await club.move(view, "g1f3")
    assert view.match.draw_offer_seat == 0
    await club.move(view, "b8c6")
    with pytest.raises(Refusal, match="lapsed"):
        await play.accept_draw(club.core, BEN, view.match.id)
    await play.offer_draw(club.core, BEN, view.match.id)
    view = await play.accept_draw(club.core, ANN, view.match.id)
    assert view.match.outcome == Outcome(None, "agreement")


async def test_an_agent_declines_an_early_draw(club):
    view = await club.reply(await club.move(await club.against(), "e2e4"))
    with pytest.raises(Refusal, match="Declined"):
        await play.offer_draw(club.core, ANN, view.match.id)


async def test_a_takeback_needs_a_casual_game_and_consent(club):
    rated = await club.move(await club.pair(), "e2e4")
    with pytest.raises(Refusal, match="only for casual"):
        await play.ask_takeback(club.core, ANN, rated.match.id, 1)
    view = await club.move(await club.pair(rated=False), "e2e4", "e7e5", "d1h5")
    assert (await play.ask_takeback(club.core, ANN, view.match.id, 3)).match.plies == 3
    view = await play.allow_takeback(club.core, BEN, view.match.id)
    assert view.recent == ("e4", "e5")
    assert (await club.move(view, "g1f3")).recent == ("e4", "e5", "Nf3")


async def test_a_takeback_against_an_agent_undoes_one_move_and_retires_old_buttons(club):
    start = await club.against(rated=False)
    view = await club.reply(await club.move(start, "e2e4"))
    view = await play.ask_takeback(club.core, ANN, view.match.id, 2)
    assert view.state.position == start.state.position
    with pytest.raises(Stale):
        await play.ask_takeback(club.core, ANN, view.match.id, 2)
    with pytest.raises(Stale):
        await club.move(start, "e2e4")


async def test_a_member_may_ask_to_confirm_each_move(club):
    match = (await club.pair()).match
    await play.set_confirms_moves(club.core, ANN, True)
    move = (club.core, ANN, match.id, match.players[0].revision, "e2e4")
    with pytest.raises(play.Unconfirmed):
        await play.move(*move)
    assert (await play.move(*move, confirmed=True)).match.plies == 1


async def test_a_game_goes_on_without_its_snapshot_and_remembers_repetitions(club):
    shuffle = ["g1f3", "g8f6", "f3g1", "f6g8"] * 2
    view = await club.move(await club.pair(), *shuffle[:-1])
    async with club.core.db.write(SERVER) as tx:
        await tx.execute(update(Match).values(snapshot=None))
    view = await club.move(view, shuffle[-1])
    assert view.match.outcome == Outcome(None, "threefold repetition")


async def test_episodes_stop_at_the_daily_cap(club, monkeypatch):
    monkeypatch.setattr(finishing, "EPISODES_A_DAY", 2)
    for _ in range(3):
        await club.win(ANN, BEN)
    assert len(await club.rows(Episode)) == 2
    await club.wait(86_401)
    await club.win(ANN, BEN)
    assert len(await club.rows(Episode)) == 3


async def test_a_board_lists_no_move_that_was_made_while_it_was_being_read(club):
    view = await club.move(await club.pair(), "e2e4")
    async with club.core.db.read() as tx:
        match = await matches.get(tx, view.match.server_id, view.match.id)
        await club.move(view, "e7e5")
        assert await matches.last_notations(tx, match, 8) == ["e4"]
