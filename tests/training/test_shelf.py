from dataclasses import replace

import numpy as np

from matchbox.agents.learners.model import Subject
from matchbox.training import shelf
from matchbox.training.experience import Episode, expand
from matchbox.training.recipes import recipe_for
from matchbox.training.transitions import Transitions
from tests.support import FOOLS_MATE

SUBJECT = Subject("chess", "dqn")
RECIPE = recipe_for(SUBJECT)
MATE = Episode(None, [(ply % 2, move) for ply, move in enumerate(FOOLS_MATE)])


def loaded(cache, recipe=RECIPE):
    return Transitions.of(expand(SUBJECT, recipe, [MATE], cache).transitions)


def test_the_cache_gives_what_playing_would_even_if_it_is_cut_short(tmp_path, monkeypatch):
    loaded(tmp_path)
    (file,) = tmp_path.iterdir()
    file.write_bytes(file.read_bytes()[:100])
    np.testing.assert_equal(loaded(tmp_path), played := loaded(None))
    assert loaded(tmp_path, replace(RECIPE, discount=0.5)).discounts.max() == 0.5
    monkeypatch.setattr("matchbox.training.experience._replay", None)
    np.testing.assert_equal(loaded(tmp_path), played)
    monkeypatch.setattr(shelf, "MOST_BYTES", file.stat().st_size)
    loaded(tmp_path)
    assert len(list(tmp_path.iterdir())) == 1


def test_no_part_of_an_episode_that_will_not_replay_is_used():
    broken = [Episode(None, [*MATE.actions[:3], (1, "a1a1")]), Episode("no position", [])]
    after_the_end = Episode(None, [*MATE.actions, (0, "a2a3")])
    stored = expand(SUBJECT, RECIPE, [*broken, after_the_end, MATE])
    assert (len(stored.transitions), stored.unplayable) == (4, 3)
