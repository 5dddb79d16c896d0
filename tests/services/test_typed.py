import pytest

from matchbox.errors import Refusal
from matchbox.services import typed
from tests.services.club import ANN, BEN, CAT, CHANNEL


async def read(club, text, person=ANN):
    reading = await typed.read(club.core, person, CHANNEL, text)
    return reading.question, [(c.view.match.id, c.choice.value) for c in reading.candidates]


async def test_a_move_finds_the_one_game_that_it_fits(club):
    chess, checkers = (await club.pair()).match, (await club.pair(game="checkers")).match
    assert await read(club, "E4") == (None, [(chess.id, "e2e4")])
    assert await read(club, "11 15") == (None, [(checkers.id, "11-15")])
    with pytest.raises(Refusal, match="No queen of yours"):
        await read(club, "Qh5")


async def test_it_asks_which_game_is_meant(club):
    first, second = (await club.pair(ANN, BEN)).match, (await club.pair(ANN, CAT)).match
    both = [(first.id, "e2e4"), (second.id, "e2e4")]
    assert await read(club, "e4") == ("Which game is that for?", both)
    assert await read(club, f"e4 #{second.id}") == (None, both[1:])


async def test_it_says_why_no_game_can_take_a_move(club):
    with pytest.raises(Refusal, match="no game going"):
        await read(club, "e4")
    await club.pair()
    with pytest.raises(Refusal, match="not your move"):
        await read(club, "e5", BEN)


async def test_suggestions_narrow_as_one_types(club):
    await club.pair()
    reading = await typed.suggest(club.core, ANN, CHANNEL, "n")
    assert {each.choice.label for each in reading.candidates} == {"Na3", "Nc3", "Nf3", "Nh3"}


async def test_an_early_chess_move_is_not_spent_as_an_arcade_tap(club):
    await club.pair(BEN, ANN)
    run = (await club.pair(game="asterix")).match
    question, candidates = await read(club, "d4")
    assert "for this run?" in question and candidates == [(run.id, "d4")]
    assert await read(club, "down 4") == (None, [(run.id, "d4")])
