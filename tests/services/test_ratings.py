import pytest

from matchbox.agents.base import Decision
from matchbox.agents.roster import OPPONENTS
from matchbox.db.models import Member, RatingChange, Standing
from matchbox.games import GAMES
from matchbox.services import play, standings, thinking
from matchbox.services.clocks import DAY
from matchbox.services.views import Person
from tests.services.club import ANN, BEN, CAT, SERVER

CHESS = GAMES["chess"]


async def rating_of(club, person):
    return (await standings.leaderboard(club.core, person, CHESS)).own


async def beat_agent(club, monkeypatch, agent="minimax:4", pawn="f2f3"):
    """The agent is made to walk into fool's mate."""
    moves = iter([pawn, "g2g4"])
    monkeypatch.setattr(thinking.worker, "decide", lambda *job: Decision(next(moves)))
    view = await club.against(agent, side="black")
    for code in ("e7e6", "d8h4"):
        view = await club.move(await club.reply(view), code)
    return view.match


async def test_results_survive_a_restart_and_stay_in_their_server(club):
    await club.win(ANN, BEN)
    await club.restart(after=60)
    table = await standings.leaderboard(club.core, BEN, CHESS)
    people = [(row.rank, row.name, row.rating, row.provisional) for row in table.rows if row.rank]
    assert people == [(1, "A", 1662, True), (2, "B", 1338, True)]
    assert table.own.rank == 2
    elsewhere = await standings.leaderboard(club.core, Person(5, ANN.user_id, "A"), CHESS)
    assert elsewhere.own is None and not any(row.rank for row in elsewhere.rows)


async def test_casual_games_and_instant_resignations_change_no_rating(club):
    await club.win(ANN, BEN, rated=False)
    view = await play.resign(club.core, ANN, (await club.pair()).match.id)
    assert "before both sides had moved" in view.match.rating_note
    assert not await club.rows(RatingChange)


async def test_a_farmer_gains_nothing_after_the_first_win_of_the_day(club):
    await club.win(ANN, BEN)
    once = await rating_of(club, ANN)
    for _ in range(15):
        view = await club.win(ANN, BEN)
    farmed = await rating_of(club, ANN)
    assert (farmed.rating, farmed.provisional) == (once.rating, True)
    assert "capped" in view.match.rating_note
    await club.win(ANN, CAT)
    assert (await rating_of(club, ANN)).rating > once.rating


async def test_a_repeated_line_against_an_agent_is_unrated_and_says_why(club, monkeypatch):
    first = await beat_agent(club, monkeypatch)
    await club.wait(2 * DAY)
    again = await beat_agent(club, monkeypatch)
    varied = await beat_agent(club, monkeypatch, pawn="f2f4")
    assert (first.rated, again.rated, varied.rated) == (True, False, True)
    assert "repeats an earlier game" in again.rating_note
    assert first.players[0].rating == varied.players[0].rating


async def test_a_profile_sums_up_a_members_games(club, monkeypatch):
    await beat_agent(club, monkeypatch, "minimax:4")
    await beat_agent(club, monkeypatch, "minimax:2", pawn="f2f4")
    last = await club.win(BEN, ANN)
    profile = await standings.profile(club.core, ANN)
    (career,) = profile.careers
    assert career.best_beaten == "Minimax 4"
    assert {name: (s.wins, s.losses) for name, s in career.scores.items()} == {
        "Minimax 2": (1, 0),
        "Minimax 4": (1, 0),
        "Members": (0, 1),
    }
    assert len(career.curve) == 4 and career.curve[0] == 1500
    assert career.curve[-1] == pytest.approx(career.row.rating, abs=0.5)
    assert profile.recent[0].id == last.match.id


async def test_pages_hold_every_member_and_agent_once_in_order(club):
    async with club.core.db.write(SERVER) as tx:
        tx.add_all(
            Standing(
                member=Member(server_id=SERVER, user_id=n, name=f"m{n}"),
                server_id=SERVER,
                game="chess",
                rating=600 + 150 * (n // 2),
                deviation=60,
                volatility=0.06,
                games=9,
                updated_at=club.now,
            )
            for n in range(25)
        )
    last = Person(SERVER, 0, "m0")
    pages = [await standings.leaderboard(club.core, last, CHESS, n) for n in (-1, 2, 99)]
    rows = [row for page in pages for row in page.rows]
    assert [row.rank for row in rows if row.rank] == list(range(1, 26))
    assert sum(row.rank is None for row in rows) == len(OPPONENTS)
    assert [row.rating for row in rows] == sorted((row.rating for row in rows), reverse=True)
    assert pages[0].own.rank == 25 and not pages[0].own.provisional
