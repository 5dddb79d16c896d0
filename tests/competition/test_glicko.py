import glicko2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from matchbox.competition import farming
from matchbox.competition.glicko import Rating

ratings = st.builds(Rating, st.floats(400, 2800), st.floats(45, 300), st.floats(0.04, 0.09))


@pytest.mark.parametrize(
    ("before", "results", "after"),
    [
        (
            Rating(1500, 200),
            [(Rating(1400, 30), 1), (Rating(1550, 100), 0), (Rating(1700, 300), 0)],
            (1464.05, 151.52, 0.059996),
        ),
        (Rating(2200, 60), [(Rating(1500, 60), 0)] * 5, (2098.185, 60.578, 0.060310)),
    ],
)
def test_reference_values(before, results, after):
    found = before.after(results)
    assert (found.value, found.deviation) == pytest.approx(after[:2], abs=0.005)
    assert found.volatility == pytest.approx(after[2], abs=1e-6)


@given(ratings, ratings, st.sampled_from([0, 0.5, 1]))
def test_it_agrees_with_another_implementation(own, other, points):
    engine = glicko2.RatingEngine(tau=0.5)
    for name, rating in (("own", own), ("other", other)):
        player = engine.pool.get_or_create(name)
        player.mu, player.phi = (rating.value - 1500) / 173.7178, rating.deviation / 173.7178
        player.sigma = rating.volatility
    period = glicko2.RatingPeriod(id="only")
    period.add_match(glicko2.MatchResult("own", "other", points))
    engine.process_period(period)
    theirs, ours = engine.pool.get("own"), own.after([(other, points)])
    assert ours.value == pytest.approx(1500 + theirs.mu * 173.7178, abs=0.01)
    assert ours.deviation == pytest.approx(theirs.phi * 173.7178, abs=0.01)
    assert ours.volatility == pytest.approx(theirs.sigma, abs=1e-6)


def test_idling_makes_a_rating_provisional_again():
    settled = Rating(1800, 60)
    assert not settled.provisional and settled.after_idling(100).provisional
    assert settled.after_idling(10**6) == Rating(1800, 350)


@given(ratings, ratings, st.lists(st.sampled_from([0, 0.5, 1]), min_size=1, max_size=60))
def test_no_run_of_results_farms_more_than_the_limit(own, other, results):
    changes = []
    for points in results:
        earned = own.after([(other, points)])
        after = farming.limited(own, earned, changes)
        assert after.value <= earned.value
        changes.append(after.value - own.value)
        own = after
    assert sum(changes) <= max(farming.DAILY_GAIN, changes[0]) + 1e-6
