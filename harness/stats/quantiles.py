"""Quantiles of the normal and t distributions, without the time that scipy takes to import."""

from functools import cache
from statistics import NormalDist

import numpy as np

from ..embedding import Array

Z = NormalDist().inv_cdf(0.975)
# The 97.5th percentile of t by degrees of freedom. Its logarithm is nearly linear in their inverse.
_T = {np.inf: Z, 10: 2.2281, 5: 2.5706, 3: 3.1824, 2: 4.3027, 1.5: 6.0167, 1.2: 8.6488, 1: 12.7062}


def t_over_z(freedom: float) -> float:
    """How many times wider a 95% interval is when its variance has only this many degrees of freedom."""
    inverses = 1 / np.array(list(_T))
    return float(np.exp(np.interp(1 / max(freedom, 1), inverses, np.log(list(_T.values()))))) / Z


@cache
def normal_scores(count: int) -> Array:
    """That many rising values, spread as a standard normal is."""
    return np.array([NormalDist().inv_cdf(place / (count + 1)) for place in range(1, count + 1)])


def middle_95(values: Array) -> Array:
    """The two ends, along the last axis."""
    # Of numpy's rules, this one leaves 2.5% of the distribution on each side. The default leaves 2.7%.
    return np.percentile(values, [2.5, 97.5], axis=-1, method="weibull")
