import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.stats.concordance import comparisons


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 9), st.sampled_from([0, 0.5, 1])), min_size=1))
def test_the_counts_are_those_of_comparing_every_two_items(rows):
    predicted, ratings, known = np.array(rows, float).T
    differ = ratings[:, None] != ratings
    agree = (1 + np.sign(predicted[:, None] - predicted) * np.sign(ratings[:, None] - ratings)) / 2
    won, contests = comparisons(predicted, ratings, known)
    assert won == pytest.approx(known * ((agree * differ) @ known))
    assert np.array_equal(contests, differ.sum(axis=1))
