"""The rows that skip-gram starts from."""

import math

import numpy as np

from harness.embedding import Array
from harness.runtime.threads import in_threads

from .. import matrices
from .fixed_point import ONE

WORDS_SHARE = 0.25  # the words' shared vector is this much of the contexts', since cosines see it
FULL_TRAVEL = 600  # a word's pairs times the rate, from which it starts at unit length
SHORTEST = 0.02


def starting_rows(travels: Array, dim: int, negative: int, seed: int, threads: int) -> tuple[Array, Array]:
    """Those of words and of contexts, in fixed point. `travels` are the words' pairs times the rate.

    Every score starts near -log(negative), the best guess without a context. Otherwise each tile would
    first have to learn that, in a direction of its own. A word also has a random part. A long one speeds
    up learning, but a rare word would never lose it.
    """
    signs = np.random.default_rng([seed, 0]).choice([-1, 1], dim)
    shared = ONE * signs * math.sqrt(WORDS_SHARE * math.log(negative) / dim)
    bounds = ONE * math.sqrt(3 / dim) * np.clip(travels / FULL_TRAVEL, SHORTEST, 1).astype(np.float32)
    words, contexts = (matrices.zeros(len(travels), dim, np.int16) for _ in range(2))

    def fill(start: int) -> None:
        block = slice(start, start + matrices.BLOCK)
        noise = np.random.default_rng([seed, 3, start]).random((len(bounds[block]), dim), np.float32)
        words[block, :dim] = np.rint((2 * noise - 1) * bounds[block, None] + shared.astype(np.float32))
        contexts[block, :dim] = np.rint(-shared / WORDS_SHARE).astype(np.int16)

    in_threads(fill, range(0, len(words), matrices.BLOCK), threads)
    return words, contexts
