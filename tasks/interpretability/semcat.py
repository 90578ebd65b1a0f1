"""IS, the interpretability score of Şenel et al. 2022: how many of a category's words gather at a pole."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from harness.embedding import Array, Embedding, top_rows
from harness.scores import HIGHER, Absent, Score, measure
from harness.task import ASSUMED_ORDER, FREQUENT, Findings, Task

from ..categorization import read_categories
from .lexicon_task import LexiconTask

LAMBDA = 5  # a category of n words is looked for among a pole's first 5n
COLUMNS_AT_ONCE = 64

Categories = dict[str, list[str]]


def load_categories(paths: Sequence[Path]) -> Categories:
    """From a file for each category, as SEMCAT comes, or from one table of words and categories."""
    if len(paths) > 1:
        return {path.stem: path.read_text(encoding="utf-8").split() for path in paths}
    categories: Categories = {}
    for word, name in read_categories(paths[0]):
        categories.setdefault(name, []).append(word)
    return categories


def pole_scores(vectors: Array, rows: Array, categories: list[Array], n_mins: Sequence[int]) -> Array:
    """IS by (n_min, side, dimension, category), where only `rows` are ranked."""
    scores = np.zeros((len(n_mins), 2, vectors.shape[1], len(categories)))
    sizes = np.array([len(category) for category in categories])
    depth = min(LAMBDA * sizes.max(), len(rows))
    if depth == 0:
        return scores
    rows = np.random.RandomState(0).permutation(rows)  # ties fall at random
    is_member = np.array([np.isin(rows, category) for category in categories]).T
    for start in range(0, vectors.shape[1], COLUMNS_AT_ONCE):
        columns = vectors[rows, start : start + COLUMNS_AT_ONCE].T.copy()
        for dim, column in enumerate(columns, start):
            for side, values in enumerate((column, -column)):
                top = top_rows(values, depth)
                if len(top):
                    scores[:, side, dim] = _category_scores(is_member[top], sizes, n_mins)
    return scores


def _category_scores(is_member: Array, sizes: Array, n_mins: Sequence[int]) -> list[Array]:
    """For each n_min, the score of each category on one pole. `is_member` has a line for each top word."""
    n = np.arange(1, sizes.max() + 1)[:, None]
    words_read = np.minimum(LAMBDA * n[:, 0], len(is_member))
    hits = is_member.cumsum(axis=0, dtype=np.int32)[words_read - 1]
    shares = np.minimum(100 * hits / n, 100)
    return [
        shares.max(axis=0, initial=0, where=(n >= n_min) & (n <= sizes) & (hits >= n_min)) for n_min in n_mins
    ]


class Semcat(LexiconTask):
    """IS+ and IS-. Copies of one axis all score, and so do taught words, so they are not ranked."""

    version = 2
    ranked: bool = False
    headline = {"is_pos": HIGHER, "is_neg": HIGHER}
    secondary = {"is_pos.untaught": HIGHER, "is_neg.untaught": HIGHER}

    def load(self, paths: Sequence[Path]) -> Categories:
        return load_categories(paths[: len(self.files)])

    def score(self, embedding: Embedding, data: Categories) -> Findings:
        categories = [embedding.known(words) for words in data.values()]
        coverage = sum(map(len, categories)) / sum(len(set(words)) for words in data.values())
        frequent = np.flatnonzero(embedding.norms[:FREQUENT])
        signed = bool((embedding.vectors < 0).any())

        plain, strict = pole_scores(embedding.vectors, frequent, categories, [5, 10])
        yield from _by_side("", plain, 5, categories, signed, coverage)
        if max(map(len, categories)) >= 5:
            winners = np.where(plain.max(axis=2) > 0, plain.argmax(axis=2), -1)
            yield _over_dimensions("distinct_categories", winners.ravel(), coverage, "distinct")
        yield from _by_side(".n10", strict, 10, categories, signed, coverage)

        listed = embedding.known(word for words in self.groups(embedding).values() for word in words)
        unlisted = [np.setdiff1d(category, listed) for category in categories]
        (untaught,) = pole_scores(embedding.vectors, np.setdiff1d(frequent, listed), unlisted, [5])
        yield from _by_side(".untaught", untaught, 5, unlisted, signed, coverage)

        if not embedding.counted and len(embedding.words) > FREQUENT:
            yield ASSUMED_ORDER

    def from_file(self, name: str, path: Path) -> Task:
        return Semcat(name=name, files=(path,), concepts=self.concepts)


def _by_side(
    suffix: str, scores: Array, n_min: int, categories: list[Array], signed: bool, coverage: float
) -> Findings:
    for name, side in zip(("is_pos", "is_neg"), scores, strict=True):
        if max(map(len, categories)) < n_min:
            yield Absent(metric=name + suffix, reason=f"no category has {n_min} words to look for")
        elif name == "is_neg" and not signed:
            yield Absent(metric=name + suffix, reason="the vectors have no negative values")
        else:
            yield _over_dimensions(name + suffix, side.max(axis=1), coverage)


def _over_dimensions(metric: str, values: Array, coverage: float, statistic: str = "mean") -> Score:
    ids = np.arange(len(values))
    score = measure(metric, values, ids=ids, total=len(values), statistic=statistic, paired=False)
    return score.model_copy(update={"coverage": coverage})
