"""An embedding as the ranked scores read it: each word by its few strongest poles.

Every word has the same number of poles, whatever its length. A dimension therefore counts by how many
words use it, and on the side that they use.
"""

from collections.abc import Sequence

import numpy as np

from harness.embedding import Array, Embedding, unit_rows

from .credit import credit_of, top_words
from .split import is_shown, is_tested

LEAST_USE = 0.25  # a side with a smaller share of its dimension's top words is not in use
UNUSED = -1  # stands for a pole where a word has too few non-zero coordinates
FEWEST_WORDS = 50  # tested words that the judge knows
TOO_FEW_WORDS = f"fewer than {FEWEST_WORDS} of the judge's held-out words have a vector"


def shared_words(embedding: Embedding, judge: Embedding) -> list[str]:
    """The words that both spell alike, in the judge's order, so that the row's own order cannot matter."""
    return [word for word in judge.words if word in embedding.words.exact]


def can_be_read(embedding: Embedding, judge: Embedding, validation: bool) -> bool:
    words = shared_words(embedding, judge)
    tested = embedding.known(word for word in words if is_tested(word, validation))
    shown = embedding.known(word for word in words if is_shown(word, validation))
    return min(len(tested), len(shown)) >= FEWEST_WORDS


class Space:
    """Pole `2 * d` is the positive side of dimension `d`, and pole `2 * d + 1` its negative side."""

    def __init__(self, embedding: Embedding, judge: Embedding, validation: bool) -> None:
        self.embedding = embedding
        words = shared_words(embedding, judge)
        self.tested = [word for word in words if is_tested(word, validation)]
        shown = [word for word in words if is_shown(word, validation)]
        self.shown = [word for word, row in zip(shown, embedding.rows(shown), strict=True) if row >= 0]

        # The median, unlike the mean, leaves the zeros of a sparse code at 0.
        self.centre = np.median(embedding.unit(embedding.rows(self.shown)).T.copy(), axis=1)
        coordinates = self.coordinates(self.shown)
        credit = credit_of(coordinates, judge.vectors[judge.rows(self.shown)])
        self.credit = np.repeat(credit.by_dimension, 2)  # of each pole
        self.judge_explained = credit.judge_explained
        self.in_use = poles_in_use(coordinates)

    def coordinates(self, words: Sequence[str]) -> Array:
        """Unit rows about the centre, on which neither a row's length nor a shared offset has a say."""
        rows = self.embedding.words.rows(words)
        centred = self.embedding.unit(rows) - self.centre
        centred[self.embedding.norms[rows] == 0] = 0
        return unit_rows(centred)

    def strengths(self, words: Sequence[str]) -> Array:
        """Of each word on each pole, shaken a little so that ties fall at random."""
        coordinates = self.coordinates(words)
        coordinates *= 1 + 1e-5 * np.random.default_rng(0).random(coordinates.shape, np.float32)
        both_sides = np.stack([coordinates, -coordinates], axis=2)
        return both_sides.reshape(len(words), len(self.in_use)) * self.in_use


def poles_in_use(coordinates: Array) -> Array:
    """A dimension of ICA or of a sparse code has nearly all of its top words on one side."""
    columns = np.ascontiguousarray(coordinates.T)
    tops = np.take_along_axis(columns, top_words(columns), axis=1)
    counts = np.column_stack([(tops > 0).sum(axis=1), (tops < 0).sum(axis=1)])
    return (counts >= LEAST_USE * counts.sum(axis=1, keepdims=True)).ravel()


def strongest_poles(strengths: Array, count: int) -> Array:
    """Each word's poles, strongest first."""
    left = strengths.copy()
    words = np.arange(len(left))
    poles = []
    for _ in range(count):
        strongest = left.argmax(axis=1)
        poles.append(np.where(left[words, strongest] > 0, strongest, UNUSED))
        left[words, strongest] = 0
    return np.column_stack(poles)
