"""Texts as the mean of their words' vectors."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from scipy import sparse

from harness.corpus.rule import tokens_of
from harness.embedding import Array, Embedding

BATCH = 20_000


class _Rows(dict[str, tuple[int, ...]]):
    """The rows for each run of non-space characters: its own, or else those of the words within it."""

    def __init__(self, embedding: Embedding) -> None:
        self.embedding = embedding

    def __missing__(self, token: str) -> tuple[int, ...]:
        row = self.embedding.words.row
        rows = [row(token)] if row(token) >= 0 else map(row, tokens_of(token))
        self[token] = tuple(each for each in rows if each >= 0 and self.embedding.norms[each] > 0)
        return self[token]


def mean_vectors(embedding: Embedding, texts: Sequence[str]) -> Array:
    """A text without a known word gets zeros."""
    rows_of = _Rows(embedding).__getitem__
    means = np.empty((len(texts), embedding.dim), np.float32)
    for start in range(0, len(texts), BATCH):
        rows = [
            list(chain.from_iterable(map(rows_of, text.split()))) for text in texts[start : start + BATCH]
        ]
        lengths = np.array([len(each) for each in rows])
        weights = np.repeat(1 / np.maximum(lengths, 1), lengths).astype(np.float32)
        layout = np.fromiter(chain.from_iterable(rows), np.int64), np.append(0, lengths.cumsum())
        bag = sparse.csr_array((weights, *layout), shape=(len(rows), len(embedding.words)))
        means[start : start + BATCH] = bag @ embedding.vectors
    return means
