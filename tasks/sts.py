"""Sentence similarity: how well the cosines of encoded texts rank pairs as people do, with no training."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from harness.embedding import Array, Embedding, unit_rows
from harness.io.sources import names_under
from harness.scores import HIGHER, Absent, measure
from harness.stats.bootstrap import ids_of
from harness.task import Findings, Task

from .classification.task import LEAST_KNOWN, NO_WORDS, covering

FILES = names_under("classification/sts/")


class TextPairs(NamedTuple):
    texts: list[str]  # each pair's two, in turn
    ratings: Array
    years: Array


class TextSimilarity(Task):
    """Spearman's correlation over all the pairs of a year, as in MTEB, and its mean over the years."""

    headline = {"spearman": HIGHER}

    def load(self, paths: Sequence[Path]) -> TextPairs:
        texts, ratings, years = [], [], []
        for name, path in zip(self.files, paths, strict=True):
            for line in path.read_text("utf-8").removesuffix("\n").split("\n"):
                rating, first, second = line.split("\t")
                if rating:  # the later years hold pairs that nobody rated
                    texts += [first, second]
                    ratings.append(float(rating))
                    years.append(int(Path(name).name[:4]))
        return TextPairs(texts, np.array(ratings), np.array(years))

    def score(self, embedding: Embedding, data: TextPairs) -> Findings:
        from harness.texts import encode

        encoded = encode(embedding, data.texts)
        known = encoded.known.reshape(-1, 2).mean(axis=1)
        if known.mean() < LEAST_KNOWN:
            yield Absent(metric="spearman", reason=NO_WORDS, forfeited=True)
            return
        first, second = (unit_rows(encoded.means[side::2].astype(np.float64)) for side in (0, 1))
        cosines = np.round(np.einsum("ij,ij->i", first, second), 7)  # so that equal texts tie
        units = ids_of(data.texts).reshape(-1, 2)  # texts recur, so they are what is resampled

        years, groups = np.unique(data.years, return_inverse=True)
        ids = np.arange(len(cosines))
        mean = measure(
            "spearman",
            cosines,
            data.ratings,
            groups,
            ids=ids,
            total=len(ids),
            statistic="mean_spearman",
            units=units,
        )
        yield covering(mean, known)
        for year in years:
            ids = np.flatnonzero(data.years == year)
            columns = cosines[ids], data.ratings[ids]
            part = measure(
                f"spearman.{year}", *columns, ids=ids, total=len(ids), statistic="spearman", units=units[ids]
            )
            yield covering(part, known[ids])


# STS-B was drawn from these pairs, and is ranked.
TASKS = [
    TextSimilarity(name="similarity/sts", files=FILES, credit="Agirre et al. 2012 to 2016", ranked=False)
]
