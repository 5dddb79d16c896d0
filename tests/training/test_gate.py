from pathlib import Path

import pytest

from matchbox.agents.learners.model import Subject, starter_path
from matchbox.competition.promotion import Finding
from matchbox.training import gate as gates
from tests.nightly.stable import damaged


def verdict(subject, candidate, champion, seconds=600):
    damaged(subject)
    paths = {"starter": starter_path(subject), "damaged": Path("damaged")}
    *_, report = gates.gate(subject, paths[candidate], paths[champion], 500, 1, seconds)
    return report


@pytest.mark.parametrize(
    "subject", [Subject("checkers", "qlearning"), Subject("surround", "dqn")], ids=str
)
def test_on_a_board_the_stronger_passes_and_the_weaker_is_rejected(subject):
    up, down = verdict(subject, "starter", "damaged"), verdict(subject, "damaged", "starter")
    assert up.finding is Finding.BETTER and up.candidate > 0.8 and up.rating > 900
    assert down.finding is Finding.WORSE and down.candidate < 0.2 and down.rating is None


def test_a_model_is_no_better_than_itself():
    assert verdict(Subject("breakout", "dqn"), "starter", "starter").finding is Finding.UNCLEAR


def test_with_no_time_nothing_passes():
    report = verdict(Subject("breakout", "qlearning"), "starter", "damaged", seconds=0)
    assert (report.finding, report.pairs, report.out_of_time) == (Finding.UNCLEAR, 0, True)


def test_beating_the_champion_is_not_enough_for_one_that_loses_ground(monkeypatch):
    monkeypatch.setattr(gates.promotion, "decide", lambda *_: Finding.BETTER)
    report = verdict(Subject("checkers", "qlearning"), "damaged", "starter")
    assert report.finding is Finding.WORSE and report.lost_ground
