"""Removing a gender direction by projection, and the control that only normalises."""

from pathlib import Path

import numpy as np

from harness.embedding import Array, Embedding, unit_rows
from harness.errors import InputError
from harness.lexicons import gender
from harness.method import Context, EmbeddingSchema, Transform

from ..core.geometry import debiased, without_gender


class Normalize(Transform):
    """Scale rows to unit length, as debiasing does on the side."""

    name = "normalize"
    citation = "none"

    def outline(self, before: EmbeddingSchema) -> EmbeddingSchema:
        return before

    def apply(self, embedding: Embedding, context: Context) -> Embedding:
        return embedding.with_vectors(embedding.unit(), embedding.labels)


def gender_direction(embedding: Embedding, pairs: list[tuple[str, str]]) -> Array:
    """The first principal axis of the pairs' members about their midpoints, pointing male."""
    rows = embedding.rows(word for pair in pairs for word in pair).reshape(-1, 2)
    if not len(rows := rows[(rows >= 0).all(axis=1)]):
        raise InputError("the vocabulary holds none of the pairs that define gender, such as he and she")
    differences = embedding.unit(rows[:, 0]) - embedding.unit(rows[:, 1])
    axis = np.linalg.svd(differences, full_matrices=False)[2][0]
    return axis if differences.sum(axis=0) @ axis >= 0 else -axis


class StrongDebias(Transform):
    """Project the gender direction out of every word."""

    name = "strong-debias"
    citation = "Prost, Thain & Bolukbasi 2019"

    gender_words: gender.Source = "debiaswe"
    """The lists of Bolukbasi et al., or this project's short ones."""

    def files(self) -> list[str | Path]:
        return gender.files(self.gender_words)

    def outline(self, before: EmbeddingSchema) -> EmbeddingSchema:
        return without_gender(before)

    def projected(self, embedding: Embedding) -> tuple[Array, Array]:
        direction, units = (
            gender_direction(embedding, gender.lists(self.gender_words).definitional),
            embedding.unit(),
        )
        return unit_rows(units - np.outer(units @ direction, direction)), direction

    def apply(self, embedding: Embedding, context: Context) -> Embedding:
        return debiased(embedding, self.projected(embedding)[0])


class HardDebias(StrongDebias):
    """Project the gender direction out of neutral words, and set gendered pairs equally far along it."""

    name = "hard-debias"
    citation = "Bolukbasi, Chang, Zou, Saligrama & Kalai 2016"

    def apply(self, embedding: Embedding, context: Context) -> Embedding:
        lists, (vectors, direction) = gender.lists(self.gender_words), self.projected(embedding)
        specific = embedding.words.known(lists.specific)
        vectors[specific] = embedding.unit(specific)
        for pair in lists.equalised:
            for case in str.lower, str.title, str.upper:
                rows = [embedding.words.exact.get(case(word), -1) for word in pair]
                if min(rows) >= 0:
                    middle = vectors[rows].mean(axis=0)
                    middle -= middle @ direction * direction
                    side = 1 if (vectors[rows[0]] - vectors[rows[1]]) @ direction >= 0 else -1
                    offset = side * np.sqrt(max(1 - middle @ middle, 0)) * direction
                    vectors[rows] = middle + offset, middle - offset
        return debiased(embedding, vectors)
