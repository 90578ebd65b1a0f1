"""Removing a gender direction by projection, and the control that only normalises."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain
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
        units = embedding.with_vectors(embedding.unit(), embedding.labels)
        return units.with_parts_of(embedding, lambda parts: parts.normalised())


def after_handing(embedding: Embedding, words: Iterable[str]) -> Embedding:
    """With these words on record as given to a method, spelt as the vocabulary spells them."""
    handed = {embedding.words[row] for row in embedding.words.known(words)}
    return replace(embedding, taught=embedding.taught | handed)


def gender_direction(embedding: Embedding, pairs: list[tuple[str, str]]) -> Array:
    """The first principal axis of the pairs' members about their midpoints, pointing male."""
    rows = embedding.rows(word for pair in pairs for word in pair).reshape(-1, 2)
    if not len(rows := rows[(rows >= 0).all(axis=1)]):
        raise InputError("the vocabulary holds none of the pairs that define gender, such as he and she")
    differences = embedding.unit(rows[:, 0]) - embedding.unit(rows[:, 1])
    axis = np.linalg.svd(differences, full_matrices=False)[2][0]
    return axis if differences.sum(axis=0) @ axis >= 0 else -axis


def debiased_along(before: Embedding, vectors: Array, direction: Array) -> Embedding:
    """An unseen word is on no list of gendered words, so it loses the direction."""
    projection = np.eye(before.dim) - np.outer(direction, direction)
    after = debiased(before, vectors)
    return after.with_parts_of(before, lambda parts: parts.normalised().mapped(projection).normalised())


class StrongDebias(Transform):
    """Project the gender direction out of every word."""

    name = "strong-debias"
    citation = "Prost, Thain & Bolukbasi 2019"
    version = 2

    gender_words: gender.Source = "debiaswe"
    """The lists of Bolukbasi et al., or this project's short ones."""

    def files(self) -> list[str | Path]:
        return gender.files(self.gender_words)

    def outline(self, before: EmbeddingSchema) -> EmbeddingSchema:
        return without_gender(before)

    def projected(self, embedding: Embedding) -> tuple[Array, Array]:
        direction = gender_direction(embedding, gender.lists(self.gender_words).definitional)
        units = embedding.unit()
        return unit_rows(units - np.outer(units @ direction, direction)), direction

    def apply(self, embedding: Embedding, context: Context) -> Embedding:
        vectors, direction = self.projected(embedding)
        handed = chain(*gender.lists(self.gender_words).definitional)
        return after_handing(debiased_along(embedding, vectors, direction), handed)


class HardDebias(StrongDebias):
    """Project the gender direction out of neutral words, and set gendered pairs equally far along it."""

    name = "hard-debias"
    citation = "Bolukbasi, Chang, Zou, Saligrama & Kalai 2016"

    def apply(self, embedding: Embedding, context: Context) -> Embedding:
        lists = gender.lists(self.gender_words)
        vectors, direction = self.projected(embedding)
        handed = [*chain(*lists.definitional), *lists.specific]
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
                    handed += map(case, pair)
        return after_handing(debiased_along(embedding, vectors, direction), handed)
