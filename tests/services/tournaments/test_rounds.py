import asyncio
import csv
import io
from unittest.mock import patch

import chess.pgn
import pytest

from matchbox.db.models import Episode, HighScore, Match, RatingChange
from matchbox.db.tournament_models import Pairing, Presence, Stage, Tournament
from matchbox.errors import Refusal
from matchbox.services import chores, exports, lobby, play, privacy, reasons, runs, thinking
from matchbox.services.clocks import DAY, HOUR, LIVE_GRACE, MINUTE
from matchbox.services.tournaments import advancing, boards, exporting, organising
from matchbox.services.views import Person, Status
from tests.services.club import CHANNEL, FIRING, SERVER
from tests.services.tournaments.event import Event, people
from tests.support import HOSTILE_NAMES

A, B, C, D, E = people(5)


async def presence(event):
    return {each.name: each.presence for each in (await event.look()).entrants.values()}


async def test_a_bye_scores_a_point_and_changes_no_rating(club):
    event = await Event.start(club, [A, B, C], format="swiss")
    assert (await event.table())["P2"] == 1 and not await club.rows(RatingChange)


async def test_leaving_and_rejoining_earns_nothing_and_late_entry_closes_at_halfway(club):
    event = await Event.start(club, [A, B, C, D], rounds=3)
    assert "still counts" in await event.leave(D)
    await event.join(E)
    await event.play_round()
    with pytest.raises(Refusal, match="too late"):
        await event.join(people(6)[-1])
    await event.join(D)
    assert (await event.table())["P3"] == 0
    view = await event.play_out()
    table = await event.table()
    assert view.stage is Stage.FINISHED and sum(table.values()) == len(view.bouts)
    with pytest.raises(Refusal, match="is over"):
        await event.leave(A)
    await privacy.erase(club.core, A.user_id)
    await event.settle()
    assert list((await event.table()).values()) == list(table.values())


async def test_players_who_never_move_forfeit_after_the_grace_and_are_not_paired_again(club):
    event = await Event.start(club, [A, B, C, D], format="swiss")
    await club.move((await event.games())[1], "e2e4")
    await club.restart(after=HOUR)
    await event.settle(LIVE_GRACE - 5)
    assert len(await event.games()) == 2
    await event.settle(5)
    gone = [name for name, state in (await presence(event)).items() if state is Presence.NO_SHOW]
    assert gone == ["P0", "P1"] and not await club.rows(RatingChange)
    (game,) = await event.games()
    assert {player.name for player in game.match.players} == {"P2", "P3"}


async def test_when_both_miss_a_game_neither_scores_and_the_event_says_why_it_ended(club):
    event = await Event.start(club, [A, B], game="surround", rounds=2)
    await event.settle(LIVE_GRACE)
    view = await event.look()
    assert await event.table() == {"P0": 0, "P1": 0} and not await event.podium()
    assert view.stage is Stage.FINISHED and "fewer than two" in view.note


async def test_white_resigning_before_moving_is_a_win_for_black_who_stays_in(club):
    event = await Event.start(club, [A, B])
    (game,) = await event.games()
    with pytest.raises(Refusal, match="cannot be aborted"):
        await play.abort(club.core, A, game.match.id)
    await event.resign(game, 0, opening=())
    await event.settle()
    assert await event.table() == {"P1": 1, "P0": 0}
    assert set((await presence(event)).values()) == {Presence.PRESENT}


async def test_no_clock_runs_until_its_board_is_delivered_and_one_that_never_is_ends(club):
    event = await Event.create(club, [A, B], best_of=1)
    await event.do(organising.start)
    await advancing.advance(club.core, SERVER, event.id)
    await club.wait(29 * MINUTE)
    (game,) = await event.games()
    assert not await chores.expire(club.core, SERVER, game.match.id)
    assert [player.deadline for player in game.match.players] == [None, None]
    await club.wait(MINUTE)
    ended = await chores.expire(club.core, SERVER, game.match.id)
    await event.settle()
    assert "could not be posted" in ended.match.void_reason
    assert (await event.look()).stage is Stage.FINISHED


async def test_games_that_end_together_and_rival_loops_give_one_next_round(club):
    event = await Event.start(club, [A, B, C, D])
    await asyncio.gather(*(event.resign(game, 1) for game in await event.games()))
    await asyncio.gather(*(advancing.advance(club.core, SERVER, event.id) for _ in range(3)))
    assert sorted(each.round for each in await club.rows(Pairing)) == [1, 1, 2, 2]


@pytest.mark.parametrize("where", ["pairing", "storing"])
async def test_a_crash_in_a_round_change_gives_exactly_one_next_round(club, where):
    event = await Event.start(club, [A, B, C, D], format="swiss")
    for game in await event.games():
        await event.resign(game, 1)
    target = (club.core.pool, "run") if where == "pairing" else (boards, "redraw")
    with patch.object(*target, side_effect=KeyError), pytest.raises(KeyError):
        await advancing.advance(club.core, SERVER, event.id)
    await club.restart(after=30)
    await event.settle()
    assert len(await club.rows(Pairing)) == len(await club.rows(Match)) == 4


async def test_someone_who_leaves_while_a_round_is_being_paired_forfeits_and_holds_nobody_up(club):
    event = await Event.create(club, [A, B, C], format="swiss")
    await event.do(organising.start)

    async def leave():
        club.core.pool.before_job = None
        await event.leave(A)

    club.core.pool.before_job = leave
    await event.settle()
    assert [bout.points for bout in (await event.look()).bouts[:2]] == [(0, 1), (1, 0)]


async def test_an_unrated_tournament_game_has_no_aids_and_takes_no_place_under_the_limit(club):
    club.core.game_limit = 1
    await club.against(person=A)
    event = await Event.start(club, [A, B], rated=False)
    game = await club.move((await event.games())[0], "e2e4", "e7e5")
    await club.against(person=B)
    for aid in (
        thinking.hint(club.core, A, game.match.id),
        play.ask_takeback(club.core, A, game.match.id, 2),
    ):
        with pytest.raises(Refusal, match="only for casual"):
            await aid
    await event.resign(game, 0, opening=())
    with pytest.raises(Refusal, match="no rematch"):
        await lobby.rematch(club.core, A, game.match.id, (CHANNEL,))
    assert not await club.rows(RatingChange)


async def test_agents_play_each_other_unwatched_and_the_prize_goes_to_a_person(club):
    event = await Event.start(club, [A], game="checkers", agents="1 2", format="rr")
    for _ in range(3):
        for game in await event.games():
            await play.resign(club.core, A, game.match.id)
        await event.settle()
    view = await event.look()
    assert view.stage is Stage.FINISHED and view.line_of(A.user_id).place == 3
    assert await event.podium() == {"P0": 1}
    assert all(any(episode.people) for episode in await club.rows(Episode))


async def test_an_arcade_round_shares_a_seed_and_is_secret_until_it_closes(club):
    event = await Event.start(club, [A, B, C], game="invaders", agents="1", format="swiss")
    games = await event.games()
    assert len({game.match.start for game in games}) == 1
    early, late = sorted(games, key=lambda game: not game.match.has_agent)
    player = next(p for p in (A, B, C) if early.match.player(p.user_id))
    await club.run(early, player, FIRING)
    await event.settle()
    over = (await club.look(early)).match
    assert over.outcome and not any(map(str.isdigit, over.outcome.reason))
    assert [p.score for p in over.players] == [None, None] and not await club.rows(HighScore)
    for peek in (
        runs.replay(club.core, SERVER, over.id, player),
        exports.one_match(club.core, SERVER, over.id),
        reasons.explain(club.core, player, over.id),
    ):
        with pytest.raises(Refusal):
            await peek
    assert over.start.encode() not in (await privacy.export(club.core, player.user_id)).data
    assert len(await exporting.export(club.core, SERVER, event.id)) == 1

    for person in {A, B, C} - {player}:
        await runs.stop(club.core, person, late.match.id)
    await event.settle()
    assert None not in [p.score for p in (await club.look(early)).match.players]
    assert await club.rows(HighScore) and await exports.one_match(club.core, SERVER, over.id)
    assert {game.match.start for game in await event.games()}.isdisjoint([over.start])


async def test_an_arena_pairs_again_at_once_allows_a_break_and_lets_its_last_games_finish(club):
    event = await Event.start(club, [A, B, C], minutes=5)
    await event.play_round()
    assert [{p.name for p in g.match.players} for g in await event.games()] == [{"P0", "P2"}]
    await event.leave(B)
    await event.leave(C)
    await event.play_round()
    assert not await event.games()
    await event.join(B)
    await event.settle(4 * MINUTE)
    game = await club.move((await event.games())[0], "e2e4", "e7e5")
    await event.settle(MINUTE + 1)
    assert (await event.look()).stage is Stage.RUNNING
    await event.resign(game, 1 - game.match.player(A.user_id).seat, opening=())
    await event.settle()
    assert (await event.look()).stage is Stage.FINISHED and (await event.table())["P0"] == 3


async def test_a_slow_round_reminds_its_players_and_ends_within_its_days(club):
    event = await Event.start(club, [A, B], days=4, best_of=1)
    (game,) = await event.games()
    assert str(game.match.clock) == "2 days each" and not await event.settle(17 * HOUR)
    assert [ping.player.name for ping in await event.settle(HOUR)] == ["P0"]
    await club.move(game, "e2e4", "e7e5")
    assert len(await event.settle(HOUR)) == 1  # It is their move.
    assert len(await event.settle(22 * HOUR)) == 1  # Three quarters of their time has gone.
    await event.settle(DAY)
    assert (await event.games(Status.FINISHED))[0].match.outcome.reason == "timeout"
    assert await event.podium() == {"P1": 1, "P0": 2}


async def test_exports_keep_names_as_text(club):
    players = [Person(SERVER, 7 + n, name) for n, name in enumerate(HOSTILE_NAMES[:4])]
    event = await Event.start(club, players, name='Cup "{it}"')
    await event.play_out()
    table, games = await exporting.export(club.core, SERVER, event.id)
    rows = list(csv.DictReader(io.StringIO(table.data.decode("utf-8-sig"))))
    assert [row["name"] for row in rows] == ["'@everyone", "__a__", "'=1+1", 'a"]b']
    assert (rows[0]["points"], sorted(rows[0]["results"].split())) == ("3", ["W2", "W3", "W4"])
    pgn = io.StringIO(games.data.decode())
    read = list(iter(lambda: chess.pgn.read_game(pgn), None))
    assert [game.headers["Round"] for game in read] == list("112233")
    assert read[0].headers["Event"].replace("\\", "") == 'Cup "{it}"'


async def test_a_champion_by_walkover_has_the_trophy(club):
    event = await Event.start(club, [A, B], best_of=1)
    await club.move((await event.games())[0], "e2e4")
    await event.settle(LIVE_GRACE)
    assert await event.podium() == {"P0": 1}


async def test_erasure_is_no_way_to_enter_twice_and_leaves_no_trace_after_the_end(club):
    event = await Event.start(club, [A, B, C, D], rounds=2)
    await privacy.erase(club.core, A.user_id)
    with pytest.raises(Refusal, match="twice"):
        await event.join(A)
    await event.play_out()
    assert [each.erased for each in await club.rows(Tournament)] == [[]]
