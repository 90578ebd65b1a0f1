"""Spearman's correlation under many weightings of the same items at once."""

import numpy as np

from ..embedding import Array
from ..runtime.jit import kernel

BLOCK = 64  # weightings ranked together, so that their ranks stay in the processor's cache


@kernel
def weighted_spearman(table: Array, rows: Array, x: Array, y: Array) -> Array:
    """One correlation for each column of weights. Item i has `table[rows[i]]`, and the levels x[i], y[i]."""
    correlations = np.empty(table.shape[1])
    for start in range(0, table.shape[1], BLOCK):
        width = min(BLOCK, table.shape[1] - start)
        first, second = _ranks(table, rows, x, start, width), _ranks(table, rows, y, start, width)
        xy, xx, yy = np.zeros(width), np.zeros(width), np.zeros(width)
        for item in range(len(rows)):
            weights, a, b = table[rows[item], start:], first[x[item]], second[y[item]]
            for j in range(width):
                xy[j] += weights[j] * a[j] * b[j]
                xx[j] += weights[j] * a[j] * a[j]
                yy[j] += weights[j] * b[j] * b[j]
        for j in range(width):
            correlations[start + j] = xy[j] / np.sqrt(xx[j] * yy[j])
    return correlations


@kernel
def _ranks(table: Array, rows: Array, levels: Array, start: int, width: int) -> Array:
    """The weight below each level less that above it: twice its rank about the mean, shared by ties."""
    ranks, balance = np.zeros((len(levels), width)), np.zeros(width)
    for item in range(len(rows)):
        weights, own = table[rows[item], start:], ranks[levels[item]]
        for j in range(width):
            own[j] += weights[j]
            balance[j] -= weights[j]
    for own in ranks:
        for j in range(width):
            own[j], balance[j] = balance[j] + own[j], balance[j] + 2 * own[j]
    return ranks
