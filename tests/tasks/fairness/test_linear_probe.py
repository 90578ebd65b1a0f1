import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.api import OLS, add_constant

from harness.tasks.fairness.linear_probe import LinearProbe

from .populations import Population


def share(vectors, rating):
    return LinearProbe(vectors).recovered(rating[:, None]).sum() / (len(rating) * rating.var())


def test_the_recovered_share_is_an_adjusted_r_squared():
    embedding, ratings = Population(80, 0.3, 0.3).sample(600, np.random.default_rng(0))
    peer = OLS(ratings.stereotype, add_constant(embedding.vectors.astype(float))).fit()
    assert share(embedding.vectors, ratings.stereotype) == pytest.approx(peer.rsquared_adj, abs=0.01)
    assert peer.rsquared > peer.rsquared_adj + 0.05


@given(st.integers(0, 1000))
def test_no_invertible_map_or_shift_changes_it(seed):
    random = np.random.default_rng(seed)
    embedding, ratings = Population(8, 0.3, 0.3).sample(200, random)
    mapped = embedding.vectors @ random.standard_normal((8, 8)) * random.lognormal(sigma=5, size=8)
    padded = np.column_stack([mapped + 50 * mapped.std(axis=0), mapped[:, :2], np.ones(200)])
    assert share(padded, ratings.stereotype) == pytest.approx(share(embedding.vectors, ratings.stereotype))


def test_more_dimensions_than_words_cannot_be_memorised():
    random = np.random.default_rng(0)
    assert abs(share(random.standard_normal((400, 900)), random.standard_normal(400))) < 0.2


def test_nothing_is_recovered_from_vectors_that_are_all_alike():
    assert share(np.ones((300, 4)), np.arange(300.0)) == pytest.approx(0, abs=0.01)
