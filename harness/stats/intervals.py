"""95% intervals of scores, of their means and differences, and of ranks.

All of them start from draws: an array with a line for each seed, which holds the value and then the value
in each resample of the items. Draws are paired column by column, so a mean of draws is the draws of the mean.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..embedding import Array


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def estimate(draws: Array) -> Estimate:
    """The mean over seeds."""
    return _percentiles(_over_seeds(draws, 0))


def difference(a: Array, b: Array) -> Estimate:
    """The mean of `b` less that of `a`. They share their items, and each has its own seeds."""
    return _percentiles(_over_seeds(b, 1) - _over_seeds(a, 0))


def ranks(rows: Sequence[Mapping[str, Array]]) -> list[Estimate]:
    """Each row's place: one more than the rows that beat it. A row is its draws in each family.

    Two rows are compared on the mean of the families that both have: an undefined one neither costs nor pays.
    """
    families = [
        {name: _over_seeds(draws, index) for name, draws in row.items()} for index, row in enumerate(rows)
    ]
    places = []
    for own in families:
        place = np.ones_like(next(iter(own.values())))
        for other in families:
            lead = sum(other[name] - own[name] for name in own.keys() & other.keys())
            place += np.round(lead, 9) > 0
        places.append(_percentiles(place, "nearest"))
    return places


def _over_seeds(draws: Array, stream: int) -> Array:
    seeds, columns = draws.shape
    pooled = draws.mean(axis=0)
    if seeds > 1:
        offsets = (draws[:, 0] - pooled[0]) * (seeds / (seeds - 1)) ** 0.5
        pooled[1:] += np.random.default_rng(stream).choice(offsets, (columns - 1, seeds)).mean(axis=1)
    return pooled


def _percentiles(draws: Array, method: str = "linear") -> Estimate:
    low, high = np.percentile(draws[1:], [2.5, 97.5], method=method)  # type: ignore[call-overload]
    return Estimate(float(draws[0]), float(min(low, draws[0])), float(max(high, draws[0])))
