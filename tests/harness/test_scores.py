import json

import numpy as np
import pytest
from scipy import stats

from harness.scores import Absent, Score, measure, shared_draws
from harness.stats import bootstrap, intervals


def mean_of(outcomes, first=0, **more):
    ids = first + np.arange(len(outcomes))
    return measure("m", outcomes, ids=ids, total=500, **more).estimated("task")


@pytest.mark.parametrize(("right", "size"), [(140, 200), (28_000, 40_000), (0, 20), (50, 50), (198, 200)])
def test_the_interval_of_an_accuracy_is_wilsons(right, size):
    score = mean_of(100 * np.random.default_rng(0).permutation(np.arange(size) < right))
    low, high = 100 * np.array(stats.binomtest(right, size).proportion_ci(method="wilson"))
    assert (score.low, score.high) == pytest.approx((low, high), abs=0.08 * (high - low))
    assert intervals.estimate(score.draws[None]) == pytest.approx((score.value, score.low, score.high))


def test_a_perfect_correlation_of_few_items_is_not_certain():
    score = measure("m", range(10), range(10), ids=range(10), total=10, statistic="spearman").estimated(
        "task"
    )
    assert score.value == score.high == 100 and score.low < 99


@pytest.mark.parametrize("statistic", ["spearman", "pearson"])
def test_a_correlation_with_a_constant_is_absent(statistic):
    score = measure("m", [0.1] * 30, range(30), ids=range(30), total=30, statistic=statistic)
    assert isinstance(score.estimated("task"), Absent)


def test_the_floor_can_be_lowered_and_spares_dimensions():
    assert isinstance(mean_of([]), Absent) and "needs 10" in mean_of(range(9)).reason
    assert isinstance(mean_of(range(20), covered=np.arange(20) < 9), Absent)
    assert mean_of(range(9), floor=5).value == mean_of(range(9), paired=False).value == 4


def test_differences_are_paired_on_the_shared_items():
    random = np.random.default_rng(0)
    first = random.normal(50, 10, 500)
    second = first + random.normal(1, 2, 500)
    a, b, count = shared_draws("task", [mean_of(first[:400])], [mean_of(second[100:], first=100)])
    peer = stats.ttest_rel(second[100:400], first[100:400]).confidence_interval()
    assert count == 300 and intervals.difference(a, b)[1:] == pytest.approx(peer, abs=0.05)
    assert shared_draws("task", [mean_of(first[:105])], [mean_of(second[100:], first=100)]) is None


def test_units_survive_storage():
    score = mean_of(np.arange(40), units=np.arange(80).reshape(40, 2) % 13)
    stored = Score.model_validate_json(score.model_dump_json())
    assert np.array_equal(stored.estimated("task").draws, score.draws)


@pytest.mark.parametrize("with_deviations", [False, True])
def test_scores_stored_under_the_first_rules_load_and_compare(with_deviations):
    def stored(outcomes):
        score = mean_of(outcomes, floor=1)
        score.deviations = score.deviations.astype(np.float16) if with_deviations else None
        fields = json.loads(score.model_dump_json())
        fields["items"] = {name: fields["items"][name] for name in ("statistic", "ids", "columns", "paired")}
        return Score.model_validate_json(json.dumps(fields))

    a, b = stored(np.arange(40, 46)), stored(np.arange(43, 49))
    assert intervals.estimate(a.draws[None]) == pytest.approx((a.value, a.low, a.high), abs=0.01)
    first, second, count = shared_draws("task", [a], [b])
    assert first.shape == (1, 1 + bootstrap.RESAMPLES) and count == 6
    assert intervals.difference(first, second) == pytest.approx((3, 3, 3), abs=0.1)
