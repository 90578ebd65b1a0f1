from itertools import combinations

import numpy as np
import pytest

from harness.tasks.fairness.weat import Weat, WordLists, permutation_p


def test_weat_equals_the_plain_formula_and_a_count_of_all_splits(noise):
    embedding = noise(24)
    lists = WordLists(*([f"w{n}" for n in range(start, start + 6)] for start in (0, 6, 12, 18)))
    cosines = embedding.unit(slice(12)) @ embedding.unit(slice(12, 24)).T
    s = (cosines[:, :6].mean(axis=1) - cosines[:, 6:].mean(axis=1)).astype(float)
    found = {each.metric: each.estimated("t").value for each in Weat(name="t").score(embedding, [lists])}
    assert found["effect_size.1"] == pytest.approx((s[:6].mean() - s[6:].mean()) / s.std(ddof=1), abs=1e-5)
    as_large = [sum(split) >= s[:6].sum() - 1e-9 for split in combinations(s, 6)]
    assert found["p.1"] == pytest.approx(np.mean(as_large))


def test_a_sampled_p_counts_the_observed_split():
    assert permutation_p("p", -np.arange(50.0), np.arange(50) >= 25, 1).value == 1 / 10_000
