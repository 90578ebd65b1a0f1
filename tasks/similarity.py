"""Word similarity: how well the vectors rank pairs of words as people do."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from harness.embedding import Embedding
from harness.io.tables import Column, read_table
from harness.scores import HIGHER, Absent, measure
from harness.stats.bootstrap import shared_ids_of
from harness.task import Findings, Task

Ratings = dict[tuple[str, str], float]
COLUMNS = (
    Column("word", ("word1", "w1", "term1", "first", "a", "word a")),
    Column("word", ("word2", "w2", "term2", "second", "b", "word b")),
    Column("number", ("score", "similarity", "sim", "rating", "human (mean)", "simlex999", "gold")),
)


def read_pairs(path: Path) -> Ratings:
    """A repeated pair keeps its last rating."""
    return {(first, second): rating for _, (first, second, rating) in read_table(path, COLUMNS)}


def unordered(pair: tuple[str, str]) -> str:
    return " ".join(sorted(map(str.lower, pair)))


class Similarity(Task):
    """Spearman's correlation. With several files, the mean of theirs."""

    headline = {"spearman": HIGHER}
    without: tuple[str | Path, ...] = ()  # files whose pairs are left out

    def inputs(self) -> Sequence[str | Path]:
        return self.files + self.without

    def load(self, paths: Sequence[Path]) -> list[Ratings]:
        sets = [read_pairs(path) for path in paths]
        barred = {unordered(pair) for ratings in sets[len(self.files) :] for pair in ratings}
        return [
            {pair: each[pair] for pair in each if not (barred and unordered(pair) in barred)}
            for each in sets[: len(self.files)]
        ]

    def score(self, embedding: Embedding, data: list[Ratings]) -> Findings:
        left, right = (embedding.rows(pair[side] for each in data for pair in each) for side in (0, 1))
        ratings = np.array([rating for each in data for rating in each.values()])
        group = np.repeat(np.arange(len(data)), [len(each) for each in data])
        known = np.flatnonzero((left >= 0) & (right >= 0))
        ids = shared_ids_of(unordered(pair) for each in data for pair in each)[known]
        # Rounded, so that pairs which tie in exact arithmetic tie here.
        columns = np.round(embedding.similarity(left[known], right[known]), 7), ratings[known]
        if len(data) == 1:
            yield measure("spearman", *columns, ids=ids, total=len(ratings), statistic="spearman")
        elif len(set(group[known])) < len(data):
            yield Absent(metric="spearman", reason="the vocabulary covers no pair of one of the sets")
        else:
            yield measure(
                "spearman", *columns, group[known], ids=ids, total=len(ratings), statistic="mean_spearman"
            )

    def from_file(self, name: str, path: Path) -> Task:
        return Similarity(name=name, files=(path,))

    def for_tuning(self, ranked: Sequence[Task]) -> Task | None:
        if self.ranked or len(self.files) > 1:
            return None
        without = tuple(file for task in ranked if isinstance(task, Similarity) for file in task.files)
        return self.model_copy(update={"name": f"{self.name}-tuning", "without": without})


def _dataset(name: str, file: str, credit: str, **more: Any) -> Similarity:
    return Similarity(name=f"similarity/{name}", files=(f"similarity/EN-{file}.txt",), credit=credit, **more)


SETS = [
    _dataset("ws-353", "WS-353-ALL", "Finkelstein et al. 2002"),
    _dataset("ws-353-sim", "WS-353-SIM", "Finkelstein et al. 2002; Agirre et al. 2009"),
    _dataset("ws-353-rel", "WS-353-REL", "Finkelstein et al. 2002; Agirre et al. 2009"),
    _dataset("simlex-999", "SIMLEX-999", "Hill, Reichart & Korhonen 2015"),
    _dataset("simverb-3500", "SimVerb-3500", "Gerz et al. 2016", ranked=False),
    _dataset("verb-143", "VERB-143", "Baker, Reichart & Korhonen 2014"),
    _dataset("rw", "RW-STANFORD", "Luong, Socher & Manning 2013"),
    _dataset("yp-130", "YP-130", "Yang & Powers 2006"),
    _dataset("men", "MEN-TR-3k", "Bruni, Tran & Baroni 2014"),
    _dataset("rg-65", "RG-65", "Rubenstein & Goodenough 1965"),
    _dataset("mc-30", "MC-30", "Miller & Charles 1991"),
    _dataset("mturk-287", "MTurk-287", "Radinsky et al. 2011"),
    _dataset("mturk-771", "MTurk-771", "Halawi et al. 2012"),
]
TASKS = [
    *SETS,
    Similarity(
        name="similarity/mean",
        files=tuple(task.files[0] for task in SETS),
        credit="The 13 sets, as collected by Faruqui & Dyer 2014",
        ranked=False,
    ),
    Similarity(
        name="similarity/starter-ws",
        files=("gensim:wordsim353.tsv",),
        credit="Finkelstein et al. 2002, gensim's copy",
        suite="starter",
    ),
    Similarity(
        name="similarity/starter-simlex",
        files=("gensim:simlex999.txt",),
        credit="Hill, Reichart & Korhonen 2015, gensim's copy",
        suite="starter",
        ranked=False,
    ),
]
