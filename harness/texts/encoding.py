"""The means of texts' vectors, for users and for tasks."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from ..embedding import Array, Embedding, Word, unit_rows
from . import bags
from .batches import batches


class Encoded(NamedTuple):
    """A text none of whose words has a vector gets zeros."""

    means: Array
    directions: Array  # the same with every word at unit length; empty unless asked for
    known: Array  # each text's share of known tokens. A vector from n-grams does not make a token known


def encode(
    embedding: Embedding, texts: Iterable[Word | Iterable[Word]], with_directions: bool = False
) -> Encoded:
    checked = batches(texts, takes_ids=embedding.rule.is_given)
    parts = [_encode_batch(embedding, batch, with_directions) for batch in checked]
    if not parts:
        nothing = np.empty((0, embedding.dim), np.float32)
        return Encoded(nothing, nothing, np.empty(0))
    return parts[0] if len(parts) == 1 else Encoded(*map(np.concatenate, zip(*parts, strict=True)))


def piece_means(embedding: Embedding, words: list[str]) -> Array:
    """For words that a tokenizer cuts up. Unlike a text's vector, a word's is never scaled to unit length."""
    bag = bags.of(embedding, words)
    return _means(bag, embedding.vectors) * (bag.known > 0)[:, None]


def _encode_batch(embedding: Embedding, texts: list[Any], with_directions: bool) -> Encoded:
    bag = bags.of(embedding, texts)
    means = _means(bag, embedding.vectors)
    if embedding.tokenizer and embedding.tokenizer.normalize:
        means = unit_rows(means)
    if not with_directions:
        return Encoded(means, means[:0], bag.known)
    units = bag._replace(part_vectors=unit_rows(bag.part_vectors))
    return Encoded(means, _means(units, embedding.vectors, embedding.norms), bag.known)


def _means(bag: bags.Bags, vectors: Array, norms: Array | None = None) -> Array:
    """With `norms`, each word's vector is divided by its own."""
    weights = bag.words
    if norms is not None:
        weights = weights.copy()
        weights.data /= np.where(norms > 0, norms, 1)[weights.indices]
    sums = weights @ vectors
    if bag.parts.nnz:
        sums += bag.parts @ bag.part_vectors
    sums /= np.maximum(bag.words.sum(axis=1) + bag.parts.sum(axis=1), 1)[:, None]
    return sums
