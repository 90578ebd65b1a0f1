"""From a statistic's resamples to draws whose middle 95% is an interval that holds.

Plain resamples cover too little where items are few, where they share words, and near the end of a scale.
Each draw keeps its resample's place among the others, so draws stay paired across runs.
"""

from collections.abc import Sequence

import numpy as np

from ..embedding import Array
from . import bootstrap
from .quantiles import normal_scores, t_over_z

PERCENTAGES = {
    "mean",
    "weighted_mean",
    "balanced_mean",
    "f1",
    "macro_f1",
    "concordance",
    "mean_within_groups",
}
CORRELATIONS = {"pearson", "spearman"}
# Noise adds to every absolute gap, and resampling adds more. The bias is from 0.5 to 2.5 times that addition.
MEANS_OF_GAPS = {"tpr_gap", "tnr_gap", "mean_effect_size"}


def draws(statistic: str, units: Array, columns: Sequence[Array]) -> Array:
    """The value, then one draw a resample. `units` has an id for each item, or a row of two."""
    function = bootstrap.STATISTICS[statistic]
    resamples = function(units, *columns)
    value = float(resamples[0])
    if not np.isfinite(value):
        return resamples
    deviations = bootstrap.deviations(resamples[1:])
    if units.ndim == 2:
        by_pair = bootstrap.deviations(function(_pair_ids(units), *columns)[1:])
        deviations *= _crossing(deviations.var(), by_pair.var(), _kish(_sizes(units)))
    count = min(_kish(_sizes(units)), len(units))
    if statistic == "weighted_mean":
        count = min(count, _kish(columns[1]))

    error = deviations.std() / 100
    normal = _normal(deviations, units)
    if statistic in CORRELATIONS:
        drawn = 100 * _correlations(value / 100, error, len(units), normal)
    elif statistic in PERCENTAGES and 0 <= value <= 100 and _are_percentages(statistic, columns[0]):
        drawn = 100 * _shares(value / 100, error, count, normal)
    else:
        drawn = value + t_over_z(count - 1) * deviations
        if statistic in MEANS_OF_GAPS:
            bias = max(np.nanmedian(resamples[1:]) - value, 0)
            drawn -= bias * (1.5 - 0.5 * normal)
        if statistic not in bootstrap.SIGNED | PERCENTAGES and value >= 0:
            drawn = np.clip(drawn, 0, 100 if value <= 100 else None)
    return np.append(value, drawn)


def _sizes(units: Array) -> Array:
    return np.unique(units, return_counts=True)[1]


def _kish(sizes: Array) -> float:
    """The effective count of units: fewer than there are, where some of them hold most of the weight."""
    return float(sizes.sum() ** 2 / (sizes**2).sum())


def _are_percentages(statistic: str, outcomes: Array) -> bool:
    return statistic == "concordance" or bool(outcomes.min() >= 0 and outcomes.max() <= 100)


def _pair_ids(units: Array) -> Array:
    """The same for two items of the same two units, in either order."""
    smaller, larger = np.sort(units % bootstrap.BUCKETS, axis=1).T
    return 7919 * smaller + larger


def _crossing(by_unit: float, by_pair: float, count: float) -> float:
    """What to multiply deviations by when each item has two units, from their variance under two resamplings.

    Each unit moves an item's weight by half, hence the 2. What an item's two units do not explain is then
    counted for both, so it is taken off once, as in two-way clustered errors. Sharing is never taken to help.
    """
    if by_unit == 0:
        return 1.0
    shared = max(4 * by_unit - 2 * by_pair, 0) * count / max(count - 5, 1)  # the mean takes some of it up
    return float(np.sqrt(max(by_pair + shared, 2 * by_unit) / by_unit))


def _normal(deviations: Array, units: Array) -> Array:
    """Normal scores in the order of the deviations. Ties, as when all items are right, fall by chance."""
    some = np.unique(units)[:100]
    chance = bootstrap.mean(some, some % 97.0)[1:]
    scores = np.empty(len(deviations))
    scores[np.lexsort((chance, deviations.round(9)))] = normal_scores(len(deviations))
    return scores


def _shares(share: float, error: float, count: float, normal: Array) -> Array:
    """Wilson's limits, for as many yes-or-no items as would have this standard error."""
    variance = share * (1 - share)
    if variance < 1e-12:
        trials = count
    elif error < 1e-12:
        return np.full(len(normal), share)
    else:
        trials = variance / error**2
    # The variance of yes-or-no outcomes follows from their share. That of graded ones is a guess of its own.
    graded = max(1 - count / trials, 0)
    z = normal * (1 + graded * (t_over_z(count - 1) - 1))
    centre = share + z**2 / (2 * trials)
    reach = z * np.sqrt(variance / trials + z**2 / (4 * trials**2))
    return np.clip((centre + reach) / (1 + z**2 / trials), 0, 1)


def _correlations(correlation: float, error: float, count: float, normal: Array) -> Array:
    """Fisher's limits. The few resamples of a small set can all be alike, so theory has a say as well."""
    limit = 1 - 1 / (count + 1) ** 2
    correlation = float(np.clip(correlation, -limit, limit))
    resampled = (error / (1 - correlation**2)) ** 2
    theoretical = 1.06 / max(count - 3, 1)
    trust = count / (count + 30)
    spread = np.sqrt(trust * resampled + (1 - trust) * theoretical)
    return np.tanh(np.arctanh(correlation) + spread * normal)
