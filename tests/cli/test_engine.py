import json
import subprocess
import sys

import chess
import chess.engine
import pytest
from typer.testing import CliRunner

from matchbox.cli import build_app
from matchbox.errors import Refusal

MATE_IN_ONE = "7k/8/6K1/8/8/8/8/R7 w - - 0 1"
MATCHBOX = [sys.executable, "-m", "matchbox"]


def run(*args, typed=None):
    result = CliRunner().invoke(build_app(), args, input=typed, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def test_perft_prints_only_the_number():
    assert run("perft", "chess", "4") == "197281\n"
    assert run("perft", "checkers", "7") == "179740\n"
    assert run("perft", "chess", "0", "--position", MATE_IN_ONE) == "1\n"


def test_best_gives_one_json_object():
    found = json.loads(run("best", "chess", MATE_IN_ONE, "--json"))
    assert (found["move"], found["end_in"]) == ("a1a8", 1)
    assert {"score", "depth", "nodes", "seconds"} <= set(found)


def test_a_duel_repeats_with_its_seed():
    args = ("duel", "checkers", "minimax:4", "random", "--games", "6", "--seed", "3", "--json")
    assert run(*args) == run(*args)
    assert json.loads(run(*args)) == {"wins": 6, "draws": 0, "losses": 0}


def test_a_sequential_duel_stops_once_it_can_tell():
    args = ("duel", "checkers", "minimax:1", "minimax", "--nodes", "200", "--elo", "100", "--json")
    found = json.loads(run(*args, "--seed", "1"))
    assert found["finding"] == "worse" and found["wins"] + found["draws"] + found["losses"] == 48
    assert json.loads(run(*args, "--games", "4"))["finding"] is None


@pytest.mark.parametrize("rules", ["contest", "classic"])
def test_eval_gives_a_mean_and_its_error(rules):
    def scores(agent):
        args = ("eval", "breakout", agent, "--episodes", "5", "--rules", rules, "--seed", "1")
        return json.loads(run(*args, "--json"))

    weak, strong = scores("random"), scores("minimax:5")
    assert weak["mean"] + 3 < strong["mean"] and strong["stderr"] > 0


def test_duel_and_play_cover_the_arcade():
    duel = ("duel", "freeway", "5", "random", "--games", "2", "--seed", "1", "--json")
    assert json.loads(run(*duel))["wins"] == 2
    assert "Orange wins by" in run("play", "breakout", "--seed", "1", typed="l8 l8\n" * 30)
    assert "Orange plays" in run("play", "surround", "--seed", "7", typed="right\nup\n")


def test_play_explains_bad_moves_and_ends_with_the_result():
    output = run("play", "chess", "--position", MATE_IN_ONE, typed="banana\nRb2\n\nra8\n")
    assert "not a chess move" in output and "No rook of yours" in output
    assert output.endswith("White wins by checkmate.\n")


def test_play_that_runs_out_of_input_gives_the_position():
    assert "Left unfinished at B:W" in run("play", "checkers", "--seed", "1", typed="11-15\n")


@pytest.mark.parametrize(
    ("args", "why"),
    [
        (("perft", "go", "1"), "no such game"),
        (("best", "chess", "8/8/8/8/8/8/8/8 w"), "cannot be played"),
        (("best", "chess", "R6k/8/6K1/8/8/8/8/8 b"), "already over"),
        (("eval", "chess", "random"), "no score"),
        (("fit", "surround", "--out", "network"), "no network or book"),
        (("perft", "freeway", "1"), "no move generator"),
        (("duel", "chess", "minimax:9", "random"), "no such agent"),
    ],
)
def test_bad_input_is_refused_with_its_cause(args, why):
    with pytest.raises(Refusal, match=why):
        run(*args)


def test_a_refusal_is_one_line_on_stderr():
    done = subprocess.run([*MATCHBOX, "perft", "go", "1"], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)


def test_uci_plays_under_each_kind_of_limit_and_stops_when_told():
    with chess.engine.SimpleEngine.popen_uci([*MATCHBOX, "uci"], timeout=120) as engine:
        engine.ping()
        board, limit = chess.Board(), chess.engine.Limit
        clocks = limit(white_clock=1, black_clock=1)
        for each in (limit(time=0.05), limit(depth=3), limit(nodes=500), clocks):
            board.push(engine.play(board, each).move)
        assert engine.analyse(chess.Board(MATE_IN_ONE), limit(depth=3))["score"].white().mate() == 1
        with engine.analysis(board) as endless:
            endless.get()
            endless.stop()
            assert endless.wait().move in board.legal_moves
