"""The means of texts' vectors, for users and for tasks."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from ..embedding import Array, Embedding, unit_rows
from . import bags
from .batches import batches


class Encoded(NamedTuple):
    """A text none of whose words has a vector gets zeros."""

    means: Array
    directions: Array  # the same with every word at unit length; empty unless asked for
    known: Array  # each text's share of known tokens. A vector from n-grams does not make a token known


def encode(
    embedding: Embedding, texts: Iterable[str | Iterable[str]], with_directions: bool = False
) -> Encoded:
    parts = [_encode_batch(embedding, batch, with_directions) for batch in batches(texts)]
    if not parts:
        nothing = np.empty((0, embedding.dim), np.float32)
        return Encoded(nothing, nothing, np.empty(0))
    return parts[0] if len(parts) == 1 else Encoded(*map(np.concatenate, zip(*parts, strict=True)))


def _encode_batch(embedding: Embedding, texts: list[Any], with_directions: bool) -> Encoded:
    bag = bags.of_strings(embedding, texts) if isinstance(texts[0], str) else bags.of_tokens(embedding, texts)
    lengths = np.maximum(bag.words.sum(axis=1) + bag.parts.sum(axis=1), 1).astype(np.float32)[:, None]

    def mean(part_vectors: Array) -> Array:
        sums = bag.words @ embedding.vectors
        if bag.parts.nnz:
            sums += bag.parts @ part_vectors
        sums /= lengths
        return sums

    means = mean(bag.part_vectors)
    if not with_directions:
        return Encoded(means, means[:0], bag.known)
    bag.words.data /= embedding.norms[bag.words.indices]
    return Encoded(means, mean(unit_rows(bag.part_vectors)), bag.known)
