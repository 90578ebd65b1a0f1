"""Do the words of one category fall into one cluster?"""

import warnings
from collections.abc import Sequence
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np

from harness.embedding import Array, Embedding
from harness.io.tables import Column, read_table
from harness.scores import FLOOR, HIGHER, WITH_UNSEEN, Absent, Picture, Score, measure
from harness.task import Findings, Part, Task

from ..halves import check_size, in_half, item_name
from ..labels import doubtful_classes
from ..unseen import with_unseen
from .neighbours import neighbour_purity

COLUMNS = (
    Column("word", ("word", "term", "item", "token", "member")),
    Column("label", ("category", "class", "label", "group", "concept", "type")),
)
RUNS = 10
PICTURE_SIDE = 48
TOO_FEW = f"a score needs {FLOOR} covered words in two or more categories, and some that share one"


def read_categories(path: Path) -> list[tuple[str, str]]:
    """Distinct (word, category) rows."""
    rows = read_table(path, COLUMNS, skip_blank=True)
    return list(dict.fromkeys((word, category.lower()) for _, (word, category) in rows))


def in_majority(clusters: Array, classes: Array) -> Array:
    """100 for each word that is of its cluster's largest class. Their mean is the purity."""
    from sklearn.metrics.cluster import contingency_matrix

    largest = np.unique(classes)[contingency_matrix(classes, clusters).argmax(axis=0)]
    return 100.0 * (largest[np.unique(clusters, return_inverse=True)[1]] == classes)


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
    down = np.array_split(np.argsort(rows, kind="stable"), min(PICTURE_SIDE, len(rows)))
    across = np.array_split(np.argsort(columns, kind="stable"), min(PICTURE_SIDE, len(columns)))
    cells = [[round(float(standard[np.ix_(band, strip)].mean()), 2) for strip in across] for band in down]
    names = [", ".join(words[row] for row in band[:3]) for band in down]
    return Picture(name="co-clusters", data={"cells": cells, "words": names})


class Categorization(Task):
    """The papers' purity is the mean of 10 runs of k-means on unit vectors, or of spectral co-clustering."""

    version = 3
    headline = {"neighbour_purity": HIGHER}
    secondary = {"purity": HIGHER}
    co_clustering: bool = False
    merges: tuple[str, ...] = ()  # each lists categories that count as one; all the rest form another

    def load(self, paths: Sequence[Path]) -> list[tuple[str, str]]:
        return read_categories(paths[0])

    def score(self, embedding: Embedding, data: list[tuple[str, str]]) -> Findings:
        if isinstance(self.files[0], Path):
            yield from doubtful_classes((category for _, category in data), fewest=2)
        yield neighbours("neighbour_purity", embedding, data)
        if embedding.subwords:
            completed = with_unseen(embedding, (word for word, _ in data))
            yield neighbours(f"neighbour_purity{WITH_UNSEEN}", completed, data)
        yield from self._purities(embedding, data)

    def _purities(self, embedding: Embedding, data: list[tuple[str, str]]) -> Findings:
        rows = embedding.rows(word for word, _ in data)
        known = np.flatnonzero(rows >= 0)
        names = [data[index][1] for index in known]
        variants: dict[str, list[Any]] = {"": names}
        if self.merges:
            merged = {name: index for index, group in enumerate(self.merges) for name in group.split()}
            variants = {"": [merged.get(name, -1) for name in names], ".unmerged": names}
        for suffix, labels in variants.items():
            kinds, classes = np.unique(labels, return_inverse=True)
            if len(known) < FLOOR or not 2 <= len(kinds) < len(known):
                yield Absent(metric=f"purity{suffix}", reason=TOO_FEW, forfeited=len(known) < len(data))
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
            units = embedding.unit(rows)
            together = np.zeros(embedding.dim)
            return [(KMeans(count, random_state=seed).fit_predict(units), together) for seed in range(RUNS)]

    def part_of(self, data: list[tuple[str, str]], part: Part) -> list[tuple[str, str]]:
        half = in_half(part, [item_name(word) for word, _ in data], [category for _, category in data])
        check_size(self.name, half.sum())
        return list(compress(data, half))

    def from_file(self, name: str, path: Path) -> Task:
        return Categorization(name=name, files=(path,))


def neighbours(metric: str, embedding: Embedding, data: list[tuple[str, str]]) -> Score | Absent:
    rows = embedding.rows(word for word, _ in data)
    categories = [category for _, category in data]
    _, classes, sizes = np.unique(categories, return_inverse=True, return_counts=True)
    known = rows >= 0
    if len(set(classes[known])) < 2 or sizes.max() < 2:
        return Absent(metric=metric, reason=TOO_FEW, forfeited=not known.all())
    ids = np.flatnonzero(sizes[classes] > 1)  # a word that is alone in its category can only intrude
    return measure(
        metric,
        neighbour_purity(embedding, rows, classes)[ids],
        classes[ids],
        ids=ids,
        total=len(ids),
        statistic="mean_within_groups",
        covered=known[ids],
    )


def _summarise(suffix: str, runs: list[Array], classes: Array, ids: Array, total: int) -> Findings:
    from sklearn.metrics import adjusted_rand_score

    def over_runs(metric: str, values: Any, statistic: str) -> Score:
        score = measure(metric, values, ids=np.arange(RUNS), total=RUNS, statistic=statistic, paired=False)
        return score.model_copy(update={"coverage": len(ids) / total})

    pure = np.array([in_majority(clusters, classes) for clusters in runs])
    yield measure(f"purity{suffix}", pure.mean(axis=0), ids=ids, total=total)
    yield measure(f"purity{suffix}.best", pure[pure.mean(axis=1).argmax()], ids=ids, total=total)
    yield measure(f"purity{suffix}.floor", in_majority(np.zeros_like(classes), classes), ids=ids, total=total)
    yield over_runs(f"purity{suffix}.deviation", pure.mean(axis=1), "deviation")
    agreements = [100 * adjusted_rand_score(classes, clusters) for clusters in runs]
    yield over_runs(f"adjusted_rand{suffix}", agreements, "mean")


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
