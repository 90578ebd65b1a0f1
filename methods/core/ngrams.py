"""The character n-grams of a vocabulary, grouped by the words that they occur in.

N-grams that occur in the same words learn the same vector, so a group needs only one row.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from harness.embedding import Array
from harness.subwords import Subwords
from harness.subwords.hashing import ngram_hashes
from harness.subwords.merging import word_tags
from harness.subwords.table import ALL_HASHES


@dataclass(frozen=True)
class NgramGroups:
    shortest: int
    longest: int
    keys: Array  # the n-grams' hashes, ascending
    group_of: Array  # each key
    counts: sparse.csr_array  # of each group's n-grams in each word
    sizes: Array  # each group's distinct n-grams

    @classmethod
    def of(cls, words: Sequence[str], shortest: int, longest: int) -> "NgramGroups":
        hashes, starts = ngram_hashes(words, shortest, longest)
        owners = np.repeat(np.arange(len(words)), np.diff(starts))
        keys, first_seen, key_of = np.unique(hashes, return_index=True, return_inverse=True)
        signatures = np.zeros(len(keys), np.uint64)
        np.add.at(signatures, key_of, word_tags(len(words))[owners])
        _, examples, group_of = np.unique(signatures, return_index=True, return_inverse=True)
        # In the order of their first words, so that a pass over the words reads most rows in sequence.
        group_of = np.argsort(np.argsort(first_seen[examples]))[group_of].astype(np.int32)
        ones = np.ones(len(hashes), np.float32)
        counts = sparse.csr_array((ones, group_of[key_of], starts), shape=(len(words), len(examples)))
        counts.sum_duplicates()
        return cls(shortest, longest, keys, group_of, counts, np.bincount(group_of).astype(np.float32))

    def owners(self) -> sparse.csr_array:
        """How often one n-gram of each group is in each word."""
        return (sparse.diags_array(1 / self.sizes) @ self.counts.T).tocsr()

    def subwords(self, vectors: Array, offset: Array) -> Subwords | None:
        """With a row of `vectors` for each group. None if no word is long enough for an n-gram."""
        if not len(self.keys):
            return None
        return Subwords(self.shortest, self.longest, ALL_HASHES, self.keys, self.group_of, vectors, offset)
