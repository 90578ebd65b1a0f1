"""Small pieces of linear algebra that several transforms need."""

from dataclasses import replace

import numpy as np

from harness.embedding import Array, Concept, Embedding, Pole, unit_rows
from harness.method import EmbeddingSchema

from .teaching import GENDER

LEAST_CORRELATION = 0.9  # with what a dimension was, for it to keep its labels
BLOCK = 1 << 14  # rows


def covariance(vectors: Array, weights: Array | None = None) -> tuple[Array, Array]:
    """The mean, and the covariance about it, summed in float64 a block at a time.

    scikit-learn's PCA either sums in float32, too coarse to tell that an axis is empty, or needs a float64
    copy of the whole matrix. See benchmarks/pca.py.
    """
    shares = (
        np.full(len(vectors), 1 / len(vectors)) if weights is None else weights / weights.sum(dtype=float)
    )
    mean = np.einsum("i,ij->j", shares, vectors)
    total = np.zeros((vectors.shape[1], vectors.shape[1]))
    for start in range(0, len(vectors), BLOCK):
        block = vectors[start : start + BLOCK] - mean
        block *= np.sqrt(shares[start : start + BLOCK, None])
        total += block.T @ block
    return mean.astype(np.float32), total


def principal_axes(vectors: Array, count: int) -> tuple[Array, Array]:
    """The mean, and the `count` axes of most variance as rows."""
    mean, matrix = covariance(vectors)
    _, ascending = np.linalg.eigh(matrix)
    return mean, ascending.T[::-1][:count].astype(np.float32)


def nearest_orthogonal(matrix: Array) -> Array:
    from scipy.linalg import polar

    return polar(matrix)[0]


def surviving_labels(
    before: Embedding, after: Array, without: frozenset[str] = frozenset()
) -> dict[Pole, Concept]:
    """The labels of dimensions that have hardly changed, but for the concepts in `without`."""
    if not before.labels:
        return {}
    old = before.vectors - before.vectors.mean(axis=0)
    new = after - after.mean(axis=0)
    correlations = (unit_rows(old.T) * unit_rows(new.T)).sum(axis=1)
    return {
        pole: concept
        for pole, concept in before.labels.items()
        if correlations[pole.dim] >= LEAST_CORRELATION and concept.name not in without
    }


def debiased(before: Embedding, after: Array) -> Embedding:
    """Gender labels go, since gender is what was removed."""
    return before.with_vectors(after, surviving_labels(before, after, GENDER))


def without_gender(before: EmbeddingSchema) -> EmbeddingSchema:
    return replace(before, labels=before.labels - GENDER)
