"""Texts as the mean of their words' vectors."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy import sparse

from harness.embedding import Array, Embedding
from harness.tokens.rule import WORDS

BATCH = 20_000


class Encoded(NamedTuple):
    """A text without a known word gets zeros."""

    means: Array
    directions: Array  # the same with every word at unit length; empty unless asked for
    known: Array  # each text's share of known tokens


class _Chunk(NamedTuple):
    rows: list[int]
    tokens: int  # punctuation has none, even where it has a vector
    known: int


class _Chunks(dict[str, int]):
    """Numbers the chunks that texts are cut into: their tokens, or for words their runs of non-spaces.

    Vectors from elsewhere know words such as `U.S.`, so a run has its own row, or else those of its tokens.
    """

    def __init__(self, embedding: Embedding) -> None:
        self.embedding = embedding
        self.found: list[_Chunk] = []

    def of(self, text: str) -> list[int]:
        rule = self.embedding.rule
        return list(map(self.__getitem__, text.split() if rule.tokens == WORDS else rule.split(text)))

    def __missing__(self, text: str) -> int:
        tokens = self._tokens(text)
        if whole := self._rows([text]):
            self.found.append(_Chunk(whole, len(tokens), len(tokens)))
        else:
            parts = self._rows(tokens)
            self.found.append(_Chunk(parts, len(tokens), len(parts)))
        self[text] = len(self.found) - 1
        return self[text]

    def _tokens(self, chunk: str) -> list[str]:
        rule = self.embedding.rule
        if rule.tokens != WORDS or (chunk.isascii() and chunk.isalnum()):
            return [chunk]
        tokens = []
        for token in rule.split(chunk):
            is_unknown_phrase = "_" in token and not self._rows([token])
            tokens += token.split("_") if is_unknown_phrase else [token]
        return tokens

    def _rows(self, words: list[str]) -> list[int]:
        rows = map(self.embedding.words.row, words)
        return [row for row in rows if row >= 0 and self.embedding.norms[row] > 0]


def _counts(lists: Sequence[list[int]], width: int) -> sparse.csr_array:
    """How often each list holds each number."""
    numbers = np.fromiter(chain.from_iterable(lists), np.int64)
    starts = np.cumsum([0, *map(len, lists)])
    return sparse.csr_array((np.ones(len(numbers), np.float32), numbers, starts), shape=(len(lists), width))


def encode(embedding: Embedding, texts: Sequence[str], with_directions: bool = False) -> Encoded:
    means = np.empty((len(texts), embedding.dim), np.float32)
    directions = np.empty((len(texts) if with_directions else 0, embedding.dim), np.float32)
    known = np.empty(len(texts))
    chunks = _Chunks(embedding)
    for start in range(0, len(texts), BATCH):
        batch = slice(start, start + BATCH)
        numbered = [chunks.of(text) for text in texts[batch]]
        by_chunk = _counts(numbered, len(chunks))
        tokens = by_chunk @ np.array([chunk.tokens for chunk in chunks.found])
        known[batch] = by_chunk @ np.array([chunk.known for chunk in chunks.found]) / np.maximum(tokens, 1)

        bag = by_chunk @ _counts([chunk.rows for chunk in chunks.found], len(embedding.words))
        lengths = np.maximum(bag.sum(axis=1), 1)[:, None]
        means[batch] = bag @ embedding.vectors / lengths
        if with_directions:
            bag.data /= embedding.norms[bag.indices]
            directions[batch] = bag @ embedding.vectors / lengths
    return Encoded(means, directions, known)
