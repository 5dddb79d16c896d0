import math
from statistics import NormalDist

import numpy as np
import pytest

from benchmarks.gate import CASES, passes_in_its_life, trial
from matchbox.competition import promotion
from matchbox.competition.performance import performance
from matchbox.competition.promotion import Finding


@pytest.mark.parametrize("name", ["Board, half drawn", "Score 20 ± 10%", "Score 1 ± 150%"])
def test_equals_rarely_pass_in_all_their_tries_and_real_gains_nearly_always_do(name):
    case, chance = CASES[name], np.random.default_rng(2)
    assert np.mean([passes_in_its_life(case, chance, 0) for _ in range(400)]) <= 0.01
    assert np.mean([trial(case, chance, 1)[0] is Finding.BETTER for _ in range(200)]) >= 0.9
    assert not any(passes_in_its_life(case, chance, -1) for _ in range(100))


def test_the_evidence_is_a_ratio_of_normal_likelihoods():
    gains = np.random.default_rng(1).normal(0.3, 2, 5000)
    likelihoods = [
        sum(map(math.log, map(NormalDist(mean, gains.std()).pdf, gains))) for mean in (0.5, 0)
    ]
    assert promotion.evidence(gains, 0.5) == pytest.approx(np.subtract(*likelihoods), rel=1e-3)


def test_a_few_wins_prove_nothing_and_a_twin_is_neither_better_nor_worse():
    assert promotion.decide([1] * 10, 0.14) is None
    assert promotion.decide([1] * 32, 0.14) is Finding.BETTER
    assert promotion.decide([-1] * 32, 0.14) is Finding.WORSE
    assert promotion.decide([0] * 32, 0.14) is Finding.UNCLEAR


def test_a_performance_is_the_rating_that_expects_those_points():
    assert performance([(1500, [1, 1, 1, 0] * 500)]) == 1690
    assert performance([(1000, [1] * 10)]) == 1530
