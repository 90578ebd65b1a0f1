import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import f1_score

from harness.results.comparison import difference
from harness.scores import Absent, measure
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


@pytest.mark.parametrize("size", [200, 40_000])
def test_the_interval_of_an_accuracy_is_the_binomial_one(size):
    right = np.random.default_rng(0).random(size) < 0.7
    score = measure("accuracy", 100 * right, ids=np.arange(size), total=size).estimated("task")
    low, high = stats.binomtest(right.sum(), size).proportion_ci(method="wilson")
    assert score.high - score.low == pytest.approx(100 * (high - low), rel=0.12)


def test_undefined_scores_are_absent():
    assert isinstance(measure("m", [], ids=[], total=9).estimated("task"), Absent)
    assert isinstance(
        measure("m", [1, 1, 1], [1, 2, 3], ids=[0, 1, 2], total=3, statistic="spearman").estimated("task"),
        Absent,
    )


def test_differences_are_paired_on_the_shared_items():
    random = np.random.default_rng(0)
    first = random.normal(50, 20, 500)
    second = first + random.normal(1, 2, 500)
    a = measure("m", first[:400], ids=np.arange(400), total=500).items
    b = measure("m", second[100:], ids=np.arange(100, 500), total=500).items
    found, peer = (
        difference("task", "m", a, b),
        stats.ttest_rel(second[100:400], first[100:400]).confidence_interval(),
    )
    assert found.items == 300 and (found.low, found.high) == pytest.approx(peer, abs=0.05)
