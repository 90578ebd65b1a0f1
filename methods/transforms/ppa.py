"""The post-processing algorithm, also known as all-but-the-top."""

from pydantic import Field

from harness.embedding import Embedding
from harness.method import Context, EmbeddingSchema, Range, Transform

from ..core.geometry import check_axes, principal_axes, surviving_labels


class Ppa(Transform):
    """Remove the mean and the top principal axes."""

    name = "ppa"
    citation = "Mu & Viswanath 2018"
    space = {"axes": Range(1, 15)}

    axes: int = Field(7, ge=0)
    """How many to remove."""

    def outline(self, before: EmbeddingSchema) -> EmbeddingSchema:
        check_axes(self.name, self.axes, before)
        return before

    def apply(self, embedding: Embedding, context: Context) -> Embedding:
        mean, axes = principal_axes(embedding.vectors, self.axes)
        vectors = embedding.vectors - mean
        vectors -= vectors @ axes.T @ axes
        return embedding.with_vectors(vectors, surviving_labels(embedding, vectors))
