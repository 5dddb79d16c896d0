import math
from dataclasses import replace
from itertools import count, islice

import pytest

from matchbox.agents.learners.model import Model, Subject, starter_path
from matchbox.agents.roster import LEARNERS
from matchbox.training.recipes import recipe_for
from matchbox.training.run import Diverged, Plan, Run
from tests.support import every_game

both = pytest.mark.parametrize("learner", LEARNERS)


def small_run(
    out, subject, seed=1, steps=600, parent=None, seconds=None, command="a test", **options
):
    recipe = replace(
        recipe_for(subject),
        **{"environments": 8, "trials": 2, "longest_trial": 30, "warm_up": 16, "batch": 16},
        **{"capacity": 1024, "updates": 1},
    )
    plan = Plan(subject, out, seed, command, seconds, steps, parent)
    return Run(plan, recipe=recipe, **options)


def finish(run):
    for _ in run.train():
        pass
    return run


@every_game
@both
def test_every_learner_trains_at_every_game(tmp_path, game, learner):
    for classic in {False, game.is_contest}:
        subject = Subject(game.name, learner, classic)
        run = small_run(tmp_path / subject.filename, subject, steps=24)
        run.recipe = replace(run.recipe, longest_trial=1)
        finish(run)
        assert Model.load(run.plan.out, subject).card.steps == run.best.steps
        assert run.steps >= 24 and not run.plan.checkpoint.exists()


def test_tables_learn_breakout(tmp_path):
    subject = Subject("breakout", "qlearning", classic=True)
    recipe = replace(recipe_for(subject), trials=16, longest_trial=200)
    run = finish(Run(Plan(subject, tmp_path / "m", 1, "a test", steps=60_000), recipe=recipe))
    assert run.curve[0].score < 1.5 and run.best.score > 4


@both
def test_a_seed_and_a_step_count_give_one_model(tmp_path, learner):
    def trained(name, seed):
        run = finish(small_run(tmp_path / name, Subject("invaders", learner), seed))
        return {key: array.tobytes() for key, array in run.learner.snapshot().items()}

    assert trained("a", 1) == trained("b", 1) != trained("c", 2)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


@both
def test_a_stopped_run_resumes_where_it_was(tmp_path, learner):
    subject = Subject("invaders", learner)
    stopped = small_run(tmp_path / "m", subject)
    assert len(list(islice(stopped.train(), 31))) == 31
    stopped.save()
    resumed = small_run(tmp_path / "m", subject)
    assert resumed.resumed and (resumed.steps, resumed.curve) == (240, stopped.curve)
    for key, array in stopped.learner.snapshot().items():
        assert (resumed.learner.snapshot()[key] == array).all()
    assert finish(resumed).steps == 600 and Model.load(tmp_path / "m", subject).card.seed == 1


def test_another_command_loses_neither_the_checkpoint_nor_the_model(tmp_path):
    subject, out = Subject("invaders", "qlearning"), tmp_path / "m"
    stopped = small_run(out, subject)
    assert len(list(islice(stopped.train(), 31))) == 31
    stopped.save()
    finish(small_run(out, subject, steps=8, parent=out, command="shorter"))
    card, trained = Model.load(out, subject).card, out.read_bytes()
    assert card.commands == ("a test", "shorter") and card.steps >= 240
    finish(small_run(out, subject, steps=8, command="afresh"))
    assert (tmp_path / "m.previous").read_bytes() == trained != out.read_bytes()


def test_the_best_model_is_kept_and_not_the_last(tmp_path, monkeypatch):
    marks = iter([1, 2, 9, 3, 4, 5, 6])
    monkeypatch.setattr("matchbox.training.run.examine", lambda *_: (next(marks), 0))
    subject = Subject("invaders", "qlearning")
    finish(small_run(tmp_path / "m", subject))
    assert Model.load(tmp_path / "m", subject).card.steps == 200


def test_a_timed_run_ends_on_the_clock(tmp_path):
    subject, clock = Subject("invaders", "qlearning"), count().__next__
    run = finish(small_run(tmp_path / "m", subject, steps=None, seconds=60, clock=clock))
    assert 60 <= run.seconds <= 63 and run.curve[-1].steps == run.steps


@both
def test_a_loss_that_is_not_finite_stops_the_run_and_keeps_the_best(tmp_path, learner):
    subject = Subject("invaders", learner)
    run = small_run(tmp_path / "m", subject)
    with pytest.raises(Diverged, match="stopped being finite"):
        for _ in run.train():
            if run.steps == 240:
                snapshot = run.learner.snapshot()
                floats = {k: v * math.nan for k, v in snapshot.items() if v.dtype.kind == "f"}
                run.learner.restore(snapshot | floats)
    assert Model.load(tmp_path / "m", subject).card.steps <= 200
    assert not run.plan.checkpoint.exists()


@both
def test_training_on_from_a_model_adds_to_its_history(tmp_path, learner):
    subject = Subject("breakout", learner)
    parent = Model.load(starter_path(subject), subject).card
    run = finish(small_run(tmp_path / "m", subject, steps=16, parent=starter_path(subject)))
    card = Model.load(tmp_path / "m", subject).card
    assert card.commands == (*parent.commands, "a test") and card.rating is None
    assert card.steps >= parent.steps and run.curve[0].score > 5
