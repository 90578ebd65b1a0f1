"""How coarse skip-gram's updates are. Coarser ones are faster, but noisier."""

import math
from typing import NamedTuple

import numpy as np

from harness.embedding import Array

# Above these, the next three are finer, so that no step moves a score further. More noise words make the
# shared vector of the contexts longer.
USUAL_RATE, USUAL_NEGATIVE = 0.025, 25
GROUP_PAIRS = 24
NOISE_PER_PAIR = 0.9  # times the square root of `negative`
FLOOR = 0.5

USES = 30  # of a noise word, counted in full groups


class Steps(NamedTuple):
    """`rows` and `floors` have an entry for each size of group.

    Small groups are those of rare words, which have too few updates to average out coarse ones.
    """

    rows: Array  # the contexts and noise words together, in whole fours
    floors: Array  # a smaller error is applied at this size or not at all
    new_noise: float  # noise words that a pair replaces

    @classmethod
    def of(cls, negative: int, rate: float, top_share: float) -> "Steps":
        """Where one word has a large share of the tokens, a noise word's uses would all push it one way."""
        uses = max(1, USES * (1 - top_share))
        fineness = max(1, rate / USUAL_RATE) * max(1, math.log(negative, USUAL_NEGATIVE) ** 2)
        most_pairs = max(1, int(GROUP_PAIRS / fineness))
        noise_per_pair = min(negative, NOISE_PER_PAIR * math.sqrt(negative) * fineness)
        pairs = np.arange(most_pairs + 1)
        noise = np.minimum(np.ceil(noise_per_pair * np.sqrt(pairs * most_pairs)), negative * pairs)
        rows = 4 * np.ceil((pairs + noise) / 4).astype(np.int64)
        return cls(rows, FLOOR / fineness * np.sqrt(pairs / most_pairs), noise_per_pair / uses)
