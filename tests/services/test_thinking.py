import pytest

from matchbox.agents.pool import WorkerFailed
from matchbox.errors import Refusal
from matchbox.services import play, thinking
from tests.services.club import ANN, BEN, SERVER

OPENING = "e2e4 e7e5 g1f3 b8c6 f1c4 f8c5 c2c3 g8f6 d2d3 d7d6".split()  # noqa: SIM905


async def test_an_agent_is_not_asked_to_answer_the_last_move(club):
    view = await club.move(await club.against(position="7k/8/6K1/8/8/8/8/R7 w"), "a1a8")
    await club.wait(60)
    await club.do_chores()
    assert view.match.outcome.winner == 0
    assert await thinking.agent_move(club.core, SERVER, view.match.id) is None
    assert not club.core.pool.jobs


@pytest.mark.parametrize("meanwhile", ["resign", "takeback"])
async def test_a_late_reply_is_dropped(club, meanwhile):
    view = await club.move(await club.against(rated=False), "e2e4")

    async def interrupt():
        if meanwhile == "resign":
            await play.resign(club.core, ANN, view.match.id)
        else:
            await club.move(await play.ask_takeback(club.core, ANN, view.match.id, 1), "d2d4")

    club.core.pool.before_job = interrupt
    assert (await club.reply(view)).match.plies == 1


async def test_a_move_lost_with_its_worker_is_made_later(club):
    async def die():
        raise WorkerFailed("the worker died")

    club.core.pool.before_job = die
    view = await club.reply(await club.move(await club.against(), "e2e4"))
    assert view.match.agent_is_due
    club.core.pool.before_job = None
    await club.wait(60)
    await club.do_chores()
    assert (await club.look(view)).match.plies == 2


async def test_hints_are_for_casual_games(club):
    casual = await club.against(position="7k/8/6K1/8/8/8/8/R7 w")
    assert (await thinking.hint(club.core, ANN, casual.match.id))[1] == "a1a8"
    with pytest.raises(Refusal, match="only for casual"):
        await thinking.hint(club.core, ANN, (await club.against()).match.id)


async def test_the_bot_is_nobodys_second(club):
    rated = await club.move(await club.pair(ANN, BEN), *OPENING)
    fen = rated.state.position
    own_side = await club.against(position=fen)
    with pytest.raises(Refusal, match="in a rated game"):
        await thinking.hint(club.core, ANN, own_side.match.id)
    mirrored = await club.reply(await club.against("minimax", side="black", position=fen))
    assert mirrored.match.players[0].withheld and not club.core.pool.jobs

    await club.move(rated, "e1g1")
    await club.wait(60)
    await club.do_chores()
    assert (await club.look(mirrored)).match.plies == 1
