import asyncio
import io

import chess.pgn
import pytest

from matchbox.competition.accuracy import Fault, accuracy, fault
from matchbox.errors import Refusal
from matchbox.services import exports, play, reviews
from tests.services.club import ANN, BEN, CAT
from tests.support import FOOLS_MATE

RUY_LOPEZ = ["e2e4", "e7e5", "g1f3", "b8c6", "f1b5", "a7a6", "b5a4", "g8f6", "e1g1", "f8e7"]


def test_accuracy_is_full_for_no_loss_and_a_blunder_is_not_buried():
    assert accuracy([0] * 30) == 1 and accuracy([]) is None
    assert accuracy([0] * 29 + [0.6]) < 0.9 < accuracy([0.02] * 30)
    assert [fault(loss) for loss in (0.04, 0.05, 0.12, 0.9)] == [None, *Fault]


async def test_a_review_finds_the_blunder_is_made_once_and_can_be_tried_again(club):
    game = (await club.win(ANN, BEN)).match
    first, second = await asyncio.gather(
        *(reviews.review(club.core, p, game.id) for p in (ANN, CAT))
    )
    again = await reviews.review(club.core, BEN, game.id)
    assert club.core.pool.jobs == ["assess"] * len(FOOLS_MATE)
    assert first.accuracy(0) == second.accuracy(0) == again.accuracy(0) < 0.6 < first.accuracy(1)
    blunder = again.turning_points[-1]
    assert (blunder.label, blunder.after) == ("2. g4??", pytest.approx(0, abs=0.001))
    assert blunder.assessment.best != "g2g4"

    retry = await reviews.try_again(club.core, BEN, game.id, blunder.index, (game.channel_id,))
    assert retry.state.position.startswith("rnbqkbnr/pppp1ppp/8/4p3/8/5P2/PPPPP1PP/RNBQKBNR w")
    assert retry.match.player(BEN.user_id).due and not retry.match.rated
    with pytest.raises(Refusal, match="has finished"):
        await reviews.review(club.core, BEN, retry.match.id)


async def test_an_annotated_export_is_sound_pgn(club):
    reviewed, other = [(await club.win(ANN, loser)).match for loser in (BEN, CAT)]
    file = await exports.annotated_match(club.core, ANN, reviewed.id)
    game = chess.pgn.read_game(io.StringIO(file.data.decode()))
    *_, blunder, mate = game.mainline()
    assert not game.errors and [move.uci() for move in game.mainline_moves()] == FOOLS_MATE
    assert blunder.nags == {4} and blunder.eval().white().mate() == -1 and mate.eval() is None
    everything, _ = await exports.own_matches(club.core, ANN, annotated=True)
    assert (
        everything.data.count(b"$4") == file.data.count(b"$4")
        and f"game {other.id}".encode() in everything.data
    )


async def test_checkers_is_reviewed_and_forced_moves_earn_nothing(club):
    view = await club.pair(game="checkers", position="B:W18,27,32:B1,10,11")
    view = await club.move(view, "11-15", "18x11")
    await play.resign(club.core, ANN, view.match.id)
    review = await reviews.review(club.core, ANN, view.match.id)
    assert [each.label for each in review.turning_points] == ["1. 11-15??"]
    assert review.accuracy(1) is None


async def test_a_review_is_withheld_from_whoever_faces_one_of_its_positions(club):
    copy = await club.move(await club.pair(ANN, CAT, rated=False), *RUY_LOPEZ, "f1e1")
    await play.resign(club.core, ANN, copy.match.id)
    live = await club.move(await club.pair(ANN, BEN), *RUY_LOPEZ)
    assert await reviews.review(club.core, CAT, copy.match.id)
    with pytest.raises(Refusal, match="would help"):
        await reviews.review(club.core, ANN, copy.match.id)
    assert b"%eval" not in (await exports.own_matches(club.core, ANN, annotated=True))[0].data
    await club.move(live, "h2h3")
    assert await reviews.review(club.core, ANN, copy.match.id)
