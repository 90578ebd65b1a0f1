"""The post-processing algorithm, also known as all-but-the-top."""

import numpy as np
from pydantic import Field

from harness.embedding import Embedding
from harness.errors import InputError
from harness.method import Context, EmbeddingSchema, Range, Transform

from ..core.geometry import principal_axes, surviving_labels


class Ppa(Transform):
    """Remove the mean and the top principal axes."""

    name = "ppa"
    citation = "Mu & Viswanath 2018"
    space = {"axes": Range(1, 15)}

    axes: int = Field(7, ge=0)
    """How many to remove."""

    def outline(self, before: EmbeddingSchema) -> EmbeddingSchema:
        if before.dim is not None and self.axes >= before.dim:
            raise InputError(
                f"{self.name}: removing axes={self.axes} would leave nothing of {before.dim} dimensions"
            )
        return before

    def apply(self, embedding: Embedding, context: Context) -> Embedding:
        mean, axes = principal_axes(embedding.vectors, self.axes)
        vectors = embedding.vectors - mean
        vectors -= vectors @ axes.T @ axes
        projection = np.eye(embedding.dim) - axes.T @ axes
        cleaned = embedding.with_vectors(vectors, surviving_labels(embedding, vectors))
        return cleaned.with_parts_of(embedding, lambda parts: parts.mapped(projection, -mean @ projection))
