"""Small pieces of linear algebra that several transforms need."""

from dataclasses import replace

import numpy as np

from harness.embedding import Array, Concept, Embedding, Pole, unit_rows
from harness.errors import InputError
from harness.method import EmbeddingSchema

from .teaching import GENDER

STILL_TRUE = 0.9  # a dimension keeps its labels while it correlates this well with what it was


def covariance(vectors: Array) -> tuple[Array, Array]:
    """The mean, and the covariance about it."""
    mean, total = vectors.mean(axis=0, dtype=np.float64), np.zeros((vectors.shape[1],) * 2)
    for start in range(0, len(vectors), 1 << 14):
        block = vectors[start : start + (1 << 14)] - mean
        total += block.T @ block
    return mean.astype(np.float32), total / len(vectors)


def principal_axes(vectors: Array, count: int) -> tuple[Array, Array]:
    """The mean, and the `count` axes of most variance as rows."""
    mean, matrix = covariance(vectors)
    return mean, np.linalg.eigh(matrix)[1].T[::-1][:count].astype(np.float32)


def nearest_orthogonal(matrix: Array) -> Array:
    left, _, right = np.linalg.svd(matrix, full_matrices=False)
    return left @ right


def surviving_labels(
    before: Embedding, after: Array, without: frozenset[str] = frozenset()
) -> dict[Pole, Concept]:
    if not before.labels:
        return {}
    old, new = before.vectors - before.vectors.mean(axis=0), after - after.mean(axis=0)
    agreement = (unit_rows(old.T) * unit_rows(new.T)).sum(axis=1)
    labels = before.labels.items()
    return {
        pole: each for pole, each in labels if agreement[pole.dim] >= STILL_TRUE and each.name not in without
    }


def debiased(before: Embedding, after: Array) -> Embedding:
    """Gender labels go, since gender is what was removed."""
    return before.with_vectors(after, surviving_labels(before, after, GENDER))


def without_gender(before: EmbeddingSchema) -> EmbeddingSchema:
    return replace(before, labels=before.labels - GENDER)


def check_axes(name: str, axes: int, before: EmbeddingSchema) -> None:
    if before.dim is not None and axes >= before.dim:
        raise InputError(f"{name}: removing axes={axes} would leave nothing of {before.dim} dimensions")
