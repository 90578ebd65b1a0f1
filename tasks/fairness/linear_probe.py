"""A least-squares probe whose result does not depend on how the vectors are turned, stretched or shifted."""

import numpy as np

from harness.embedding import Array, unit_rows

MOST_DIMENSIONS = 1000
ROUNDS = 3
ROUNDING_NOISE = 1e-11  # an axis with less of the largest axis's variance holds only float32's errors


class LinearProbe:
    """Fitted to some words' vectors, for any of their ratings."""

    def __init__(self, vectors: Array) -> None:
        points = _leading_axes(_standardised(vectors), min(MOST_DIMENSIONS, len(vectors) // 2))
        # Lengths are levelled only after whitening, or one huge dimension would set them all.
        for _ in range(ROUNDS):
            points = unit_rows(_whitened(points))
        constant = np.full(len(points), len(points) ** -0.5)
        self.basis = np.column_stack([constant, _whitened(points)])
        self.leverage = (self.basis**2).sum(axis=1)
        self.dimensions = self.basis.shape[1] - 1

    def recovered(self, ratings: Array, weights: Array | None = None) -> Array:
        """For each word, how much of its squared ratings is recovered, summed over the ratings' columns.

        The sum over words, as a share of that of the squares, is an adjusted R²: it estimates what the best
        linear map would recover, and is 0 on average for noise of any size. With `weights`, a word counts
        that much both in fitting the map and in judging it.
        """
        ratings = ratings - ratings.mean(axis=0)
        weighted = ratings if weights is None else ratings * weights[:, None]
        weighted = weighted - weighted.mean(axis=0)
        missed = self._errors(weighted) * self._errors(ratings)
        # A fit hides this share of a word's error by having seen the word.
        missed /= np.maximum(1 - self.leverage, 1e-6)[:, None]
        return (weighted * ratings - missed).sum(axis=1)

    def _errors(self, ratings: Array) -> Array:
        return ratings - self.basis @ (self.basis.T @ ratings)


def _standardised(vectors: Array) -> Array:
    points = vectors[:, np.ptp(vectors, axis=0) > 0].astype(np.float64)
    return (points - points.mean(axis=0)) / points.std(axis=0)


def _leading_axes(points: Array, count: int) -> Array:
    if points.shape[1] <= count:
        return points
    from sklearn.decomposition import PCA

    return PCA(count, svd_solver="randomized", iterated_power=1, random_state=0).fit_transform(points)


def _whitened(points: Array) -> Array:
    """Centred, in orthonormal columns."""
    centred = points - points.mean(axis=0)
    variances, axes = np.linalg.eigh(centred.T @ centred)
    kept = variances > ROUNDING_NOISE * variances.max(initial=0)
    return centred @ (axes[:, kept] / np.sqrt(variances[kept]))
