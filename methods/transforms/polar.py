"""POLAR: dimensions that run between antonyms."""

from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import Field

from harness.embedding import Array, Concept, Embedding, Pole, unit_rows
from harness.errors import InputError
from harness.lexicons import antonyms
from harness.method import Context, EmbeddingSchema, Transform

from ..core.geometry import covariance


class Polar(Transform):
    """Express each word in the differences of antonym pairs."""

    name = "polar"
    citation = "Mathew, Sikdar, Lemmerich & Strohmaier 2020"
    space = {"selection": ["random", "variance", "orthogonal"]}

    size: Literal["small", "large"] | int = Field("small", union_mode="left_to_right")
    """How many pairs: small is 500 and large is all of them, as in Şenel et al. 2022."""
    selection: Literal["random", "variance", "orthogonal"] = "orthogonal"
    """How they are chosen."""
    antonyms: str = "polar"
    """polar (the authors' lists), starter, or a file with a pair of words a line."""

    def files(self) -> list[str | Path]:
        return antonyms.files(self.antonyms)

    def needs_english(self) -> str | None:
        if super().needs_english():
            return "needs antonyms, and ours are English: give your own with --set antonyms=FILE"
        return None

    def outline(self, before: EmbeddingSchema) -> EmbeddingSchema:
        if isinstance(self.size, int) and self.size < 1:
            raise InputError(f"polar: size={self.size}: it must be small, large or at least 1")
        antonyms.load(self.antonyms)
        return EmbeddingSchema(more_labels=True)

    def apply(self, embedding: Embedding, context: Context) -> Embedding:
        units = embedding.unit()
        pairs = self.pairs(embedding)
        directions = units[pairs[:, 0]] - units[pairs[:, 1]]
        wanted = self.pairs_wanted(len(pairs))
        if wanted > len(pairs):
            context.notes.append(
                f"The vocabulary holds only {len(pairs)} of the {wanted} antonym pairs asked for."
            )
        chosen = np.sort(self.choose(units, directions, min(wanted, len(pairs)), context.seed))
        inverse = np.linalg.pinv(directions[chosen], 1e-5)
        vectors = unit_rows(units @ inverse)
        mean = vectors.mean(axis=0)
        vectors -= mean
        spread = np.maximum(vectors.std(axis=0), 1e-30)
        vectors /= spread
        vectors[embedding.norms == 0] = 0
        labels = {}
        for dim, (first, second) in enumerate(pairs[chosen]):
            positive, negative = embedding.words[first], embedding.words[second]
            labels[Pole(dim, 1)] = Concept(f"{positive} (vs {negative})", (positive,))
            labels[Pole(dim, -1)] = Concept(f"{negative} (vs {positive})", (negative,))
        scaling, shift = np.diag(1 / spread), -mean / spread
        return embedding.with_vectors(vectors, labels).with_parts_of(
            embedding, lambda parts: parts.normalised().mapped(inverse).normalised().mapped(scaling, shift)
        )

    def pairs_wanted(self, available: int) -> int:
        if self.size == "small":
            return 500
        if self.size == "large":
            return available
        return self.size

    def pairs(self, embedding: Embedding) -> Array:
        """Rows of the known pairs: for each first word, the partner with the least absolute cosine."""
        rows = embedding.rows(word for pair in antonyms.load(self.antonyms) for word in pair).reshape(-1, 2)
        rows = rows[(rows >= 0).all(axis=1) & (rows[:, 0] != rows[:, 1])]
        if not len(rows):
            raise InputError(f"antonyms={self.antonyms}: the vocabulary holds none of its pairs")
        cosines = (embedding.unit(rows[:, 0]) * embedding.unit(rows[:, 1])).sum(axis=1)
        rows = rows[np.argsort(abs(cosines), kind="stable")]
        _, first_of_each = np.unique(rows[:, 0], return_index=True)
        return rows[first_of_each]

    def choose(self, units: Array, directions: Array, count: int, seed: int) -> Array:
        order = np.random.default_rng(seed).permutation(len(directions))
        if self.selection == "random" or count == len(directions):
            return order[:count]
        if self.selection == "variance":
            inverse = np.linalg.pinv(directions, 1e-5)
            _, matrix = covariance(units)
            variances = ((matrix @ inverse) * inverse).sum(axis=0)
            return np.argsort(-variances)[:count]
        directions = unit_rows(directions)
        chosen = [order[0]]
        overlap = np.zeros(len(directions))
        while len(chosen) < count:
            overlap += abs(directions @ directions[chosen[-1]])
            overlap[chosen[-1]] = np.inf
            chosen.append(overlap.argmin())
        return np.array(chosen)
