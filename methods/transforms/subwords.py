"""Character n-grams for vectors that were trained without them."""

import numpy as np
from pydantic import Field

from harness.embedding import Embedding, unit_rows
from harness.errors import InputError
from harness.method import Context, EmbeddingSchema, Range, Transform

from ..core.spelling import UsesNgrams

MOST_WORDS = 200_000  # are fitted. Rarer ones would add far more n-grams than knowledge
OWN_VARIANCE = 0.5  # of a word's vector apart from its spelling, where that of its spelling is 1
NOISE_VARIANCE = 1.0  # of the rarest word's vector. It grows with the rank, as counts fall with it
RANK_POWER = 0.12  # a word of a 300th of the rank is shrunk half as far


class ShrinksToNgrams(UsesNgrams):
    shrink: float = Field(0.8, ge=0, le=1)
    """How far the rarest word moves towards its n-grams' fit. Others move less; 0 changes no vector."""


class FitSubwords(ShrinksToNgrams, Transform):
    """Fit character n-grams to the vectors, so that unseen words have vectors and rare ones improve."""

    name = "subwords"
    citation = "this project, after Zhao, Mudgal & Liang 2018"
    space = {"shrink": Range(0.0, 1.0)}

    def outline(self, before: EmbeddingSchema) -> EmbeddingSchema:
        return before

    def apply(self, embedding: Embedding, context: Context) -> Embedding:
        from ..core.ngrams import NgramGroups
        from .subwords_solver import fit_ngrams

        if embedding.comparison != "cosine":
            raise InputError(f"{self.name}: these vectors are distributions, which n-grams do not add up to")
        rows = np.flatnonzero(embedding.norms)[:MOST_WORDS]
        groups = NgramGroups.of(
            [embedding.spelled(embedding.words[row]) for row in rows], self.min_n, self.max_n
        )
        if not len(groups.keys):
            raise InputError(f"{self.name}: no word is long enough for n-grams of min_n={self.min_n}")

        ranks = np.arange(1, len(rows) + 1, dtype=np.float32) / len(rows)
        directions = embedding.unit(rows)
        mean = directions.mean(axis=0)
        variances = OWN_VARIANCE + NOISE_VARIANCE * ranks
        table, residuals = fit_ngrams(groups, directions - mean, variances, context.threads)

        vectors = np.array(embedding.vectors)
        if self.shrink:
            directions -= self.shrink * ranks[:, None] ** RANK_POWER * residuals
            vectors[rows] = unit_rows(directions) * embedding.norms[rows, None]
        length = np.median(embedding.norms[rows[len(rows) // 2 :]])  # an unseen word is a rare one
        table *= length
        subwords = groups.subwords(table, mean * length)
        return embedding.with_vectors(vectors, embedding.labels).with_subwords(subwords)
