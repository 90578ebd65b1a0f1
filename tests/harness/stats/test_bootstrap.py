import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import f1_score

from harness.stats import bootstrap


@given(st.integers(0, 10_000))
def test_each_resample_is_the_statistic_of_the_repeated_items(seed):
    random = np.random.default_rng(seed)
    ids, (x, y) = random.choice(50_000, 60, replace=False), random.integers(0, 7, (2, 60)).astype(float)
    peers = {
        "spearman": lambda x, y: 100 * stats.spearmanr(x, y).statistic,
        "pearson": lambda x, y: 100 * stats.pearsonr(x, y).statistic,
    }
    for column in 0, 1, 17:
        repeated = np.repeat(np.arange(60), bootstrap._weights(ids)[:, column].astype(int))
        for name, peer in peers.items():
            assert getattr(bootstrap, name)(ids, x, y)[column] == pytest.approx(
                peer(x[repeated], y[repeated])
            )
        assert bootstrap.f1(ids, x % 2, y % 2)[column] == pytest.approx(
            100 * f1_score(x[repeated] % 2, y[repeated] % 2)
        )


def test_an_item_of_two_units_has_the_mean_of_their_weights():
    random = np.random.default_rng(0)
    units, outcomes = random.integers(30, size=(100, 2)), random.random(100)
    weights = bootstrap._weights(units[:, 0]) + bootstrap._weights(units[:, 1])
    assert bootstrap.mean(units, outcomes) == pytest.approx(outcomes @ weights / weights.sum(axis=0))


def test_spearman_is_the_same_in_blocks(monkeypatch):
    x, y = np.random.default_rng(0).integers(0, 9, (2, 50))
    whole = bootstrap.spearman(np.arange(50), x, y)
    monkeypatch.setattr(bootstrap, "RANKS_AT_ONCE", 5000)
    assert bootstrap.spearman(np.arange(50), x, y) == pytest.approx(whole)
