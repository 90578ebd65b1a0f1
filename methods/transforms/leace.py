"""Least-squares concept erasure."""

from pathlib import Path

import numpy as np

from harness.embedding import Embedding
from harness.lexicons import gender
from harness.method import Context, EmbeddingSchema, Transform

from ..core.geometry import covariance, debiased, without_gender
from ..core.teaching import gender_lexicon
from .debias import after_handing


class Leace(Transform):
    """The least change to the vocabulary that gives male and female words the same mean."""

    name = "leace"
    citation = "Belrose et al. 2023"
    version = 2

    def files(self) -> list[str | Path]:
        return [gender.OWN]

    def outline(self, before: EmbeddingSchema) -> EmbeddingSchema:
        return without_gender(before)

    def apply(self, embedding: Embedding, context: Context) -> Embedding:
        male, female = gender_lexicon(embedding.words).groups.values()
        male_mean = embedding.vectors[embedding.words.known(male)].mean(axis=0)
        female_mean = embedding.vectors[embedding.words.known(female)].mean(axis=0)
        difference = male_mean - female_mean
        mean, matrix = covariance(embedding.vectors)
        # For one binary label, pinv(W) P W is this rank-one oblique projection.
        detector = np.linalg.pinv(matrix, 1e-9, hermitian=True) @ difference
        detector /= max(detector @ difference, 1e-30)
        amounts = (embedding.vectors - mean) @ detector.astype(np.float32)
        erased = debiased(embedding, embedding.vectors - np.outer(amounts, difference))
        projection = np.eye(embedding.dim) - np.outer(detector, difference)
        shift = mean @ detector * difference
        erased = erased.with_parts_of(embedding, lambda parts: parts.mapped(projection, shift))
        return after_handing(erased, [*male, *female])
