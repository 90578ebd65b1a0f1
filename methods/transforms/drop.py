"""Deleting a labelled dimension."""

from dataclasses import replace
from typing import Literal

import numpy as np

from harness.embedding import Embedding, Pole
from harness.errors import InputError, unknown
from harness.method import Context, EmbeddingSchema, Transform

from ..core.teaching import GENDER


class Drop(Transform):
    """Delete the dimension that bears a concept's label."""

    name = "drop"
    citation = "Şenel, Şahinuç, Yücesoy, Schütze, Çukur & Koç 2022"

    concept: str = "male"
    """The label of either pole."""

    def outline(self, before: EmbeddingSchema) -> EmbeddingSchema:
        if self.concept not in before.labels and (self.concept in GENDER or not before.more_labels):
            raise InputError(
                f"{self.name} needs a dimension labelled {self.concept!r}, and its input has none. "
                "biimp-gender, biimp-hybrid and concept-rotation with gender=true label one with gender"
            )
        if before.dim == 1:
            raise InputError(f"{self.name} would leave no dimension")
        gone = GENDER if self.concept in GENDER else {self.concept}
        return replace(before, dim=before.dim and before.dim - 1, labels=before.labels - gone)

    def apply(self, embedding: Embedding, context: Context) -> Embedding:
        dims = {concept.name: pole.dim for pole, concept in embedding.labels.items()}
        if (gone := dims.get(self.concept)) is None:
            raise unknown("label", self.concept, dims)
        labels = {
            Pole(dim - (dim > gone), sign): each
            for (dim, sign), each in embedding.labels.items()
            if dim != gone
        }
        vectors = np.delete(embedding.vectors, gone, axis=1)
        selection = np.delete(np.eye(embedding.dim), gone, axis=1)
        dropped = embedding.with_vectors(vectors, labels)
        return dropped.with_parts_of(embedding, lambda parts: parts.mapped(selection))


class DropGender(Drop):
    """Delete the gender dimension."""

    name = "drop-gender"
    concept: Literal["male", "female"] = "male"
    """The label of either pole."""
