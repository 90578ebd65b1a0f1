"""Making a large table of n-grams small, by merging the rows that training could not tell apart."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .table import Subwords

WORDS_AT_ONCE = 1 << 16


def merged(subwords: Subwords, words: Sequence[str]) -> Subwords:
    """Rows that the same `words` use are replaced by their mean, and so are all that none uses.

    fastText gives such rows the same updates, so they differ only by their random start.
    """
    from scipy import sparse

    # Each word has a random tag, and the sum of a row's tags stands for the words that use it.
    tags = np.random.default_rng(0).integers(1 << 64, size=len(words), dtype=np.uint64)
    users = np.zeros(len(subwords.vectors), np.uint64)
    for start in range(0, len(words), WORDS_AT_ONCE):
        block = slice(start, start + WORDS_AT_ONCE)
        rows, found, starts = subwords.look_up(words[block])
        np.add.at(users, rows[found], np.repeat(tags[block], np.diff(starts))[found])
    _, groups, sizes = np.unique(users, return_inverse=True, return_counts=True)
    shares = (1 / sizes[groups]).astype(np.float32)
    means = sparse.csr_array((shares, (groups, np.arange(len(groups))))) @ subwords.vectors
    return replace(subwords, rows=groups[subwords.rows].astype(subwords.rows.dtype), vectors=means)
