import io
from datetime import date

import chess.pgn
import pytest
from PIL import Image

from matchbox.games.base import (
    AmbiguousMove,
    BadPosition,
    IllegalMove,
    Outcome,
    Played,
    Record,
    UnreadableMove,
)
from matchbox.games.chess import CHESS
from matchbox.games.tiles import TARGET, Shade

CASTLING = "4k3/8/8/8/8/8/8/4K2R w K - 0 1"
TWO_TAKERS = "rnb1kbnr/p1q1pppp/8/1p6/2p5/1P2PN2/3P1PPP/RNBQKB1R w KQkq - 0 1"
PROMOTION = "8/7P/8/8/8/8/k7/4K3 w - - 0 1"


def after(moves, fen=None):
    state = CHESS.start(fen)
    for text in moves.split():
        state = state.play(state.turn, state.read_move(state.turn, text))
    return state


@pytest.mark.parametrize(
    ("fen", "texts", "move"),
    [
        (None, ["E4", "e2 e4", "E2e4", "e2-e4", "1. e4", "e4!", " ｅ４ ", "pawn to e4"], "e2e4"),
        (None, ["nf3", "♘f3", "Ng1-f3", "knight f3", "1.Nf3"], "g1f3"),
        (CASTLING, ["0-0", "o-o", "OO", "e1g1", "O–O", "e1h1", "castle"], "e1g1"),
        (TWO_TAKERS, ["bxc4", "b3c4"], "b3c4"),
        (TWO_TAKERS, ["♗xc4", "Bf1xc4", "bishop takes c4"], "f1c4"),
        (PROMOTION, ["h8=q", "h8Q", "h7h8q", "h8 queen"], "h7h8q"),
        (PROMOTION, ["h8=N"], "h7h8n"),
    ],
)
def test_moves_are_read_as_people_type_them(fen, texts, move):
    assert [CHESS.start(fen).read_move(0, text) for text in texts] == [move] * len(texts)


@pytest.mark.parametrize("text", ["--", "0000", "Z0", "", "e9", "e4" * 1000])
def test_passes_and_nonsense_are_refused(text):
    with pytest.raises(UnreadableMove):
        CHESS.start(None).read_move(0, text)


@pytest.mark.parametrize(
    ("fen", "text", "offered"),
    [
        (TWO_TAKERS, "Bxc4", {"b3c4", "f1c4"}),
        (PROMOTION, "h7h8", {"h7h8q", "h7h8r", "h7h8b", "h7h8n"}),
        ("4k3/8/8/8/8/8/4K3/R6R w", "Rd1", {"a1d1", "h1d1"}),
    ],
)
def test_an_ambiguous_move_is_a_question(fen, text, offered):
    with pytest.raises(AmbiguousMove) as question:
        CHESS.start(fen).read_move(0, text)
    assert {choice.value for choice in question.value.choices} == offered


def test_an_illegal_move_says_why():
    with pytest.raises(IllegalMove, match="put your king in check"):
        after("Nc3", "4r1k1/8/8/8/8/8/4N3/4K3 w")


def test_the_third_repetition_draws_and_not_a_move_sooner():
    shuffle = "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1"
    assert after(shuffle).outcome is None
    assert after(shuffle + " Ng8").outcome == Outcome(None, "threefold repetition")


def test_the_fifty_move_rule_gives_way_to_mate():
    fen = "7k/8/6K1/8/8/8/8/R7 w - - 99 80"
    assert after("Ra2", fen).outcome == Outcome(None, "the fifty-move rule")
    assert after("Ra8", fen).outcome == Outcome(0, "checkmate")


@pytest.mark.parametrize("pasted", ['[FEN "{}"]', "  {}\n", "`{}`", "FEN: {}"])
def test_a_pasted_fen_is_unwrapped(pasted):
    assert CHESS.start(pasted.format(CASTLING)).position == CASTLING


@pytest.mark.parametrize(
    ("fen", "why"),
    [
        ("4k3/8/8/8/8/8/8/8 w", "needs a king"),
        ("4k3/8/8/8/8/8/8/P3K3 w", "first or last rank"),
        ("4k3/8/8/8/8/8/4R3/4K3 w", "not to move is in check"),
        ("8/" * 1000, "at most"),
    ],
)
def test_an_impossible_position_says_why(fen, why):
    with pytest.raises(BadPosition, match=why):
        CHESS.start(fen)


def test_the_picture_marks_last_move_check_selection_and_targets_from_the_players_side():
    state = after("e4 f5 Qh5")
    image = Image.open(io.BytesIO(state.picture(1, "g7").data)).convert("RGB")

    def colour(square, x=60, y=3):
        return image.getpixel(("hgfedcba".index(square[0]) * 80 + x, (int(square[1]) - 1) * 80 + y))

    assert colour("d1") in Shade.TRAIL.value and colour("h5") in Shade.TRAIL.value
    assert colour("e8") in Shade.CHECK.value and colour("g7") in Shade.SELECTED.value
    assert colour("g6", y=5) == TARGET and colour("g5", y=5) in Shade.PLAIN.value


def test_python_chess_reads_an_export_that_starts_with_black():
    fen = "4k3/8/8/8/8/8/p7/4K3 b - - 0 40"
    won = Outcome(1, "resignation")
    moves = [Played(1, "a2a1q", "a1=Q+"), Played(0, "e1e2", "Ke2")]
    record = Record("x", "chess", date(2027, 1, 5), ("A", "B"), (1500, None), fen, moves, won)
    game = chess.pgn.read_game(io.StringIO(CHESS.export(record)))
    assert not game.errors and game.headers["Result"] == "0-1"
    assert game.end().board().fen() == after("a1=Q Ke2", fen).position
