"""Counting the comparisons in which predictions order two items as their ratings do."""

import numpy as np

from ..embedding import Array


def comparisons(predicted: Array, ratings: Array, known: Array) -> tuple[Array, Array]:
    """For each item, the comparisons that it wins, and all that it has: one with each item of another rating.

    Equal predictions win half. A win is worth the product of how far the two items are `known`, from 0 to 1.
    """
    if not len(ratings):
        return np.zeros(0), np.zeros(0)
    _, levels, sizes = np.unique(ratings, return_inverse=True, return_counts=True)
    places = np.unique(predicted, return_inverse=True)[1]
    below = _weight_below(places, levels, known)
    above = _weight_below(places.max() - places, levels.max() - levels, known)
    return known * (below + above), len(ratings) - sizes[levels]


def _weight_below(places: Array, levels: Array, weights: Array) -> Array:
    """The weight of the items at a lower level and a lower place, with half that at the same place.

    A lower level differs first in a bit that is 0 there and 1 here, so one sort for each bit finds them all.
    """
    total = np.zeros(len(places))
    for bit in range(int(levels.max()).bit_length()):
        prefixes = levels >> bit
        keys = prefixes * len(places) + places
        order = np.argsort(keys)
        running = np.append(0, np.cumsum(weights[order]))
        start = (prefixes - 1) * len(places)
        before = running[np.searchsorted(keys[order], start)]
        lower = running[np.searchsorted(keys[order], start + places, "left")]
        lower_or_equal = running[np.searchsorted(keys[order], start + places, "right")]
        total += np.where(prefixes % 2 == 1, (lower + lower_or_equal) / 2 - before, 0)
    return total
