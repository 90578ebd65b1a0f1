"""Reading an embedding's dimensions: each pole's words and label, and each word's poles."""

import gzip
import json
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..corpus.language import ENGLISH, apparent_language
from ..embedding import Array, Embedding, Pole, top_rows
from ..errors import Unavailable
from ..io import sources
from ..lexicons import concepts, wordnet
from ..task import FREQUENT, Suite

FORMAT = 1
SUMMARY_WORDS, WORDS_A_POLE, POLES_A_WORD = 4000, 10, 4  # small enough for a page of 25 methods


class Label(NamedTuple):
    name: str
    inferred: bool  # the concept that fits best, which the method did not put there


def concepts_at_hand(suite: Suite) -> str:
    """The lexicon to infer labels from. Labels alone are not worth a download."""
    try:
        return "wordnet" if suite == "standard" and sources.locate(wordnet.FILE) else "starter"
    except Unavailable:
        return "starter"


class Reader:
    """Strengths are in standard deviations of a dimension, so that poles can be compared."""

    def __init__(self, embedding: Embedding, source: str) -> None:
        self.embedding = embedding
        frequent = embedding.vectors[:FREQUENT]
        self.mean, self.spread = frequent.mean(axis=0), np.maximum(frequent.std(axis=0), 1e-12)
        self._source = source
        signs = (1, -1) if (frequent < 0).any() else (1,)
        self.poles = [Pole(dim, sign) for dim in range(embedding.dim) for sign in signs]
        self._dims, self._signs = np.array(self.poles).T

    @cached_property
    def groups(self) -> dict[str, list[str]]:
        """The English concepts that labels are inferred from. Labelled poles never wait for them."""
        if apparent_language(self.embedding.words, self.embedding.rule) != ENGLISH:
            return {}
        return concepts.load(self._source, self.embedding.words, 600).groups

    def strengths(self, rows: Array | int) -> Array:
        """Of these words on each of `poles`."""
        return self.strengths_of(self.embedding.vectors[rows])

    def strengths_of(self, vectors: Array) -> Array:
        return ((vectors - self.mean) / self.spread)[..., self._dims] * self._signs

    def fit(self, words: list[str]) -> Array:
        """The mean strength of a concept's words on each pole, less two standard errors."""
        return self.strengths(self.embedding.words.known(words)).mean(axis=0) - 2 / np.sqrt(len(words))

    @cached_property
    def _inferred(self) -> dict[Pole, str]:
        if not self.groups:
            return {}
        names = list(self.groups)
        best = np.argmax([self.fit(words) for words in self.groups.values()], axis=0)
        return {pole: names[index] for pole, index in zip(self.poles, best, strict=True)}

    def label(self, pole: Pole) -> Label:
        if pole in self.embedding.labels:
            return Label(self.embedding.labels[pole].name, False)
        return Label(self._inferred.get(pole, "no matching concept"), True)

    def top_words(self, pole: Pole, count: int, among: int | None = None) -> list[tuple[str, bool]]:
        """The strongest words, each with whether it was taught to this pole."""
        rows = top_rows(pole.sign * self.embedding.vectors[:among, pole.dim], count)
        taught = set(self.embedding.labels[pole].words if pole in self.embedding.labels else ())
        return [(word := self.embedding.words[row], word in taught) for row in rows]


def write_summary(embedding: Embedding, source: str, path: Path) -> None:
    """What the leaderboard's explorer shows of one embedding."""
    reader = Reader(embedding, source)
    poles = []
    for pole in reader.poles:
        top = reader.top_words(pole, WORDS_A_POLE, FREQUENT)
        poles.append(
            [*pole, *reader.label(pole), [word for word, _ in top], [int(taught) for _, taught in top]]
        )
    words = embedding.words[:SUMMARY_WORDS]
    strengths = reader.strengths(np.arange(len(words)))
    strongest = np.argsort(-strengths, axis=1)[:, :POLES_A_WORD]
    tenths = np.rint(10 * np.take_along_axis(strengths, strongest, axis=1)).astype(int)
    summary = {"format": FORMAT, "dim": embedding.dim, "poles": poles, "words": words}
    summary |= {"strongest": strongest.tolist(), "tenths": tenths.tolist()}
    path.write_bytes(gzip.compress(json.dumps(summary, separators=(",", ":")).encode(), mtime=0))
