"""Word similarity: how well the vectors rank pairs of words as people do."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import compress
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from harness.embedding import Array, Embedding, unit_rows
from harness.io.tables import Column, TableRow, read_all_rows, read_table
from harness.scores import FLOOR, HIGHER, WITH_UNSEEN, Absent, Score, measure
from harness.stats.bootstrap import ids_of
from harness.stats.concordance import comparisons
from harness.task import Findings, Part, Task

from .halves import check_size, in_half, item_name
from .unseen import with_unseen

Ratings = dict[tuple[str, str], float]
COLUMNS = (
    Column("word", ("word1", "w1", "term1", "first", "a", "word a")),
    Column("word", ("word2", "w2", "term2", "second", "b", "word b")),
    Column("number", ("score", "similarity", "sim", "rating", "human (mean)", "simlex999", "gold")),
)


def read_pairs(path: Path, corrections: Mapping[str, str] | None = None) -> Ratings:
    """`corrections` replace whole cells."""
    rows = read_all_rows(path)
    if corrections:
        rows = [TableRow(line, [corrections.get(cell, cell) for cell in cells]) for line, cells in rows]
    return averaged(values for _, values in read_table(path, COLUMNS, rows))


def averaged(rows: Iterable[Sequence[Any]]) -> Ratings:
    """The mean rating of each pair, in whichever order its two words are given."""
    ratings: dict[tuple[str, str], list[float]] = {}
    for first, second, rating in rows:
        pair = (second, first) if (second, first) in ratings else (first, second)
        ratings.setdefault(pair, []).append(rating)
    # Rounded, so that equal means tie.
    return {pair: float(f"{fmean(each):.12g}") for pair, each in ratings.items()}


def read_as_published(path: Path) -> Ratings:
    """As in Faruqui & Dyer's script, a repeat replaces a pair's rating, and a reversed pair is another."""
    return {(first, second): rating for _, (first, second, rating) in read_table(path, COLUMNS)}


def _similarities(embedding: Embedding, left: Array, right: Array) -> Array:
    """Rounded, so that pairs which tie in exact arithmetic tie here. Single precision is too coarse."""
    if embedding.comparison != "cosine":
        return np.round(embedding.row_similarity(left, right), 7)
    first, second = (unit_rows(embedding.vectors[rows].astype(np.float64)) for rows in (left, right))
    return np.round((first * second).sum(axis=1), 7)


def unordered(pair: tuple[str, str]) -> str:
    return " ".join(sorted(map(str.lower, pair)))


class Pairs(NamedTuple):
    known: Array
    similarities: Array  # 0 where a word is unknown
    ratings: Array
    words: Array  # the ids of each pair's two. Words recur, so they are what is resampled

    @classmethod
    def of(cls, embedding: Embedding, sets: Sequence[Ratings]) -> "Pairs":
        words = _words(sets)
        rows = embedding.rows(words).reshape(-1, 2)
        known = rows.min(axis=1) >= 0
        similarities = np.zeros(len(rows))
        similarities[known] = _similarities(embedding, rows[known, 0], rows[known, 1])
        ratings = np.array([rating for each in sets for rating in each.values()])
        return cls(known, similarities, ratings, ids_of(map(str.lower, words)).reshape(-1, 2))

    def spearman(self, metric: str) -> Score:
        return measure(
            metric,
            self.similarities[self.known],
            self.ratings[self.known],
            ids=np.flatnonzero(self.known),
            total=len(self.known),
            statistic="spearman",
            units=self.words[self.known],
        )


def _words(sets: Sequence[Ratings]) -> list[str]:
    return [word for ratings in sets for pair in ratings for word in pair]


class Similarity(Task):
    """Spearman's correlation skips unknown pairs, as in the papers. In the concordance they are misses."""

    version = 3
    headline = {"concordance": HIGHER}
    secondary = {"spearman": HIGHER}
    development: bool = False  # tuning may look at it
    without: tuple[str | Path, ...] = ()  # files whose pairs are left out
    as_published: bool = False  # repeated pairs are not averaged, so that the papers' figures hold
    corrections: tuple[tuple[str, str], ...] = ()  # cells that a spreadsheet has changed, and what they were

    def inputs(self) -> Sequence[str | Path]:
        return self.files + self.without

    def read(self, path: Path) -> Ratings:
        return read_as_published(path) if self.as_published else read_pairs(path, dict(self.corrections))

    def load(self, paths: Sequence[Path]) -> Ratings:
        ratings = self.read(paths[0])
        others = map(read_pairs, paths[1:])
        barred = {unordered(pair) for other in others for pair in other}
        return {pair: rating for pair, rating in ratings.items() if unordered(pair) not in barred}

    def score(self, embedding: Embedding, data: Ratings) -> Findings:
        known, similarities, ratings, words = pairs = Pairs.of(embedding, [data])
        yield pairs.spearman("spearman")
        yield measure(
            "concordance",
            *comparisons(similarities, ratings, known),
            ids=np.arange(len(data)),
            total=len(data),
            statistic="concordance",
            units=words,
            covered=known,
        )
        if embedding.subwords:
            yield Pairs.of(with_unseen(embedding, _words([data])), [data]).spearman(f"spearman{WITH_UNSEEN}")

    def part_of(self, data: Ratings, part: Part) -> Ratings:
        chosen = dict(compress(data.items(), in_half(part, [item_name(*pair) for pair in data])))
        check_size(self.name, len(chosen))
        return chosen

    def from_file(self, name: str, path: Path) -> Task:
        return Similarity(name=name, files=(path,))

    def for_tuning(self, ranked: Sequence[Task]) -> Task | None:
        if not self.development:
            return None
        without = tuple(file for task in ranked if isinstance(task, Similarity) for file in task.files)
        return self.model_copy(update={"name": f"{self.name}-tuning", "without": without})


class MeanSimilarity(Task):
    """The mean of Spearman's correlation over the ranked sets, and over all sets, as in Şenel et al. 2022."""

    version = 3
    headline = {"spearman.ranked_sets": HIGHER}
    secondary = {"spearman": HIGHER}
    ranked_sets: tuple[bool, ...]  # for each file

    def load(self, paths: Sequence[Path]) -> list[Ratings]:
        return [read_as_published(path) for path in paths]

    def score(self, embedding: Embedding, data: list[Ratings]) -> Findings:
        yield self._mean("spearman", embedding, data)
        yield self._mean("spearman.ranked_sets", embedding, list(compress(data, self.ranked_sets)))
        if embedding.subwords:
            yield self._mean(f"spearman{WITH_UNSEEN}", with_unseen(embedding, _words(data)), data)

    @staticmethod
    def _mean(metric: str, embedding: Embedding, sets: list[Ratings]) -> Score | Absent:
        known, similarities, ratings, words = Pairs.of(embedding, sets)
        group = np.repeat(np.arange(len(sets)), [len(each) for each in sets])
        if np.bincount(group, known).min() < FLOOR:
            return Absent(metric=metric, reason=f"each set needs {FLOOR} covered pairs", forfeited=True)
        return measure(
            metric,
            similarities[known],
            ratings[known],
            group[known],
            ids=np.flatnonzero(known),
            total=len(known),
            statistic="mean_spearman",
            units=words[known],
        )


def _dataset(name: str, file: str, credit: str, **more: Any) -> Similarity:
    files = (f"similarity/EN-{file}.txt",)
    return Similarity(name=f"similarity/{name}", files=files, credit=credit, as_published=True, **more)


# WS-353's two halves lie within it, and MC-30 within RG-65.
SETS = [
    _dataset("ws-353", "WS-353-ALL", "Finkelstein et al. 2002"),
    _dataset("ws-353-sim", "WS-353-SIM", "Finkelstein et al. 2002; Agirre et al. 2009", ranked=False),
    _dataset("ws-353-rel", "WS-353-REL", "Finkelstein et al. 2002; Agirre et al. 2009", ranked=False),
    _dataset("simlex-999", "SIMLEX-999", "Hill, Reichart & Korhonen 2015"),
    _dataset("simverb-3500", "SimVerb-3500", "Gerz et al. 2016", ranked=False, development=True),
    _dataset("verb-143", "VERB-143", "Baker, Reichart & Korhonen 2014"),
    _dataset("rw", "RW-STANFORD", "Luong, Socher & Manning 2013"),
    _dataset("yp-130", "YP-130", "Yang & Powers 2006"),
    _dataset("men", "MEN-TR-3k", "Bruni, Tran & Baroni 2014"),
    _dataset("rg-65", "RG-65", "Rubenstein & Goodenough 1965"),
    _dataset("mc-30", "MC-30", "Miller & Charles 1991", ranked=False),
    _dataset("mturk-287", "MTurk-287", "Radinsky et al. 2011"),
    _dataset("mturk-771", "MTurk-771", "Halawi et al. 2012"),
]
TASKS = [
    *SETS,
    MeanSimilarity(
        name="similarity/mean",
        ranked_sets=tuple(task.ranked for task in SETS),
        files=tuple(task.files[0] for task in SETS),
        credit="The 13 sets, as collected by Faruqui & Dyer 2014",
        ranked=False,
    ),
    Similarity(
        name="similarity/starter-ws",
        files=("gensim:wordsim353.tsv",),
        credit="Finkelstein et al. 2002, gensim's copy",
        as_published=True,
        suite="starter",
    ),
    Similarity(
        name="similarity/starter-simlex",
        files=("gensim:simlex999.txt",),
        credit="Hill, Reichart & Korhonen 2015, gensim's copy",
        as_published=True,
        suite="starter",
        ranked=False,
        development=True,
    ),
]
