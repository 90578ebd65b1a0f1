"""The imparting term: a push on each taught word's coordinate, towards its concept's pole."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from harness.embedding import Array, Concept, Pole
from harness.runtime.jit import kernel
from harness.tokens.vocabulary import Vocabulary

SMALL_STEP = 0.05  # up to this distance the push hardly changes, so equal steps can be taken as one


class Imparting(NamedTuple):
    """Word i's poles are entries starts[i] to starts[i + 1] of `dims` and `signs`."""

    starts: Array
    dims: Array
    signs: Array
    k: float

    @classmethod
    def of(cls, labels: Mapping[Pole, Concept], words: Vocabulary, k: float) -> "Imparting":
        entries = []
        if k:
            entries = sorted((words.exact[word], *pole) for pole in labels for word in labels[pole].words)
        rows, dims, signs = np.array(entries, np.int64).reshape(-1, 3).T.copy()
        return cls(np.searchsorted(rows, np.arange(len(words) + 1)), dims, signs, float(k))


@kernel
def push(x: float) -> float:
    """Minus the derivative of the penalty g, capped at exp(4)."""
    return math.exp(min(-2 * x, 4.0)) if x < 0.5 else 1 / (4 * math.e * x * x)


@kernel
def pushed(value: float, sign: int, rate: float, times: int) -> float:
    """A coordinate after `times` steps of gradient descent on its penalty."""
    x = sign * np.float64(value)
    step = rate * push(x)
    while times > 1 and times * step > SMALL_STEP:
        x += step
        step = rate * push(x)
        times -= 1
    return sign * (x + times * step)
