"""The vectors of character n-grams."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

ALL_HASHES = 1 << 32
LONGEST_NGRAM = 1000  # a larger setting is damage


class Stage(NamedTuple):
    """Scaling to unit length, then an affine map. No table can hold that, so it is done to each word."""

    matrix: Array
    shift: Array


@dataclass(frozen=True, eq=False)
class Subwords:
    """An unseen word's vector is `offset` plus the mean over those of its n-grams that have a row.

    After a transform that normalises rows, it then goes through the `stages`.
    """

    shortest: int
    longest: int
    buckets: int  # an n-gram's key is its hash modulo this
    keys: Array  # ascending
    rows: Array  # each key's in `vectors`. N-grams that occur in the same words share one
    vectors: Array
    offset: Array
    stages: tuple[Stage, ...] = ()

    @property
    def dim(self) -> int:
        """Of the vectors that it gives."""
        return len(self.stages[-1].shift if self.stages else self.offset)

    def is_sound(self) -> bool:
        """Whether its parts fit together. Compiled code reads them, and checks no bounds."""
        return (
            1 <= self.shortest <= self.longest <= LONGEST_NGRAM
            and self.keys.shape == self.rows.shape
            and self.vectors.shape[1:] == self.offset.shape
            and self.keys.max(initial=0) < self.buckets
            and bool(((self.rows >= 0) & (self.rows < len(self.vectors))).all())
        )

    def look_up(self, words: Sequence[str]) -> tuple[Array, Array, Array]:
        """The rows of all words' n-grams, whether each has one at all, and where each word's start."""
        from .hashing import ngram_hashes

        hashes, starts = ngram_hashes(words, self.shortest, self.longest)
        keys = (hashes.astype(np.int64) % self.buckets).astype(self.keys.dtype)
        places = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
        return self.rows[places], self.keys[places] == keys, starts

    def compose(self, words: Sequence[str]) -> Array:
        """A word none of whose n-grams has a row gets zeros."""
        from scipy import sparse

        from ..embedding import unit_rows

        rows, found, starts = self.look_up(words)
        bags = sparse.csr_array((found, rows, starts), (len(words), len(self.vectors)), np.float32)
        counts = bags.sum(axis=1)[:, None]
        means = bags @ self.vectors / np.maximum(counts, 1) + self.offset
        for matrix, shift in self.stages:
            means = unit_rows(means) @ matrix + shift
        return np.where(counts > 0, means, 0).astype(np.float32)

    def mapped(self, matrix: Array, shift: Array | float = 0) -> "Subwords":
        """Those whose words' vectors are these ones' times `matrix`, plus `shift`."""
        matrix = matrix.astype(np.float32)
        if self.stages:
            *earlier, last = self.stages
            last = Stage(last.matrix @ matrix, (last.shift @ matrix + shift).astype(np.float32))
            return replace(self, stages=(*earlier, last))
        offset = (self.offset @ matrix + shift).astype(np.float32)
        return replace(self, vectors=self.vectors @ matrix, offset=offset)

    def normalised(self) -> "Subwords":
        """Those whose words' vectors are these ones' at unit length."""
        unchanged = Stage(np.eye(self.dim, dtype=np.float32), np.zeros(self.dim, np.float32))
        return replace(self, stages=(*self.stages, unchanged))

    def scaled(self, factor: float) -> "Subwords":
        if self.stages:
            return self.mapped(factor * np.eye(self.dim))
        return replace(
            self, vectors=self.vectors * np.float32(factor), offset=self.offset * np.float32(factor)
        )
