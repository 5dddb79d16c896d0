import pytest

from matchbox.errors import Refusal
from matchbox.games import GAMES
from matchbox.services import exhibitions, play, reasons
from matchbox.services.portraits import agent_portraits
from tests.services.club import ANN, BEN, CAT, SERVER
from tests.services.test_thinking import OPENING


async def test_no_reasons_are_given_during_a_rated_game_or_a_contest(club):
    rated = await club.reply(await club.against(side="black"))
    contest = await club.against(game="freeway", side="blue", rated=False)
    await club.do_chores()
    for view in (rated, contest):
        with pytest.raises(Refusal, match="when this game is over"):
            await reasons.explain(club.core, BEN, view.match.id)


async def test_a_waiting_choice_is_not_explained(club):
    view = await club.reply(await club.against("dqn", game="surround", side="blue", rated=False))
    with pytest.raises(Refusal, match="No agent has moved"):
        await reasons.explain(club.core, ANN, view.match.id)
    view = await club.reply(await club.move(view, view.state.legal_moves(0)[0]))
    why = await reasons.explain(club.core, ANN, view.match.id, 99)
    assert (view.match.plies, why.number, why.count) == (3, 1, 1)


async def test_reasons_are_no_help_in_a_rated_game(club):
    rated = await club.move(await club.pair(ANN, BEN), *OPENING)
    copied = await club.against("dqn", CAT, side="black", position=rated.state.position)
    await club.reply(copied)
    with pytest.raises(Refusal, match="your rated game"):
        await reasons.explain(club.core, ANN, copied.match.id)
    assert (await reasons.explain(club.core, BEN, copied.match.id)).learned


async def test_records_count_only_this_server_and_game(club):
    view = await club.reply(await club.move(await club.against("dqn"), "e2e4"))
    await play.resign(club.core, ANN, view.match.id)

    async def wins(server, game):
        portraits = await agent_portraits(club.core, server, GAMES[game])
        return {each.label: each.record.wins for each in portraits if each.record.wins}

    assert await wins(SERVER, "chess") == {"DQN": 1}
    assert await wins(SERVER + 1, "chess") == await wins(SERVER, "checkers") == {}


async def test_a_server_has_one_show_at_a_time_and_a_long_one_is_cut_short(club, monkeypatch):
    monkeypatch.setattr(exhibitions, "MOST_MOVES", 4)

    async def ask_again():
        with pytest.raises(Refusal, match="already"):
            await exhibitions.admit(club.core, SERVER, GAMES["chess"])

    club.core.pool.before_job = ask_again
    show = await exhibitions.exhibit(club.core, SERVER, GAMES["chess"], ("minimax:1",) * 2)
    assert show.end.ply == 4 and not club.core.exhibiting
