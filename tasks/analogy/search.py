"""Answering analogies from the cosines of their few distinct words with each block of the vocabulary."""

import numpy as np

from harness.embedding import Array, Embedding
from harness.runtime.jit import f32, kernel

from .questions import Rows

BLOCK_CELLS = 1 << 22  # cosines held at a time
STRETCH = 256  # candidates whose cosines stay in the processor's cache while every question passes


def solve(embedding: Embedding, questions: Rows, multiply: bool) -> Array:
    """Each question's credit: 1 if the answer wins, or its share where several words tie.

    No spelling of the given words can win, and any spelling of any answer counts. A question with an unknown
    word gets nothing.
    """
    known = questions.known
    credit = np.zeros(len(known))
    if not known.any():
        return credit
    first: dict[str, int] = {}
    keys = map(embedding.words.key, embedding.words)
    folded = np.array([first.setdefault(key, row) for row, key in enumerate(keys)])
    given, places = np.unique(questions.given[known], return_inverse=True)
    places = places.reshape(-1, 3)
    words = np.column_stack([folded[questions.given[known]], questions.asked[known]])
    answers = folded[questions.answers]
    units = embedding.unit(given)
    candidates = np.where(embedding.norms > 0, folded, -1)
    best = np.full(len(places), -np.inf, f32)
    hits, ties = np.zeros((2, len(places)))
    step = max(STRETCH, BLOCK_CELLS // len(given))
    for start in range(0, len(folded), step):
        block = slice(start, start + step)
        cosines = units @ embedding.unit(block).T
        if multiply:
            cosines = (cosines + 1) / 2
        _search(cosines, candidates[block], places, words, answers, multiply, best, hits, ties)
    credit[known] = hits / np.maximum(ties, 1)
    return credit


@kernel
def _merit(a: float, b: float, c: float, multiply: bool) -> float:
    return b * c / (a + f32(1e-6)) if multiply else b - a + c


@kernel
def _search(
    cosines: Array,
    candidates: Array,
    places: Array,
    words: Array,
    answers: Array,
    multiply: bool,
    best: Array,
    hits: Array,
    ties: Array,
) -> None:
    """A line of `words` has a question's three given words, then its line in `answers`."""
    stretch = np.zeros((len(cosines), STRETCH), f32)
    merits = np.zeros(STRETCH, f32)
    for start in range(0, len(candidates), STRETCH):
        size = min(STRETCH, len(candidates) - start)
        for row in range(len(cosines)):
            for at in range(size):
                stretch[row, at] = cosines[row, start + at]
        for question in range(len(places)):
            a, b, c, bar = places[question, 0], places[question, 1], places[question, 2], best[question]
            rivals = False
            for at in range(size):  # vectorised, and nearly always all that is needed
                merits[at] = _merit(stretch[a, at], stretch[b, at], stretch[c, at], multiply)
                rivals |= merits[at] >= bar
            if not rivals:
                continue
            for at in range(size):
                if merits[at] >= best[question]:
                    word = candidates[start + at]
                    if word not in (-1, words[question, 0], words[question, 1], words[question, 2]):
                        if merits[at] > best[question]:
                            best[question], hits[question], ties[question] = merits[at], 0, 0
                        ties[question] += 1
                        hits[question] += word in answers[words[question, 3]]
