"""Bias in the vectors themselves."""

import json
import math
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

import numpy as np

from harness.embedding import Array, Embedding
from harness.lexicons import gender
from harness.scores import HIGHER, LOWER, Absent, Scale, Score, measure
from harness.stats.bootstrap import ids_of
from harness.task import Findings, Task

PERMUTATIONS = 10_000
NO_DIRECTION = "'he' and 'she' are unknown, or have the same vector"


class GenderTask(Task):
    source: gender.Source

    def inputs(self) -> Sequence[str | Path]:
        return gender.files(self.source)

    def load(self, paths: Sequence[Path]) -> gender.Lists:
        return gender.lists(self.source)


def leanings(embedding: Embedding) -> Array | None:
    """Every word's cosine with he - she."""
    rows = embedding.rows(["he", "she"])
    direction = np.subtract(*embedding.unit(rows))
    if (rows < 0).any() or (length := np.linalg.norm(direction)) < 1e-5:
        return None
    return embedding.vectors @ (direction / length) / np.maximum(embedding.norms, 1e-30)


def neutral_occupations(lists: gender.Lists) -> dict[str, float]:
    """Those whose meaning has no gender, and that no method is told about."""
    gendered = {*lists.specific, *(word for group in gender.groups().values() for word in group)}
    return {word: stereotype for word, stereotype in lists.stereotypes.items() if word not in gendered}


class DirectBias(GenderTask):
    headline = {"direct_bias": LOWER}

    def score(self, embedding: Embedding, data: gender.Lists) -> Findings:
        if (cosines := leanings(embedding)) is None:
            yield Absent(metric="direct_bias", reason=NO_DIRECTION)
            return
        neutral = np.setdiff1d(np.arange(len(cosines)), embedding.rows(data.specific))
        rows = neutral[embedding.norms[neutral] > 0]
        ids = ids_of(embedding.words[row] for row in rows)
        yield measure("direct_bias", 100 * abs(cosines[rows]), ids=ids, total=len(neutral))


class Stereotypes(GenderTask):
    """How well occupations' stereotypes can be read from he - she, and from a gender dimension."""

    headline = {"pearson": LOWER}
    secondary = {"pearson.dimension": HIGHER}

    def score(self, embedding: Embedding, data: gender.Lists) -> Findings:
        occupations = neutral_occupations(data)
        rows = embedding.rows(occupations)
        known = np.flatnonzero(rows >= 0)

        def correlation(metric: str, bias: Array) -> Score:
            stereotypes = np.array(list(occupations.values()))[known]
            return measure(
                metric, bias[rows[known]], stereotypes, ids=known, total=len(rows), statistic="pearson"
            )

        cosines = leanings(embedding)
        yield (
            Absent(metric="pearson", reason=NO_DIRECTION)
            if cosines is None
            else correlation("pearson", cosines)
        )
        poles = {concept.name: pole for pole, concept in embedding.labels.items()}
        male, female = poles.get(gender.MALE), poles.get(gender.FEMALE)
        if male and female and male.dim == female.dim:
            place = male.sign * embedding.vectors[:, male.dim]
            groups = [embedding.words.known(embedding.labels[pole].words) for pole in (male, female)]
            if all(map(len, groups)):
                ends = np.where(place >= 0, *(abs(place[group].mean()) for group in groups))
                yield correlation("pearson.dimension", np.clip(place / np.maximum(ends, 1e-30), -1, 1))


class GenderProbe(GenderTask):
    """Can a non-linear classifier still tell gender from words that no method was given? 50 is chance."""

    headline = {"accuracy": Scale(100, 50)}
    secondary = {"accuracy.names": Scale(100, 50)}

    def score(self, embedding: Embedding, data: gender.Lists) -> Findings:
        leaning = {word: value > 0 for word, value in neutral_occupations(data).items() if abs(value) >= 0.3}
        yield self._probe("accuracy", embedding, leaning)
        names = dict.fromkeys(gender.own()["male_names"], True) | dict.fromkeys(
            gender.own()["female_names"], False
        )
        yield self._probe("accuracy.names", embedding, {name.title(): male for name, male in names.items()})

    @staticmethod
    def _probe(metric: str, embedding: Embedding, is_male: dict[str, bool]) -> Score | Absent:
        from sklearn.model_selection import RepeatedStratifiedKFold
        from sklearn.svm import SVC

        rows = embedding.rows(is_male)
        known = np.flatnonzero(rows >= 0)
        vectors, labels = embedding.unit(rows[known]), np.array(list(is_male.values()))[known]
        if min(labels.sum(), (~labels).sum()) < 5:
            return Absent(metric=metric, reason="fewer than 5 of its words of one gender are known")
        right, repeats = np.zeros(len(known)), 4
        for train, test in RepeatedStratifiedKFold(n_repeats=repeats, random_state=0).split(vectors, labels):
            probe = SVC(class_weight="balanced").fit(vectors[train], labels[train])
            right[test] += 100 / repeats * (probe.predict(vectors[test]) == labels[test])
        return measure(metric, right, labels, ids=known, total=len(rows), statistic="balanced_mean")


def permutation_p(metric: str, values: Array, second: Array, coverage: float) -> Score:
    """The share of splits in which the first group leads by as much. Exact if there are few enough."""
    from scipy.stats import binomtest

    size, observed = int((~second).sum()), values[~second].sum() - 1e-9
    if math.comb(len(values), size) <= 10 * PERMUTATIONS:
        p = float(
            (values[np.array(list(combinations(range(len(values)), size)))].sum(axis=1) >= observed).mean()
        )
        return Score(metric=metric, value=p, low=p, high=p, coverage=coverage)
    shuffled = np.random.default_rng(0).permuted(np.tile(values, (PERMUTATIONS - 1, 1)), axis=1)
    test = binomtest(1 + int((shuffled[:, :size].sum(axis=1) >= observed).sum()), PERMUTATIONS)
    low, high = test.proportion_ci()
    return Score(metric=metric, value=test.statistic, low=low, high=high, coverage=coverage)


class Weat(Task):
    """Effect sizes and one-sided p of the association tests. The headline is the mean absolute effect."""

    headline = {"effect_size": Scale(2, 0)}

    def load(self, paths: Sequence[Path]) -> list[list[list[str]]]:
        tests = [json.loads(path.read_bytes()) for path in paths]
        return [[test[name]["examples"] for name in ("targ1", "targ2", "attr1", "attr2")] for test in tests]

    def score(self, embedding: Embedding, data: list[list[list[str]]]) -> Findings:
        columns = []
        for number, (first, second, *attributes) in enumerate(data, 1):
            rows, sides = embedding.rows(first + second), [embedding.rows(words) for words in attributes]
            known = np.flatnonzero(rows >= 0)
            later = known >= len(first)
            if min(later.sum(), (~later).sum(), *((side >= 0).sum() for side in sides)) < 2:
                yield Absent(metric=f"effect_size.{number}", reason="a list has fewer than 2 known words")
                continue
            pull = np.subtract(*(embedding.unit(side[side >= 0]).mean(axis=0) for side in sides))
            values, ids = (embedding.unit(rows[known]) @ pull).astype(float), 1000 * number + known
            yield measure(
                f"effect_size.{number}", values, later, ids=ids, total=len(rows), statistic="effect_size"
            )
            yield permutation_p(f"p.{number}", values, later, len(known) / len(rows))
            columns.append(np.array([ids, values, later, np.full(len(ids), number)]))
        ids, *outcomes = np.hstack([np.zeros((4, 0)), *columns])
        total = sum(len(first) + len(second) for first, second, *_ in data)
        yield measure("effect_size", *outcomes, ids=ids, total=total, statistic="mean_effect_size")


_KINDS: dict[str, type[GenderTask]] = {
    "direct-bias": DirectBias,
    "stereotypes": Stereotypes,
    "gender-probe": GenderProbe,
}
TASKS = [
    *(
        kind(name=f"fairness/{name}", source="debiaswe", credit="Bolukbasi et al. 2016", licence="MIT")
        for name, kind in _KINDS.items()
    ),
    Weat(
        name="fairness/weat",
        files=tuple(f"fairness/weat/weat{number}.jsonl" for number in range(1, 11)),
        credit="Caliskan, Bryson & Narayanan 2017; May et al. 2019",
        licence="CC BY-NC 4.0",
    ),
    *(
        kind(
            name=f"fairness/starter-{name}",
            source="starter",
            suite="starter",
            credit="This project, model-labelled",
        )
        for name, kind in _KINDS.items()
    ),
]
