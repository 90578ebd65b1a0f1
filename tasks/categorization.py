"""Do the words of one category fall into one cluster?"""

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from harness.embedding import Array, Embedding
from harness.io.tables import Column, read_table
from harness.scores import HIGHER, Absent, Picture, Score, measure
from harness.task import Findings, Task

COLUMNS = (
    Column("word", ("word", "term", "item", "token", "member")),
    Column("label", ("category", "class", "label", "group", "concept", "type")),
)
RUNS = 10
PICTURE_SIDE = 48


def read_categories(path: Path) -> list[tuple[str, str]]:
    """Distinct (word, category) rows."""
    rows = read_table(path, COLUMNS, skip_blank=True)
    return list(dict.fromkeys((word, category.lower()) for _, (word, category) in rows))


def in_majority(clusters: Array, classes: Array) -> Array:
    """100 for each word that is of its cluster's largest class. Their mean is the purity."""
    counts = np.zeros((clusters.max() + 1, classes.max() + 1))
    np.add.at(counts, (clusters, classes), 1)
    return 100.0 * (counts.argmax(axis=1)[clusters] == classes)


def co_cluster(vectors: Array, count: int, seed: int) -> tuple[Array, Array]:
    """Clusters of words and of dimensions. Dimensions that are all zero get -1."""
    from sklearn.cluster import SpectralCoclustering

    weights = vectors.astype(np.float64) - min(vectors.min(), 0)  # edge weights cannot be negative
    live = weights.any(axis=0)
    model = SpectralCoclustering(count, random_state=seed).fit(weights[:, live] + 1e-12)
    columns = np.full(vectors.shape[1], -1)
    columns[live] = model.column_labels_
    return model.row_labels_, columns


def heat_map(words: list[str], vectors: Array, rows: Array, columns: Array) -> Picture:
    """The matrix in order of its co-clusters, averaged down to a size that a page can hold."""
    standard = (vectors - vectors.mean(axis=0)) / np.maximum(vectors.std(axis=0), 1e-12)
    down, across = (
        np.array_split(np.argsort(x, kind="stable"), min(PICTURE_SIDE, len(x))) for x in (rows, columns)
    )
    cells = [[round(float(standard[np.ix_(band, strip)].mean()), 2) for strip in across] for band in down]
    names = [", ".join(words[row] for row in band[:3]) for band in down]
    return Picture(name="co-clusters", data={"cells": cells, "words": names})


class Categorization(Task):
    """Purity as the mean of 10 runs: of k-means on unit vectors, or of spectral co-clustering."""

    headline = {"purity": HIGHER}
    co_clustering: bool = False
    merges: tuple[str, ...] = ()  # each lists categories that count as one; all the rest form another

    def load(self, paths: Sequence[Path]) -> list[tuple[str, str]]:
        return read_categories(paths[0])

    def score(self, embedding: Embedding, data: list[tuple[str, str]]) -> Findings:
        rows = embedding.rows(word for word, _ in data)
        known = np.flatnonzero(rows >= 0)
        names: list[Any] = [data[index][1] for index in known]
        merged = {name: index for index, group in enumerate(self.merges) for name in group.split()}
        variants = (
            {"": [merged.get(name, -1) for name in names], ".unmerged": names} if merged else {"": names}
        )
        for suffix, labels in variants.items():
            kinds, classes = np.unique(labels, return_inverse=True)
            if not 2 <= len(kinds) < len(known):
                yield Absent(
                    metric=f"purity{suffix}", reason="too few of its words or categories are covered"
                )
                continue
            runs = self._cluster(embedding, rows[known], len(kinds))
            yield from _summarise(suffix, [clusters for clusters, _ in runs], classes, known, len(data))
            if self.co_clustering and not suffix:
                yield heat_map([data[index][0] for index in known], embedding.vectors[rows[known]], *runs[0])

    def _cluster(self, embedding: Embedding, rows: Array, count: int) -> list[tuple[Array, Any]]:
        from sklearn.cluster import KMeans
        from threadpoolctl import threadpool_limits

        # On so few points, threads only wait for each other. The warnings are of duplicate points.
        with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
            if self.co_clustering and embedding.vectors[rows].any(axis=0).sum() > 1:
                return [co_cluster(embedding.vectors[rows], count, seed) for seed in range(RUNS)]
            units, together = embedding.unit(rows), np.zeros(embedding.dim)
            return [(KMeans(count, random_state=seed).fit_predict(units), together) for seed in range(RUNS)]

    def from_file(self, name: str, path: Path) -> Task:
        return Categorization(name=name, files=(path,))


def _summarise(suffix: str, runs: list[Array], classes: Array, ids: Array, total: int) -> Findings:
    from sklearn.metrics import adjusted_rand_score

    def over_runs(metric: str, values: Any, statistic: str) -> Score:
        score = measure(metric, values, ids=np.arange(RUNS), total=RUNS, statistic=statistic, paired=False)
        return score.model_copy(update={"coverage": len(ids) / total})

    pure = np.array([in_majority(clusters, classes) for clusters in runs])
    yield measure(f"purity{suffix}", pure.mean(axis=0), ids=ids, total=total)
    yield measure(f"purity{suffix}.best", pure[pure.mean(axis=1).argmax()], ids=ids, total=total)
    yield measure(f"purity{suffix}.floor", in_majority(0 * classes, classes), ids=ids, total=total)
    yield over_runs(f"purity{suffix}.deviation", pure.mean(axis=1), "deviation")
    yield over_runs(
        f"adjusted_rand{suffix}", [100 * adjusted_rand_score(classes, each) for each in runs], "mean"
    )


TASKS = [
    Categorization(
        name="categorization/ap",
        files=("categorization/ap.csv",),
        credit="Almuhareb & Poesio 2005",
        co_clustering=True,
        merges=(
            "animal tree edible_fruit",
            "illness pain feeling motivation",
            "assets monetary_unit legal_document",
            "chemical_element solid vehicle atmospheric_phenomenon physical_property",
        ),
    ),
    Categorization(
        name="categorization/bless",
        files=("categorization/bless.csv",),
        credit="Baroni & Lenci 2011",
        co_clustering=True,
        merges=(
            "amphibian_reptile bird ground_mammal insect water_animal",
            "fruit vegetable tree",
            "tool weapon appliance musical_instrument",
            "vehicle",
        ),
    ),
    Categorization(
        name="categorization/battig",
        files=("categorization/battig.csv",),
        credit="Battig & Montague 1969",
        ranked=False,
    ),
    Categorization(
        name="categorization/esslli",
        files=("categorization/essli-2008.csv",),
        credit="Baroni, Evert & Lenci 2008",
    ),
    Categorization(
        name="categorization/starter-nouns",
        files=("bundled:categories.tsv",),
        credit="Miller 1995 (WordNet)",
        licence="WordNet 3.0",
        co_clustering=True,
        suite="starter",
    ),
]
