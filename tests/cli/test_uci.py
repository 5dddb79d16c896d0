"""A UCI session, line by line. `test_engine` drives the real process."""

from io import StringIO

import pytest

from matchbox.cli.uci import UciSession

MATE_IN_ONE = "position fen 7k/8/6K1/8/8/8/8/R7 w - - 0 1"


def said(*lines):
    output = StringIO()
    UciSession(output).run(lines)
    return output.getvalue().splitlines()


def answers(*lines):
    return [line.split()[1] for line in said(*lines) if line.startswith("bestmove")]


def test_a_smaller_hash_fills_sooner():
    def fullness(megabytes):
        info = said(f"setoption name hash value {megabytes}", "go nodes 50000")[-2].split()
        return int(info[info.index("hashfull") + 1])

    assert any(line.startswith("option name Hash type spin") for line in said("uci"))
    assert fullness(1) > 4 * fullness(32)


@pytest.mark.parametrize(
    "option", ["Hash value lots", "Hash", "Nonsense value 1", "OwnBook value 2"]
)
def test_a_bad_option_is_reported_and_play_goes_on(option):
    first, *_, last = said(f"setoption name {option}", MATE_IN_ONE, "go depth 2")
    assert first.startswith("info string Cannot set") and last == "bestmove a1a8"


@pytest.mark.parametrize(
    "limit", ["wtime 0 btime 0", "wtime -5 btime 1 movestogo 0", "movetime 0", "nodes 0", "mate 1"]
)
def test_it_answers_well_however_little_it_is_given(limit):
    assert answers(MATE_IN_ONE, f"go {limit}") == ["a1a8"]


def test_an_endless_search_that_has_found_mate_still_waits_for_stop():
    lines = said(MATE_IN_ONE, "go infinite", "isready", "stop")
    assert lines.index("readyok") < lines.index("bestmove a1a8")


@pytest.mark.parametrize("ending", ["ponderhit", "stop"])
def test_pondering_gives_exactly_one_answer(ending):
    assert answers(MATE_IN_ONE, "go ponder wtime 1000 btime 1000", ending, "ponderhit") == ["a1a8"]


def test_searchmoves_limits_the_choice():
    assert answers(MATE_IN_ONE, "go depth 3 searchmoves a1a2") == ["a1a2"]


def test_positions_may_go_forward_back_or_wrong():
    fools = "position startpos moves f2f3 e7e5 g2g4"
    steps = "position startpos moves f2f3", fools, f"{fools} d8h4", fools, f"{fools} e1e8", fools
    found = answers(*(line for step in steps for line in (step, "go depth 2")))
    assert found[1:] == ["d8h4", "0000", "d8h4", "0000", "d8h4"]
