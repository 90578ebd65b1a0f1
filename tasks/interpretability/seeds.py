"""Whether a method finds the same dimensions again with another seed."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from statistics import fmean
from typing import Any

import numpy as np

from harness.embedding import Array, Embedding
from harness.scores import Picture

from .space import Space

PICTURE = "dimensions"
WORDS_A_DIMENSION = 30
MOST_WORDS = 10_000  # in a signature, which keeps it under 100 kB
MOST_DIMENSIONS = 2000

Signature = Mapping[str, Any]


def signature(space: Space, judge: Embedding) -> Picture:
    """Each dimension's variance and top words. A word is its place in the judge, signed by its side."""
    columns = space.coordinates(space.shown).T.copy()
    variances = columns.var(axis=1)
    largest = np.argsort(-variances, kind="stable")[:MOST_DIMENSIONS]
    count = min(WORDS_A_DIMENSION, MOST_WORDS // len(largest))
    places = judge.rows(space.shown) + 1  # 0 could carry no sign
    words = []
    for column in columns[largest]:
        top = np.argpartition(-abs(column), count)[:count]
        top = top[column[top] != 0]
        words.append(np.where(column[top] > 0, places[top], -places[top]).tolist())
    parts_per_million = np.rint(1e6 * variances[largest]).astype(int)
    return Picture(name=PICTURE, data={"words": words, "variances": parts_per_million.tolist()})


def seed_match(signatures: Sequence[Signature]) -> float:
    """The percentage of top words that matched dimensions share, as a mean over all pairs of seeds.

    Dimensions are matched one to one, with either sign, and count by their variance.
    """
    if len(signatures) < 2:
        raise ValueError("dimensions can be matched only between two or more seeds")
    return fmean(_match(first, second) for first, second in combinations(signatures, 2))


def _match(first: Signature, second: Signature) -> float:
    from scipy.optimize import linear_sum_assignment

    last = max((abs(word) for words in [*first["words"], *second["words"]] for word in words), default=0)
    own = _incidence(first["words"], last, 1)
    same_sign = (own @ _incidence(second["words"], last, 1).T).toarray()
    other_sign = (own @ _incidence(second["words"], last, -1).T).toarray()
    sizes = np.maximum.outer(list(map(len, first["words"])), list(map(len, second["words"])))
    overlap = np.maximum(same_sign, other_sign) / np.maximum(sizes, 1)
    weighted = overlap * np.add.outer(_shares(first), _shares(second)) / 2
    return 100 * float(weighted[linear_sum_assignment(weighted, maximize=True)].sum())


def _incidence(dimensions: list[list[int]], last: int, sign: int) -> Any:
    """A sparse table of dimensions by signed words, from -last to last."""
    from scipy import sparse

    dims = np.repeat(np.arange(len(dimensions)), [len(words) for words in dimensions])
    words = np.array([word for words in dimensions for word in words], int)
    shape = (len(dimensions), 2 * last + 1)
    return sparse.csr_array((np.ones(len(words)), (dims, last + sign * words)), shape)


def _shares(signature: Signature) -> Array:
    variances = np.array(signature["variances"])
    return variances / max(variances.sum(), 1)
