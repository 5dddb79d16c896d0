import asyncio
import json
from random import Random

import pytest
from sqlalchemy import update

from matchbox.agents import create_agent
from matchbox.agents.pool import WorkerFailed
from matchbox.db.models import Episode, Match, Move
from matchbox.errors import Refusal
from matchbox.games import GAMES
from matchbox.services import exports, lobby, play, privacy, runs, scores, thinking
from matchbox.services.clocks import DAY, HOUR
from matchbox.services.table import Stale
from matchbox.services.views import Status
from tests.services.club import ANN, BEN, CAT, CHANNEL, FIRING, SERVER, request


async def test_a_contest_is_rated_by_its_scores_which_are_hidden_until_the_end(club):
    view = await club.pair(game="invaders")
    ann = await club.run(view, ANN, FIRING)
    view = await club.look(view)
    assert ann.run.score and [player.score for player in view.match.players] == [None, None]
    assert await scores.best_scores(club.core, BEN, GAMES["invaders"]) == {
        "This week": [],
        "All time": [],
    }
    await club.run(view, BEN, ["w1"])
    match = (await club.look(view)).match
    assert match.outcome.winner == 0 and match.players[0].rating_change > 0
    assert [player.score for player in match.players] == [ann.run.score, 0]
    (episode,) = await club.rows(Episode)
    assert GAMES["invaders"].replay(episode.start, episode.actions).outcome == match.outcome


async def test_a_live_contest_leaks_through_no_export_or_replay(club):
    view = await club.pair(game="invaders")
    await club.run(view, ANN, FIRING)
    with pytest.raises(Refusal, match="secret"):
        await exports.one_match(club.core, SERVER, view.match.id)
    with pytest.raises(Refusal, match="no replay"):
        await runs.replay(club.core, SERVER, view.match.id, BEN)
    with pytest.raises(Refusal, match="not playing"):
        await runs.reopen(club.core, CAT, view.match.id)
    data = (await privacy.export(club.core, BEN.user_id)).data.decode()
    assert view.match.start not in data and "🔥" not in data

    await club.run(view, BEN, ["w1"])
    record = json.loads((await exports.one_match(club.core, SERVER, view.match.id)).data)
    assert record["start"] == view.match.start and record["players"][1]["moves"] == "w1 stop"


async def test_both_seats_can_tap_at_once_but_a_double_tap_plays_once(club):
    match = (await club.pair(game="asterix")).match

    async def take_a_while():
        await asyncio.sleep(0.02)

    club.core.emulators.before_job = take_a_while
    revision = match.players[0].revision
    taps = (runs.tap(club.core, person, match.id, revision, ["w2"]) for person in (ANN, BEN, ANN))
    results = await asyncio.gather(*taps, return_exceptions=True)
    assert sum(isinstance(result, Stale) for result in results) == 1
    for person in (ANN, BEN):
        assert (await runs.reopen(club.core, person, match.id)).run.steps == 2


async def test_a_bad_sequence_or_a_crashed_emulator_costs_no_tap(club):
    view = await club.pair(game="asterix")
    tap = (club.core, ANN, view.match.id, view.match.players[0].revision)
    for moves in (["w1", "f9"], ["w1"] * 9, ["stop"]):
        with pytest.raises(Refusal):
            await runs.tap(*tap, moves)
    crashes = [WorkerFailed("the worker died")] * 3

    async def crash():
        if crashes:
            raise crashes.pop()

    club.core.emulators.before_job = crash
    with pytest.raises(Refusal, match="Nothing was lost"):
        await runs.tap(*tap, ["w1"])
    assert not await club.rows(Move)
    assert (await runs.tap(*tap, ["w1"])).run.taps == 1


async def test_a_run_goes_on_after_a_restart_without_its_snapshot(club):
    view = await club.pair(game="seaquest")
    before = await club.run(view, ANN, ["d4", "f8", "l2"], stop=False)
    async with club.core.db.write(SERVER) as tx:
        await tx.execute(update(Match).values(snapshot=None))
    await club.restart(after=HOUR)
    after = await runs.reopen(club.core, ANN, view.match.id)
    assert (after.run, after.pictures[0]) == (before.run, before.pictures[-1])


async def test_an_agent_plays_its_run_unseen_while_the_member_plays(club):
    view = await club.against(game="breakout", side="blue")
    await club.run(view, ANN, ["w1"], stop=False)
    await club.do_chores()
    match = (await club.look(view)).match
    assert not match.agent_is_due and match.version == view.match.version
    assert (await runs.stop(club.core, ANN, match.id)).match.status is Status.FINISHED


async def test_time_ends_only_that_run_and_its_score_stands(club):
    view = await club.pair(game="invaders")
    await club.run(view, ANN, FIRING, stop=False)
    await club.wait(DAY / 2)
    await club.run(view, BEN, ["w1"], stop=False)
    await club.wait(DAY / 2 + HOUR)
    await club.run(view, BEN, ["w1"])
    assert (await club.look(view)).match.outcome.winner == 0


async def test_a_begun_run_cannot_be_aborted_or_played_like_a_board(club):
    view = await club.pair(game="invaders", rated=False)
    screen = await club.run(view, ANN, ["w1"], stop=False)
    revision = screen.view.match.players[0].revision
    for action, *more in [
        (play.abort,),
        (play.resign,),
        (play.offer_draw,),
        (thinking.hint,),
        (play.ask_takeback, 1),
        (play.move, revision, "w1"),
    ]:
        with pytest.raises(Refusal):
            await action(club.core, ANN, view.match.id, *more)
    assert (await play.abort(club.core, BEN, view.match.id)).match.status is Status.VOID


async def test_a_rematch_gets_a_new_seed_and_a_chosen_seed_sets_no_record(club):
    view = await club.pair(game="invaders")
    await club.run(view, ANN, ["w1"])
    await club.run(view, BEN, ["w1"])
    again = await lobby.rematch(club.core, ANN, view.match.id, (CHANNEL,))
    assert again.match.rated and again.match.start != view.match.start

    chosen = await club.pair(game="invaders", position="7")
    assert (await club.run(chosen, ANN, FIRING)).run.score
    await club.run(chosen, BEN, ["w1"])
    assert not any((await scores.best_scores(club.core, ANN, GAMES["invaders"])).values())
    with pytest.raises(Refusal, match="only the seed"):
        await lobby.play_agent(club.core, ANN, request("invaders", position="7 classic"))


async def test_best_scores_are_kept_for_the_week_and_for_all_time(club):
    view = await club.pair(game="invaders")
    score = (await club.run(view, ANN, FIRING)).run.score
    await club.run(view, BEN, ["w1"])
    entry = scores.Entry(1, "A", score, own=True)
    best = await scores.best_scores(club.core, ANN, GAMES["invaders"])
    assert best == {"This week": [entry], "All time": [entry]}
    await club.wait(7 * DAY)
    best = await scores.best_scores(club.core, ANN, GAMES["invaders"])
    assert best == {"This week": [], "All time": [entry]}


async def test_surround_choices_meet_in_either_order_on_the_same_buttons(club):
    view = await club.pair(game="surround")
    for order in ((ANN, BEN), (BEN, ANN), (BEN, ANN)):
        (revision,) = {player.revision for player in view.match.players}
        ways = [view.state.legal_moves(seat)[0] for seat in (0, 1)]
        for person in order:
            way = ways[person is BEN]
            view = await play.move(club.core, person, view.match.id, revision, way)
            with pytest.raises(Refusal):
                await play.move(club.core, person, view.match.id, revision, way)
    assert view.match.plies == 6
    with pytest.raises(Refusal, match="secret"):
        await exports.one_match(club.core, SERVER, view.match.id)


async def test_when_both_surround_players_leave_it_is_a_draw(club):
    view = await club.pair(game="surround", clock="1h")
    for seat in (0, 1):
        view = await club.move(view, view.state.legal_moves(seat)[0])
    await club.wait(2 * HOUR)
    await club.do_chores()
    assert (await club.look(view)).match.outcome.winner is None


async def test_a_finished_run_cannot_be_dodged(club):
    view = await club.pair(game="invaders")
    await club.run(view, ANN, FIRING)
    with pytest.raises(Refusal, match="too late"):
        await play.abort(club.core, BEN, view.match.id)
    await club.wait(2 * DAY)
    await club.do_chores()
    match = (await club.look(view)).match
    assert match.rated and match.outcome.winner == 0


async def test_a_rated_surround_agent_does_not_wait_on_its_own_game(club):
    view = await club.against("minimax:8", game="surround", side="blue")
    guide, rng = create_agent(GAMES["surround"], "minimax:8"), Random(1)
    for _ in range(8):
        view = await club.reply(view)
        assert not view.match.agent_is_due
        view = await club.move(view, guide.choose(view.state.seen_by(0), 0, rng).move)
