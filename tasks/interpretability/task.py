"""Can the dimensions be read? IS counts a category's words at a pole; recall counts words never taught."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from harness.embedding import Array, Embedding, Pole, top_rows
from harness.io import sources
from harness.lexicons import concepts
from harness.scores import HIGHER, Absent, Score, measure
from harness.stats.bootstrap import ids_of
from harness.task import ASSUMED_ORDER, FREQUENT, Findings, Task

from ..categorization import read_categories

CONCEPTS = 600
LAMBDA = 5  # a category of n words is looked for among a pole's first 5n
COLUMNS_AT_ONCE = 64


class LexiconTask(Task):
    options = ("concepts",)
    concepts: str = "wordnet"

    def inputs(self) -> Sequence[str | Path]:
        return (*self.files, concepts.file_of(self.concepts))

    def shared_versions(self) -> dict[str, int]:
        return {"concepts": concepts.VERSION}

    def groups(self, embedding: Embedding) -> dict[str, list[str]]:
        return concepts.load(self.concepts, embedding.words, CONCEPTS).groups


def pole_scores(vectors: Array, rows: Array, categories: list[Array], least: Sequence[int]) -> Array:
    """IS by (n_min, sign, dimension, category), where only `rows` are ranked."""
    sizes = np.array([len(category) for category in categories])
    rows = np.random.RandomState(0).permutation(rows)  # ties fall at random
    member = np.array([np.isin(rows, category) for category in categories]).T
    n = np.arange(1, sizes.max() + 1)[:, None]
    depth = min(LAMBDA * len(n), len(rows))
    scores = np.zeros((len(least), 2, vectors.shape[1], len(categories)))
    for start in range(0, vectors.shape[1] if depth else 0, COLUMNS_AT_ONCE):
        for dim, column in enumerate(vectors[rows, start : start + COLUMNS_AT_ONCE].T.copy(), start):
            for side, values in enumerate((column, -column)):
                if len(top := top_rows(values, depth)):
                    hits = member[top].cumsum(axis=0, dtype=np.int32)[
                        np.minimum(LAMBDA * n[:, 0], len(top)) - 1
                    ]
                    shares = np.minimum(100 * hits / n, 100) * (n <= sizes)
                    for index, n_min in enumerate(least):
                        scores[index, side, dim] = (shares * ((n >= n_min) & (hits >= n_min))).max(axis=0)
    return scores


class Semcat(LexiconTask):
    """IS+ and IS- of Şenel et al. 2022."""

    headline = {"is_pos": HIGHER, "is_neg": HIGHER}
    secondary = {"is_pos.untaught": HIGHER, "is_neg.untaught": HIGHER}

    def load(self, paths: Sequence[Path]) -> list[list[str]]:
        if len(self.files) > 1:
            return [path.read_text(encoding="utf-8").split() for path in paths[:-1]]
        rows = read_categories(paths[0])
        return [
            [word for word, name in rows if name == each] for each in dict.fromkeys(name for _, name in rows)
        ]

    def score(self, embedding: Embedding, data: list[list[str]]) -> Findings:
        categories = [embedding.known(words) for words in data]
        coverage = sum(map(len, categories)) / sum(len(set(words)) for words in data)
        frequent, signed = np.flatnonzero(embedding.norms[:FREQUENT]), bool((embedding.vectors < 0).any())
        lexicon = embedding.known(word for words in self.groups(embedding).values() for word in words)
        untaught = [np.setdiff1d(category, lexicon) for category in categories]

        def by_dimension(metric: str, values: Array, statistic: str = "mean") -> Score:
            score = measure(
                metric, values, ids=np.arange(len(values)), total=1, statistic=statistic, paired=False
            )
            return score.model_copy(update={"coverage": coverage})

        for rows, groups, variants in (
            (frequent, categories, {"": 5, ".n10": 10}),
            (np.setdiff1d(frequent, lexicon), untaught, {".untaught": 5}),
        ):
            scores = pole_scores(embedding.vectors, rows, groups, list(variants.values()))
            for (suffix, n_min), sides in zip(variants.items(), scores, strict=True):
                for name, side in zip(self.headline, sides, strict=True):
                    if max(map(len, groups)) < n_min:
                        yield Absent(
                            metric=name + suffix, reason=f"no category has {n_min} words to look for"
                        )
                    elif name == "is_neg" and not signed:
                        yield Absent(metric=name + suffix, reason="the vectors have no negative values")
                    else:
                        yield by_dimension(name + suffix, side.max(axis=1))
                if not suffix and max(map(len, groups)) >= n_min:
                    winners = np.where(sides.max(axis=2) > 0, sides.argmax(axis=2), -1)
                    yield by_dimension("distinct_categories", winners.ravel(), "distinct")
        if not embedding.counted and len(embedding.words) > FREQUENT:
            yield ASSUMED_ORDER

    def from_file(self, name: str, path: Path) -> Task:
        return Semcat(name=name, files=(path,), concepts=self.concepts)


def share_in_top(values: Array, among: Array) -> Array:
    """Whether each value is in the top 1% of `among`. Those that tie at the edge share what room is left."""
    ordered, room = np.sort(among), math.ceil(len(among) / 100)
    below, up_to = np.searchsorted(ordered, values, "left"), np.searchsorted(ordered, values, "right")
    return np.clip((room - (len(among) - up_to)) / (up_to - below), 0, 1)


def best_poles(vectors: Array, rows: Array, groups: list[Array]) -> list[Pole]:
    """For each group, the pole on which it has the best mean rank among `rows`."""
    from scipy import sparse

    places = np.searchsorted(rows, np.concatenate(groups))
    members = sparse.csr_array(
        (np.ones(len(places)), np.arange(len(places)), np.cumsum([0, *map(len, groups)]))
    )
    leads = np.zeros((len(groups), vectors.shape[1]))
    for start in range(0, vectors.shape[1], COLUMNS_AT_ONCE):
        for dim, column in enumerate(vectors[rows, start : start + COLUMNS_AT_ONCE].T.copy(), start):
            ordered, own = np.sort(column), column[places]
            ranks = np.searchsorted(ordered, own, "left") + np.searchsorted(ordered, own, "right")
            leads[:, dim] = members @ (ranks - len(rows))
    return [
        Pole(int(dim), 1 if lead[dim] >= 0 else -1)
        for lead, dim in zip(leads, abs(leads).argmax(axis=1), strict=True)
    ]


class ConceptRecall(LexiconTask):
    headline = {"concept_recall": HIGHER}
    secondary = {"concept_recall.own_pole": HIGHER}
    validation: bool = False  # test the validation words, and leave the held-out ones alone

    def load(self, paths: Sequence[Path]) -> None:
        if self.concepts not in concepts.BUILT_IN:
            concepts.read_file(paths[0])

    def score(self, embedding: Embedding, data: None) -> Findings:
        if embedding.holdout is False:
            yield Absent(
                metric="concept_recall", reason="holdout was off, so the method may have seen its words"
            )
            return
        words, vectors = embedding.words[:FREQUENT], embedding.vectors
        is_tested = concepts.is_validation if self.validation else concepts.is_held_out
        live = embedding.norms[:FREQUENT] > 0
        tested = np.flatnonzero(live & [is_tested(word) for word in words])
        taught = np.flatnonzero(
            live & [concepts.may_teach(word, "validation" if self.validation else True) for word in words]
        )
        groups = self.groups(embedding)
        halves = {}
        for name, members in groups.items():
            rows = embedding.known(members)
            shown, hidden = (
                rows[np.isin(rows, taught, kind="table")],
                rows[np.isin(rows, tested, kind="table")],
            )
            if len(shown) and len(hidden) >= 2:
                halves[name] = shown, hidden
        if not halves:
            yield Absent(
                metric="concept_recall", reason="no concept has two held-out words in the vocabulary"
            )
            return

        def recall(metric: str, poles: dict[str, Pole]) -> Score:
            shares = [
                100 * share_in_top(sign * vectors[halves[name][1], dim], sign * vectors[tested, dim]).mean()
                for name, (dim, sign) in poles.items()
            ]
            return measure(metric, shares, ids=ids_of(poles), total=len(groups))

        best = best_poles(vectors, taught, [shown for shown, _ in halves.values()])
        yield recall("concept_recall", dict(zip(halves, best, strict=True)))
        if own := {
            concept.name: pole for pole, concept in embedding.labels.items() if concept.name in halves
        }:
            yield recall("concept_recall.own_pole", own)
        if not embedding.counted and len(embedding.words) > FREQUENT:
            yield ASSUMED_ORDER

    def from_file(self, name: str, path: Path) -> Task:
        return ConceptRecall(name=name, concepts=str(path))

    def for_tuning(self, ranked: Sequence[Task]) -> Task:
        return self.model_copy(update={"name": f"{self.name}-tuning", "validation": True, "ranked": False})


_WORDNET = {"credit": "Miller 1995 (WordNet)", "licence": "WordNet 3.0"}
TASKS = [
    ConceptRecall(name="interpretability/concepts", **_WORDNET),  # type: ignore[arg-type]
    Semcat(
        name="interpretability/semcat",
        files=sources.names_under("interpretability/semcat/"),
        credit="Şenel, Utlu, Yücesoy, Koç & Çukur 2018",
    ),
    ConceptRecall(name="interpretability/starter-concepts", concepts="starter", suite="starter", **_WORDNET),  # type: ignore[arg-type]
    Semcat(
        name="interpretability/starter-categories",
        files=("bundled:categories.tsv",),
        concepts="starter",
        suite="starter",
        **_WORDNET,  # type: ignore[arg-type]
    ),
]
