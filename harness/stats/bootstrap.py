"""Statistics of per-item outcomes, with a bootstrap that is paired across runs.

An item's weight in each resample is a Poisson count that depends on its id alone. Any two runs are
therefore resampled alike on the items that they share, whenever and wherever they were scored.
An item with a row of two ids, such as a pair of words, gets the mean of their weights.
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
RANKS_AT_ONCE = 1 << 21  # items times resamples, which bounds the memory of a large set
BUCKETS = 16381  # ids this far apart share their weights, which keeps the cost of large sets flat


def ids_of(names: Iterable[str]) -> Array:
    """Ids that are the same in every run, for items that are known by name rather than by position."""
    encoded = [name.encode() for name in names]
    return np.array([zlib.crc32(name[::-1]) << 24 ^ zlib.crc32(name) for name in encoded], np.int64)


@cache
def _table() -> Array:
    # RandomState's streams are frozen, so stored resamples stay paired with later ones.
    table = np.random.RandomState(0).poisson(1.0, (BUCKETS, 1 + RESAMPLES)).astype(np.float32)
    table[:, 0] = 1
    return table


def _weights(ids: Array, columns: slice = slice(None)) -> Array:
    if ids.ndim == 2:
        return (_weights(ids[:, 0], columns) + _weights(ids[:, 1], columns)) / 2
    return _table()[ids % BUCKETS, columns].astype(np.float64)


def _totals(ids: Array, cells: Array, size: int, values: Array | None = None) -> Array:
    """For each of `size` cells, the weighted sum of its items' values (by default, of ones)."""
    if ids.ndim == 2:
        return (_totals(ids[:, 0], cells, size, values) + _totals(ids[:, 1], cells, size, values)) / 2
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


def concordance(ids: Array, won: Array, contests: Array) -> Array:
    """The share of comparisons between two items that came out right, from each item's count of both."""
    shares = (
        100 * _totals(ids, np.zeros(len(ids)), 1, won)[0] / _totals(ids, np.zeros(len(ids)), 1, contests)[0]
    )
    # An item that is drawn again also counts again in the comparisons of all the others.
    return shares[0] + 2 * (shares - shares[0])


def mean_within_groups(ids: Array, outcome: Array, group: Array) -> Array:
    """The mean of outcomes that a group's items give each other, which doubles the influence of each.

    The groups and their sizes are taken as fixed.
    """
    _, cells, sizes = np.unique(group, return_inverse=True, return_counts=True)
    group_means = np.bincount(cells, outcome) / sizes
    return mean(ids, outcome.mean() + 2 * (outcome - group_means[cells]))


def pearson(ids: Array, x: Array, y: Array) -> Array:
    x, y = x - np.median(x), y - np.median(y)  # exactly 0 where all are alike
    powers = np.array([np.ones_like(x), x, y, x * x, y * y, x * y])
    count, sum_x, sum_y, xx, yy, xy = powers @ _weights(ids)
    covariance = xy - sum_x * sum_y / count
    return 100 * covariance / np.sqrt((xx - sum_x**2 / count) * (yy - sum_y**2 / count))


def deviation(ids: Array, value: Array) -> Array:
    """The sample standard deviation."""
    count = _totals(ids, np.zeros(len(ids)), 1)[0]
    return np.sqrt(np.maximum(mean(ids, value**2) - mean(ids, value) ** 2, 0) * count / (count - 1))


def spearman(ids: Array, x: Array, y: Array) -> Array:
    step = max(RANKS_AT_ONCE // len(ids), 1)
    blocks = [slice(start, start + step) for start in range(0, 1 + RESAMPLES, step)]
    return np.concatenate([_weighted_spearman(x, y, _weights(ids, block)) for block in blocks])


def _weighted_spearman(x: Array, y: Array, weights: Array) -> Array:
    weights = weights.astype(np.float32)
    first, second = _ranks(x, weights), _ranks(y, weights)

    def product(a: Array, b: Array) -> Array:
        return (weights * a * b).sum(axis=0, dtype=np.float64)

    return 100 * product(first, second) / np.sqrt(product(first, first) * product(second, second))


def _ranks(values: Array, weights: Array) -> Array:
    """In each resample, the weight below each value less that above it: twice its rank about the mean.

    scipy takes no weights, so it would have to sort every resample anew.
    """
    order = np.argsort(values)
    running = np.zeros((len(values) + 1, weights.shape[1]), weights.dtype)
    np.cumsum(weights[order], axis=0, out=running[1:])
    below = running[np.searchsorted(values[order], values, "left")]
    above = running[-1] - running[np.searchsorted(values[order], values, "right")]
    return below - above


def mean_spearman(ids: Array, x: Array, y: Array, group: Array) -> Array:
    parts = [group == each for each in np.unique(group)]
    return np.mean([spearman(ids[part], x[part], y[part]) for part in parts], axis=0)


def f1(ids: Array, truth: Array, guess: Array) -> Array:
    _, false_alarms, misses, hits = _totals(ids, 2 * truth + guess, 4)
    return 200 * hits / (2 * hits + false_alarms + misses)


def macro_f1(ids: Array, credit: Array, truth: Array, guess: Array) -> Array:
    """The mean F1 of the classes that occur in `truth`. A right guess has a `credit` of up to 100."""
    classes = int(max(truth.max(), guess.max())) + 1
    members = _totals(ids, truth, classes)
    scores = 2 * _totals(ids, truth, classes, credit) / (members + _totals(ids, guess, classes))
    return np.where(members > 0, scores, 0).sum(axis=0) / (members > 0).sum(axis=0)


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
    """A resample in which the other group leads is negative, so that the interval can reach 0."""
    differences = difference(ids, outcome, second)
    return differences if differences[0] >= 0 else -differences


# Stored outcomes name their statistic.
STATISTICS: dict[str, Any] = {
    function.__name__: function
    for function in (
        mean,
        weighted_mean,
        balanced_mean,
        concordance,
        mean_within_groups,
        deviation,
        pearson,
        spearman,
        mean_spearman,
        f1,
        macro_f1,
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


def deviations(resamples: Array) -> Array:
    """Resamples about their median, since those of a gap or a distinct count are biased. Undefined is 0."""
    defined = np.isfinite(resamples)
    return np.where(defined, resamples - np.median(resamples[defined]) if defined.any() else 0, 0.0)
