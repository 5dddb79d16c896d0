import asyncio
from dataclasses import replace

import pytest

from matchbox.db.models import Daily, Match, RatingChange
from matchbox.errors import Refusal
from matchbox.services import daily, exports, privacy, runs, servers, sitting, standings
from matchbox.services.clocks import DAY, HOUR
from tests.services.club import ANN, BEN, CAT, CHANNEL, FIRING, SERVER


async def enter(club, person, game="invaders"):
    match_id = await daily.enter(club.core, person, game, (CHANNEL,))
    return await sitting.view(club.core, person.server_id, match_id)


async def test_everyone_gets_one_attempt_at_the_same_seed(club):
    ann, again, ben = await asyncio.gather(*(enter(club, person) for person in (ANN, ANN, BEN)))
    assert ann.match.id == again.match.id and ann.match.start == ben.match.start
    await club.run(ann, ANN, FIRING)
    await club.run(ben, BEN, ["w1"])
    assert (await enter(club, ANN)).match.id == ann.match.id
    with pytest.raises(Refusal, match="over"):
        await club.run(ann, ANN, ["f8"])
    day = await daily.look(club.core, BEN, "invaders")
    assert [(e.rank, e.name, e.own) for e in day.entries] == [(1, "A", False), (2, "B", True)]
    assert not await club.rows(RatingChange)


async def test_seeds_differ_by_day_game_and_server(club):
    await enter(club, ANN)
    await enter(club, ANN, "asterix")
    await enter(club, replace(ANN, server_id=9))
    await club.wait(DAY)
    await enter(club, ANN)
    assert len({row.start for row in await club.rows(Daily)}) == 4


async def test_a_run_is_private_until_its_day_closes(club):
    view = await enter(club, ANN)
    await club.run(view, ANN, ["f8"])
    assert (
        view.match.start.split()[0].encode()
        not in (await privacy.export(club.core, ANN.user_id)).data
    )
    with pytest.raises(Refusal, match="secret"):
        await exports.one_match(club.core, SERVER, view.match.id)
    with pytest.raises(Refusal, match="no replay"):
        await runs.replay(club.core, SERVER, view.match.id, BEN)
    assert await runs.replay(club.core, SERVER, view.match.id, ANN)
    await club.wait(DAY)
    assert b"f8" in (await exports.one_match(club.core, SERVER, view.match.id)).data


async def test_an_unfinished_run_counts_when_the_day_closes(club):
    await servers.change_settings(club.core, SERVER, daily_channel=CHANNEL)
    await club.run(await enter(club, ANN), ANN, FIRING, stop=False)
    await enter(club, BEN)
    await club.wait(10)
    await club.do_chores()
    await club.wait(DAY)
    await club.do_chores()
    assert all(match.ended_at for match in await club.rows(Match))
    news = await daily.announcement(club.core, SERVER)
    assert [entry.name for entry in news.winners["Invaders"]] == ["A"]


async def test_a_streak_counts_days_in_a_row_at_any_game(club):
    streaks = []
    for game in ("asterix", "freeway", None, None, "breakout"):
        if game:
            await club.run(await enter(club, CAT, game), CAT, ["w1"])
        streaks.append((await standings.profile(club.core, CAT)).streak)
        await club.wait(DAY)
    assert streaks == [1, 2, 2, 0, 1]


async def test_the_day_is_the_servers_own(club):
    await servers.change_settings(club.core, SERVER, timezone="Tokyo")
    assert (await daily.look(club.core, ANN, None)).closes_at % DAY == 15 * HOUR


async def test_a_daily_takes_no_place_and_survives_erasure_of_its_player(club):
    club.core.game_limit = 1
    await club.run(await enter(club, ANN), ANN, ["f8"], stop=False)
    await club.against()
    await privacy.erase(club.core, ANN.user_id)
    assert not (await daily.look(club.core, BEN, "invaders")).entries
    with pytest.raises(Refusal, match="no daily"):
        await enter(club, BEN, "chess")


async def test_erasure_gives_no_second_attempt_and_its_mark_goes_the_next_day(club):
    await club.run(await enter(club, ANN), ANN, ["f8"])
    await privacy.erase(club.core, ANN.user_id)
    with pytest.raises(Refusal, match="had today's attempt"):
        await enter(club, ANN)
    await club.wait(DAY)
    await enter(club, ANN)
    assert not any(row.erased for row in await club.rows(Daily))


async def test_downtime_that_extends_a_run_keeps_its_seed_secret(club):
    done = await enter(club, ANN)
    await club.run(done, ANN, FIRING)
    await club.run(await enter(club, BEN), BEN, ["w1"], stop=False)
    await club.restart(after=DAY)
    with pytest.raises(Refusal, match="secret"):
        await exports.one_match(club.core, SERVER, done.match.id)


async def test_dailies_are_in_a_members_history(club):
    score = (await club.run(await enter(club, ANN), ANN, FIRING)).run.score
    profile = await standings.profile(club.core, ANN)
    assert profile.careers[0].best_score == score and profile.recent[0].is_daily
    await club.wait(DAY)
    games, results = await exports.own_matches(club.core, ANN)
    assert b"f8" in games.data and f",daily,a score of {score},{score},".encode() in results.data
