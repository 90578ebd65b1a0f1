"""Reading an embedding's dimensions: each pole's words and label, and each word's poles."""

import gzip
import json
from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..corpus.language import ENGLISH, apparent_language
from ..embedding import Array, Embedding, Pole, top_rows
from ..errors import Unavailable
from ..io import sources
from ..lexicons import concepts, wordnet
from ..task import FREQUENT, Suite

FORMAT = 2  # format 1 names no lexicon and has no concepts
SUMMARY_WORDS, WORDS_A_POLE, POLES_A_WORD = 10_000, 10, 4  # small enough for a page of 25 methods


class Label(NamedTuple):
    name: str
    inferred: bool  # the concept that fits best, which the method did not put there


def concepts_at_hand(suite: Suite) -> str:
    """The lexicon to infer labels from. Labels alone are not worth a download."""
    try:
        return "wordnet" if suite == "standard" and sources.locate(wordnet.FILE) else "starter"
    except Unavailable:
        return "starter"


def _names_of(label: str) -> list[str]:
    """What a concept answers to: `bird.n.01` and `bird (2)` are both `bird`."""
    label = label.lower()
    names = [label, label.split(".n.")[0], label.rsplit(" ", 1)[0], label.split(" (")[0]]
    names += label.split("/")  # a pole that is named by its top words
    return list(dict.fromkeys(names))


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
    def _fits(self) -> dict[str, Array]:
        return {name: self.fit(words) for name, words in self.groups.items()}

    @cached_property
    def _inferred(self) -> dict[Pole, str]:
        if not self._fits:
            return {}
        names = list(self._fits)
        best = np.argmax(list(self._fits.values()), axis=0)
        return {pole: names[index] for pole, index in zip(self.poles, best, strict=True)}

    @cached_property
    def taught_concepts(self) -> dict[str, list[Pole]]:
        """The poles that bear a label, under each name that the label answers to."""
        found = defaultdict(list)
        for pole, concept in self.embedding.labels.items():
            for name in _names_of(concept.name):
                found[name].append(pole)
        return dict(found)

    @cached_property
    def fitted_concepts(self) -> dict[str, dict[Pole, float]]:
        """Where each concept of the lexicon fits best, and how well, under each name that it answers to."""
        found: dict[str, dict[Pole, float]] = defaultdict(dict)
        for label, fit in self._fits.items():
            for name in _names_of(label):
                found[name][self.poles[fit.argmax()]] = float(fit.max())
        return dict(found)

    def poles_of_concept(self, name: str) -> Mapping[Pole, float | None]:
        """Where it was taught, or else where it fits best, with its strength there."""
        if taught := self.taught_concepts.get(name.lower()):
            return dict.fromkeys(taught)
        return self.fitted_concepts.get(name.lower(), {})

    def label(self, pole: Pole) -> Label:
        if pole in self.embedding.labels:
            return Label(self.embedding.labels[pole].name, False)
        return Label(self._inferred.get(pole, "no matching concept"), True)

    def top_words(self, pole: Pole, count: int) -> list[tuple[str, bool]]:
        """The strongest of the frequent words, each with whether it was taught to this pole."""
        rows = top_rows(pole.sign * self.embedding.vectors[:FREQUENT, pole.dim], count)
        taught = set(self.embedding.labels[pole].words if pole in self.embedding.labels else ())
        return [(word := self.embedding.words[row], word in taught) for row in rows]


def write_summary(embedding: Embedding, source: str, path: Path) -> None:
    """What the leaderboard's explorer shows of one embedding. Strengths are in tenths."""
    reader = Reader(embedding, source)
    poles = []
    for pole in reader.poles:
        top = reader.top_words(pole, WORDS_A_POLE)
        poles.append(
            [*pole, *reader.label(pole), [word for word, _ in top], [int(taught) for _, taught in top]]
        )
    summary = {"format": FORMAT, "lexicon": source, "dim": embedding.dim, "poles": poles}
    summary |= _words_poles(reader) | {"concepts": _concepts_poles(reader)}
    path.write_bytes(gzip.compress(json.dumps(summary, separators=(",", ":")).encode(), 6, mtime=0))


def lexicon_of(summary: Path) -> str | None:
    """The one that a stored summary's labels were inferred from."""
    return json.loads(gzip.decompress(summary.read_bytes())).get("lexicon")


def _words_poles(reader: Reader) -> dict[str, Any]:
    words = reader.embedding.words[:SUMMARY_WORDS]
    strongest, tenths = [], []
    for start in range(0, len(words), 1000):  # a block at a time, as there may be thousands of poles
        strengths = reader.strengths(np.arange(start, min(start + 1000, len(words))))
        count = min(POLES_A_WORD, len(reader.poles))
        top = np.argpartition(-strengths, count - 1, axis=1)[:, :count]
        order = np.argsort(-np.take_along_axis(strengths, top, axis=1), axis=1)
        top = np.take_along_axis(top, order, axis=1)
        strongest += top.tolist()
        tenths += (
            np.rint(10.0 * np.take_along_axis(strengths, top, axis=1).astype(float)).astype(int).tolist()
        )
    return {"words": words, "strongest": strongest, "tenths": tenths}


def _concepts_poles(reader: Reader) -> list[tuple[str, list[tuple[int, int | None]]]]:
    """Each name that finds a concept, with its poles' places in the summary and its strength on them."""
    places = {pole: place for place, pole in enumerate(reader.poles)}
    concepts = []
    for name in sorted({*reader.taught_concepts, *reader.fitted_concepts}):
        poles = [
            (places[pole], None if strength is None else round(10 * strength))
            for pole, strength in reader.poles_of_concept(name).items()
            if pole in places
        ]
        concepts.append((name, poles))
    return concepts
