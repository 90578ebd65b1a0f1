import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from harness.stats import intervals
from harness.stats.quantiles import Z, t_over_z

SIMULATION = runpy.run_path(str(Path(__file__).parents[3] / "benchmarks/intervals.py"))
QUICK = [
    "accuracy(200, 97)",
    "correlation(spearman, 30, 0.7, 39)",
    "correlation(concordance, 65, 0.7, 49)",
    "analogy(1, 30, 60)",
    "clustering(neighbours, 9, 5)",
    "over_seeds(2, 1)",
    "over_seeds(3, 5)",
    "seeded_difference((3, 3), 1)",
]


def test_intervals_cover_the_truth():
    """300 trials tell a case's coverage only to within 2.5 points, and their mean to within 1."""
    found = {name: SIMULATION["coverage"](name, 300) for name in QUICK}
    assert all(91.5 <= each <= 98.5 for each in found.values()), found
    assert 93 <= np.mean(list(found.values())) <= 97


def test_the_best_of_nearly_tied_rows_is_covered():
    assert SIMULATION["coverage"]("rank(1, 0.01, 1)", 200) >= 93


@pytest.mark.parametrize("freedom", [1, 1.1, 1.35, 1.7, 2, 2.5, 4, 7, 30, 1000])
def test_t_is_scipys(freedom):
    assert Z * t_over_z(freedom) == pytest.approx(stats.t.ppf(0.975, freedom), rel=0.005)


@pytest.mark.parametrize("seeds", [2, 3, 10])
def test_without_item_noise_the_interval_is_students(seeds):
    values = np.random.default_rng(0).normal(size=seeds)
    found = intervals.estimate(np.repeat(values[:, None], 501, axis=1))
    assert found[1:] == pytest.approx(stats.ttest_1samp(values, 0).confidence_interval(), abs=0.01)


def row(value, seed, seeds=3):
    random = np.random.default_rng(seed)
    return value + random.normal(0, 0.3, (seeds, 1)) + np.append(0, random.normal(size=500))


def test_the_order_of_rows_and_seeds_changes_nothing():
    a, b = row(50, 0), row(51, 1)
    forward, backward = intervals.difference(a, b), intervals.difference(b[::-1], a)
    assert forward == pytest.approx((-backward.value, -backward.high, -backward.low))
    rows = [{"one": row(2 * n, n), "two": row(n, 10 + n, seeds=2)} for n in range(6)]
    assert intervals.ranks(rows[::-1]) == intervals.ranks(rows)[::-1]


def test_ranks_tell_apart_only_rows_that_differ():
    rows = [{"one": row(value, value)} for value in (90, 51, 50, 10)]
    rows[0]["undefined for the others"] = row(-500, 0)
    assert [each[1:] for each in intervals.ranks(rows)] == [(1, 1), (2, 3), (2, 3), (4, 4)]
    assert intervals.ranks(rows[:1]) == [(1, 1, 1)]
    assert intervals.ranks([rows[1], rows[1]]) == [(1, 1, 2), (1, 1, 2)]


def test_comparing_imports_nothing_slow():
    code = """
import sys
from harness.scores import measure, shared_draws
from harness.stats.intervals import difference
score = measure("m", range(20), [n % 7 for n in range(20)], ids=range(20), total=20, statistic="spearman")
difference(*shared_draws("task", [score] * 2, [score])[:2])
assert not {"numba", "scipy"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-P", "-c", code], check=True)
