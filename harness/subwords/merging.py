"""Making a large table of n-grams small, by merging the rows that training could not tell apart."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .table import Array, Subwords

WORDS_AT_ONCE = 1 << 16


def word_tags(count: int) -> Array:
    """64 random bits for each word. Two sets of words with equal sums of these are the same set."""
    return np.random.default_rng(0).integers(1 << 64, size=count, dtype=np.uint64)


def merged(subwords: Subwords, words: Sequence[str]) -> Subwords:
    """Rows that the same `words` use are replaced by their mean, and so are all that none uses.

    fastText gives such rows the same updates, so they differ only by their random start.
    """
    from scipy import sparse

    tags = word_tags(len(words))
    users = np.zeros(len(subwords.vectors), np.uint64)
    for start in range(0, len(words), WORDS_AT_ONCE):
        block = slice(start, start + WORDS_AT_ONCE)
        rows, found, starts = subwords.look_up(words[block])
        np.add.at(users, rows[found], np.repeat(tags[block], np.diff(starts))[found])
    _, groups, sizes = np.unique(users, return_inverse=True, return_counts=True)
    shares = (1 / sizes[groups]).astype(np.float32)
    means = sparse.csr_array((shares, (groups, np.arange(len(groups))))) @ subwords.vectors
    return replace(subwords, rows=groups[subwords.rows].astype(subwords.rows.dtype), vectors=means)
