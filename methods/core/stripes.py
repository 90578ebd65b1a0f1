"""The vocabulary, dealt into stripes of about equal frequency.

A tile holds the pairs whose word is in one stripe and whose context is in another. Its rows fit in the
processor's cache, and tiles that share no stripe can be trained at the same time.
"""

import math
from typing import NamedTuple

import numpy as np

from harness.embedding import Array

from .sampling import alias_table


class Stripes(NamedTuple):
    """Words are dealt like cards, the most frequent first: word i has place i // count in its stripe."""

    stripe_of: Array  # each word's
    words: Array  # by stripe and place. No pair or noise word has a place that is left over
    noise_tables: Array  # each stripe's, over its places
    noise_weights: Array  # what a noise word from each stripe counts for

    @classmethod
    def deal(cls, count: int, shares: Array, noise_chances: Array, random: np.random.Generator) -> "Stripes":
        """`shares` are the words' shares of the contexts."""
        size, places = len(shares), math.ceil(len(shares) / count)
        words = random.permuted(np.arange(places * count, dtype=np.uint32).reshape(places, count), axis=1)
        stripe_of = np.empty(words.size, np.uint16)
        stripe_of[words] = np.arange(count)
        words = words.T.copy()

        def noise_of(stripe: int) -> tuple[Array, float]:
            members = words[stripe, : places - (words[stripe, -1] >= size)]
            weights = np.zeros(places)
            weights[: len(members)] = noise_chances[members]
            if count > 1:
                # A pair's noise words come from its context's stripe, and are never that context. So a word
                # is noise only in its stripe's other pairs, and counts for as much more as they are fewer.
                own = shares[members]
                weights[: len(members)] *= (1 - own) / (own.sum() - own)
            return alias_table(weights / weights.sum()), weights.sum()

        tables, totals = zip(*map(noise_of, range(count)), strict=True)
        return cls(stripe_of, np.minimum(words, size - 1), np.array(tables), np.array(totals))
