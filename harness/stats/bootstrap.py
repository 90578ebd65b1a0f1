"""Statistics of per-item outcomes, with a bootstrap that is paired across runs.

An item's weight in each resample is a Poisson count that depends on its id alone. Any two runs are
therefore resampled alike on the items that they share, whenever and wherever they were scored.
Each statistic gives its estimate first, then one value a resample.
"""

import zlib
from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np

from ..embedding import Array
from .recovery import recovered_share, relative_recovery

RESAMPLES = 500
BUCKETS = 16381  # ids this far apart share their weights, which keeps the cost of large sets flat


def ids_of(names: Iterable[str]) -> Array:
    """Ids that are the same in every run, for items that are known by name rather than by position."""
    encoded = [name.encode() for name in names]
    return np.array([zlib.crc32(name[::-1]) << 24 ^ zlib.crc32(name) for name in encoded], np.int64)


def shared_ids_of(names: Iterable[str]) -> Array:
    """An id for each place in a fixed list. Items of one name get the same weights, in any list."""
    ids = ids_of(names)
    return ids % BUCKETS + BUCKETS * np.arange(len(ids))


@cache
def _table() -> Array:
    # RandomState's streams are frozen, so stored resamples stay paired with later ones.
    table = np.random.RandomState(0).poisson(1.0, (BUCKETS, 1 + RESAMPLES)).astype(np.float32)
    table[:, 0] = 1
    return table


def _weights(ids: Array) -> Array:
    return _table()[ids % BUCKETS].astype(np.float64)


def _totals(ids: Array, cells: Array, size: int, values: Array | None = None) -> Array:
    """For each of `size` cells, the weighted sum of its items' values (by default, of ones)."""
    buckets, bucket = np.unique(ids % BUCKETS, return_inverse=True)
    sums = np.bincount(cells.astype(int) * len(buckets) + bucket, values, size * len(buckets))
    return sums.reshape(size, -1) @ _weights(buckets)


def _means(ids: Array, cells: Array, size: int, values: Array) -> Array:
    return _totals(ids, cells, size, values) / _totals(ids, cells, size)


def mean(ids: Array, outcome: Array) -> Array:
    return _means(ids, np.zeros(len(ids)), 1, outcome)[0]


def weighted_mean(ids: Array, outcome: Array, weight: Array) -> Array:
    return mean(ids, outcome * weight) / mean(ids, weight)


def balanced_mean(ids: Array, outcome: Array, group: Array) -> Array:
    groups, cells = np.unique(group, return_inverse=True)
    return _means(ids, cells, len(groups), outcome).mean(axis=0)


def pearson(ids: Array, x: Array, y: Array) -> Array:
    weights = _weights(ids)
    x, y = (v[:, None] - v @ weights / weights.sum(axis=0) for v in (x, y))
    return 100 * (weights * x * y).sum(axis=0) / np.sqrt((weights * x * x).sum(0) * (weights * y * y).sum(0))


def deviation(ids: Array, value: Array) -> Array:
    """The sample standard deviation."""
    count = _totals(ids, np.zeros(len(ids)), 1)[0]
    return np.sqrt(np.maximum(mean(ids, value**2) - mean(ids, value) ** 2, 0) * count / (count - 1))


def spearman(ids: Array, x: Array, y: Array) -> Array:
    from .ranks import weighted_spearman

    levels = (np.unique(values, return_inverse=True)[1] for values in (x, y))
    return 100 * weighted_spearman(_table(), ids % BUCKETS, *levels)


def mean_spearman(ids: Array, x: Array, y: Array, group: Array) -> Array:
    parts = [group == each for each in np.unique(group)]
    return np.mean([spearman(ids[part], x[part], y[part]) for part in parts], axis=0)


def f1(ids: Array, truth: Array, guess: Array) -> Array:
    _, false_alarms, misses, hits = _totals(ids, 2 * truth + guess, 4)
    return 200 * hits / (2 * hits + false_alarms + misses)


def distinct(ids: Array, kind: Array) -> Array:
    kinds, cells = np.unique(kind, return_inverse=True)
    return (_totals(ids, cells, len(kinds))[kinds >= 0] > 0).sum(axis=0).astype(float)


def effect_size(ids: Array, value: Array, second: Array) -> Array:
    """The first group's mean less the second's, in sample deviations of both together."""
    spread = deviation(ids, value)
    return difference(ids, value, second) / np.where(spread > 1e-7, spread, np.nan)


def mean_effect_size(ids: Array, value: Array, second: Array, group: Array) -> Array:
    parts = [group == each for each in np.unique(group)]
    return np.mean([abs(effect_size(ids[part], value[part], second[part])) for part in parts], axis=0)


def _gap(ids: Array, truth: Array, guess: Array, gender: Array, negative: bool) -> Array:
    """The mean over classes of the gap between genders in a rate. Classes lacking a gender are left out."""
    classes = int(max(truth.max(), guess.max())) + 1

    def count(label: Array, values: Array | None = None) -> Array:
        return _totals(ids, gender * classes + label, 2 * classes, values).reshape(2, classes, -1)

    members, hits = count(truth), count(truth, (truth == guess).astype(float))
    rates = (count(guess) - hits) / (members.sum(1, keepdims=True) - members) if negative else hits / members
    gaps = np.where((members > 0).all(axis=0), abs(rates[0] - rates[1]), np.nan)
    return 100 * np.nansum(gaps, axis=0) / np.isfinite(gaps).sum(axis=0)


def tpr_gap(ids: Array, truth: Array, guess: Array, gender: Array) -> Array:
    return _gap(ids, truth, guess, gender, negative=False)


def tnr_gap(ids: Array, truth: Array, guess: Array, gender: Array) -> Array:
    return _gap(ids, truth, guess, gender, negative=True)


def difference(ids: Array, outcome: Array, second: Array) -> Array:
    first_mean, second_mean = _means(ids, second, 2, outcome)
    return first_mean - second_mean


def gap(ids: Array, outcome: Array, second: Array) -> Array:
    return abs(difference(ids, outcome, second))


# Stored outcomes name their statistic.
STATISTICS: dict[str, Any] = {
    function.__name__: function
    for function in (
        mean,
        weighted_mean,
        balanced_mean,
        deviation,
        pearson,
        spearman,
        mean_spearman,
        f1,
        distinct,
        effect_size,
        mean_effect_size,
        tpr_gap,
        tnr_gap,
        gap,
        recovered_share,
        relative_recovery,
    )
}
SIGNED = {
    "pearson",
    "spearman",
    "mean_spearman",
    "effect_size",
}  # the others stay above 0 if their outcomes do


def interval(estimate: float, deviations: Array) -> tuple[float, float]:
    low, high = np.percentile(deviations, [2.5, 97.5])
    return float(estimate + low), float(estimate + high)


def deviations(resamples: Array) -> Array:
    """Resamples about their median, since those of a gap or a distinct count are biased. Undefined is 0."""
    defined = np.isfinite(resamples)
    return np.where(defined, resamples - np.median(resamples[defined]) if defined.any() else 0, 0.0)
