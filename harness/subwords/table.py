"""The vectors of character n-grams."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

ALL_HASHES = 1 << 32


@dataclass(frozen=True, eq=False)
class Subwords:
    """An unseen word's vector is `offset` plus the mean over those of its n-grams that have a row."""

    shortest: int
    longest: int
    buckets: int  # an n-gram's key is its hash modulo this
    keys: Array  # ascending
    rows: Array  # each key's in `vectors`. N-grams that occur in the same words share one
    vectors: Array
    offset: Array

    def compose(self, words: Sequence[str]) -> Array:
        """A word none of whose n-grams has a row gets zeros."""
        from scipy import sparse

        from .hashing import ngram_hashes

        hashes, starts = ngram_hashes(words, self.shortest, self.longest)
        keys = (hashes.astype(np.int64) % self.buckets).astype(self.keys.dtype)
        places = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
        found = (self.keys[places] == keys).astype(np.float32)
        bags = sparse.csr_array((found, self.rows[places], starts), shape=(len(words), len(self.vectors)))
        counts = bags.sum(axis=1)[:, None]
        means = bags @ self.vectors / np.maximum(counts, 1) + self.offset
        return np.where(counts > 0, means, 0).astype(np.float32)

    def mapped(self, matrix: Array, shift: Array | float = 0) -> "Subwords":
        """Those whose words' vectors are these ones' times `matrix`, plus `shift`."""
        matrix = matrix.astype(np.float32)
        offset = (self.offset @ matrix + shift).astype(np.float32)
        return replace(self, vectors=self.vectors @ matrix, offset=offset)

    def scaled(self, factor: float) -> "Subwords":
        return replace(
            self, vectors=self.vectors * np.float32(factor), offset=self.offset * np.float32(factor)
        )
