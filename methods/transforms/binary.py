"""A bit a coordinate."""

from dataclasses import replace
from typing import Literal

import numpy as np

from harness.embedding import Bits, Embedding
from harness.method import Context, EmbeddingSchema, Transform

from ..core.geometry import principal_axes, surviving_labels
from ..core.teaching import GENDER
from .ppa import Ppa

CITATION = "Albujasim, Inkpen & Guo 2022"


class Binary(Transform):
    """1 where a coordinate is positive, else 0."""

    name = "binary"
    citation = CITATION

    def outline(self, before: EmbeddingSchema) -> EmbeddingSchema:
        return replace(before, labels=before.labels - GENDER)

    def apply(self, embedding: Embedding, context: Context) -> Embedding:
        bits = Bits(
            packed=np.packbits(embedding.vectors > 0, axis=1),
            mean=np.zeros(embedding.dim, np.float32),
            axes=np.zeros((0, embedding.dim), np.float32),
        )
        positive = {pole: concept for pole, concept in embedding.labels.items() if pole.sign > 0}
        return replace(embedding.with_vectors(bits.expand(), positive), bits=bits)


class BinaryPpa(Ppa):
    """Binarise, then remove the mean and the top principal axes. Stored as bits, mean and axes."""

    name = "binary-ppa"
    citation = CITATION

    axes_from: Literal["original", "binary"] = "original"
    """Whose principal axes to remove. The paper can be read both ways."""

    def apply(self, embedding: Embedding, context: Context) -> Embedding:
        binary = (embedding.vectors > 0).astype(np.float32)
        _, axes = principal_axes(embedding.vectors if self.axes_from == "original" else binary, self.axes)
        mean = binary.mean(axis=0, dtype=np.float64).astype(np.float32)
        bits = Bits(np.packbits(binary > 0, axis=1), mean, axes)
        vectors = bits.expand()
        labels = surviving_labels(embedding.with_vectors(binary, embedding.labels), vectors)
        return replace(embedding.with_vectors(vectors, labels), bits=bits)
