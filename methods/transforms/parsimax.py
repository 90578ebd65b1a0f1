"""Factor rotations of the Crawford-Ferguson family."""

import math
from collections.abc import Iterator
from typing import Literal

import numpy as np
from pydantic import Field

from harness.embedding import Array, Embedding
from harness.method import Context, Transform
from harness.runtime.terminal import rounds
from harness.runtime.threads import in_threads

from ..core.geometry import nearest_orthogonal

FITTED_WORDS = 30_000
GROUP = 8  # columns that are rotated against another such group while both are in the cache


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
        match self.criterion:
            case "quartimax":
                return 0.0
            case "varimax":
                return 1 / words
            case "parsimax":
                return (dim - 1) / max(words + dim - 2, 1)
            case "parsimony":
                return 1.0

    def apply(self, embedding: Embedding, context: Context) -> Embedding:
        rotation = self.rotation(embedding.vectors[:FITTED_WORDS], context)
        return embedding.mapped(rotation)

    def rotation(self, vectors: Array, context: Context) -> Array:
        from .parsimax_solver import rotate_pairs

        words, dim = vectors.shape
        kappa = self.kappa(words, dim)
        columns = np.array(vectors.T / max(abs(vectors).max(), 1e-30), order="C")
        rotation = np.eye(dim, dtype=np.float32)
        groups = np.array_split(np.arange(dim), math.ceil(dim / GROUP))

        def rotate(pair: tuple[int, int]) -> float:
            return rotate_pairs(columns, rotation, groups[pair[0]], groups[pair[1]], kappa)

        total_decrease = 0.0
        for _ in rounds("Rotating", self.sweeps):
            decrease = 0.0
            for pairs in _round_robin(len(groups)):
                decrease += sum(in_threads(rotate, pairs, context.threads))
            total_decrease += decrease
            context.curve.append(-total_decrease)
            if decrease <= 1e-8 * total_decrease:
                break
        return nearest_orthogonal(rotation.T.astype(np.float64)).astype(np.float32)


def _round_robin(count: int) -> Iterator[list[tuple[int, int]]]:
    """Every pair a <= b below `count`, in rounds whose pairs share no member, so that threads never meet."""
    for total in range(count):
        pairs = [(a, (total - a) % count) for a in range(count)]
        yield [(a, b) for a, b in pairs if a <= b]
