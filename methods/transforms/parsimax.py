"""Factor rotations of the Crawford-Ferguson family."""

from typing import Literal

import numpy as np
from pydantic import Field

from harness.embedding import Array, Embedding
from harness.method import Context, Transform
from harness.runtime.terminal import rounds

from ..core.geometry import nearest_orthogonal

FITTED_WORDS = 30_000
GROUP = 8  # columns that are turned against another such group while both are in the cache


class Parsimax(Transform):
    """Rotate so that each word has few large coordinates. Every cosine is kept."""

    name = "parsimax"
    citation = "Park, Bak & Oh 2017"
    version = 2
    space = {"criterion": ["parsimax", "varimax", "quartimax", "parsimony"]}

    criterion: Literal["parsimax", "varimax", "quartimax", "parsimony"] = "parsimax"
    """How simple words are weighed against simple dimensions."""
    sweeps: int = Field(120, ge=1, le=10_000)
    """Over all pairs of dimensions, at most."""

    def kappa(self, words: int, dim: int) -> float:
        weights = {"quartimax": 0.0, "varimax": 1 / words, "parsimax": (dim - 1) / max(words + dim - 2, 1)}
        return weights.get(self.criterion, 1.0)

    def apply(self, embedding: Embedding, context: Context) -> Embedding:
        return embedding.with_vectors(
            embedding.vectors @ self.rotation(embedding.vectors[:FITTED_WORDS], context)
        )

    def rotation(self, vectors: Array, context: Context) -> Array:
        from harness.runtime.threads import in_threads

        from ..core.rotations import turn_pairs

        dim, kappa = vectors.shape[1], self.kappa(*vectors.shape)
        columns, rotation = (
            np.array(vectors.T / max(abs(vectors).max(), 1e-30), order="C"),
            np.eye(dim, dtype=np.float32),
        )
        groups, total = np.array_split(np.arange(dim), -(-dim // GROUP)), 0.0

        def turn(pair: tuple[int, int]) -> float:
            return turn_pairs(columns, rotation, groups[pair[0]], groups[pair[1]], kappa)

        for _ in rounds("Rotating", self.sweeps):
            fall = 0.0
            for step in range(len(groups)):  # pairs with the same sum share no group, so threads never meet
                pairs = [(a, b) for a in range(len(groups)) if a <= (b := (step - a) % len(groups))]
                fall += sum(in_threads(turn, pairs, context.threads))
            total += fall
            context.curve.append(-total)
            if fall <= 1e-8 * total:
                break
        return nearest_orthogonal(rotation.T.astype(np.float64)).astype(np.float32)
