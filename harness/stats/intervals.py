"""95% intervals of scores, of their means and differences, and of ranks.

All of them start from draws: an array with a line for each seed, which holds the value and then the value
in each resample of the items. Draws are paired column by column, so a mean of draws is the draws of the mean.
With one seed, an interval says nothing of how other seeds would score.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations
from math import hypot, sqrt
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from ..embedding import Array
from .quantiles import Z, middle_95, t_over_z

# How soon t takes over from the normal as the seeds' share of the variance grows. Welch's rule is too slow
# for two seeds, and covers 87%. Chosen on normal noise; benchmarks/intervals.py checks it on scores.
SEED_SHARE_POWER = 1.2


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def estimate(draws: Array) -> Estimate:
    """The mean over seeds. With few seeds that disagree, the interval can pass the ends of the scale."""
    return _sum_of_means([draws])


def difference(a: Array, b: Array) -> Estimate:
    """The mean of `b` less that of `a`. They share their items, and each has its own seeds."""
    return _sum_of_means([b, -a])


def differences(a: Array, b: Array) -> list[Estimate]:
    """`difference` for each of a stack of scores, in much less time than one by one."""
    return [Estimate(*line) for line in _sums_of_means([b, -a]).tolist()]


def ranks(rows: Sequence[Mapping[str, Array]]) -> list[Estimate]:
    """Each row's place: one more than the rows that beat it. A row is its draws in each family.

    Two rows are compared on the mean of the families that both have: an undefined one neither costs nor pays.
    The interval runs over every place that the rows which are clearly ahead or behind leave open.
    """
    leads = np.zeros((len(rows), len(rows)))  # of each other row, in units of the interval's side toward 0
    for own, other in combinations(range(len(rows)), 2):
        leads[own, other] = _lead(rows[own], rows[other])
        leads[other, own] = -leads[own, other]
    places = []
    for own, line in enumerate(leads):
        rivals = np.delete(line, own)
        clear = _clear_lead(rivals)
        place = 1 + (rivals > 0).sum()
        best = 1 + (rivals > clear).sum()
        worst = len(rows) - (rivals < -clear).sum()
        places.append(Estimate(float(place), float(best), float(worst)))
    return places


def _lead(own: Mapping[str, Array], other: Mapping[str, Array]) -> float:
    """Beyond 1 either way, the 95% interval of `other` less `own` leaves out 0."""
    shared = sorted(own.keys() & other.keys())
    if not shared:
        return 0.0
    terms = _totals([other[name] for name in shared]) + _totals([-own[name] for name in shared])
    value, low, high = _sum_of_means(terms)
    margin = value - low if value > 0 else high - value
    return round(value, 9) / max(margin, 1e-12)


def _totals(families: Sequence[Array]) -> list[Array]:
    """Families are added seed by seed. Those that were scored on another number of seeds stay apart."""
    by_seeds = defaultdict(list)
    for draws in families:
        by_seeds[len(draws)].append(draws)
    return [np.sum(group, axis=0) for group in by_seeds.values()]


def _clear_lead(leads: Array) -> float:
    """The lead that counts as clear, by Holm's rule: the more close rivals, the more chances of a fluke."""
    close = len(leads)
    while True:
        clear = NormalDist().inv_cdf(1 - 0.05 / max(close, 2)) / Z
        still_close = 1 + int((abs(leads) <= clear).sum())
        if still_close >= close:
            return clear
        close = still_close


def _sum_of_means(terms: Sequence[Array]) -> Estimate:
    """Each term is the draws of one row, with seeds of its own."""
    return Estimate(*_sums_of_means([draws[None] for draws in terms])[0].tolist())


def _sums_of_means(terms: Sequence[Array]) -> Array:
    """The same for a stack of scores at once: a line of value, low and high for each."""
    pooled = np.sum([draws.mean(axis=1, dtype=float) for draws in terms], axis=0)
    value, resamples = pooled[:, 0], pooled[:, 1:]
    low, high = middle_95(resamples)
    below, above = np.maximum(value - low, 0), np.maximum(high - value, 0)

    if seeded := [draws for draws in terms if draws.shape[1] > 1]:
        seeds = np.array([draws.shape[1] for draws in seeded])[:, None]
        between = np.array([draws[..., 0].var(axis=1, ddof=1) for draws in seeded]) / seeds
        # Seeds also differ item by item, and the resamples of their mean already hold that variance.
        by_item = [(draws[..., 1:] - draws[..., :1]).var(axis=1, ddof=1).mean(axis=1) for draws in seeded]
        excesses = (between - np.array(by_item) / seeds).sum(axis=0)
        variances = resamples.var(axis=1)
        for score in np.flatnonzero(excesses > 0):
            excess = excesses[score]
            freedom = _freedom(between[:, score], seeds[:, 0] - 1)
            seed_share = min(sqrt(excess * between[:, score].sum()) / (variances[score] + excess), 1)
            widening = 1 + (t_over_z(freedom) - 1) * seed_share**SEED_SHARE_POWER
            below[score] = widening * hypot(below[score], Z * sqrt(excess))
            above[score] = widening * hypot(above[score], Z * sqrt(excess))
    return np.stack([value, value - below, value + above], axis=1)


def _freedom(variances: Array, freedoms: Array) -> float:
    """Those of a sum of variances: midway between Welch's, too few for so few seeds, and their sum."""
    welch = variances.sum() ** 2 / (variances**2 / freedoms).sum()
    return sqrt(welch * freedoms.sum())
