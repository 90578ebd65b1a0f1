"""The word embedding association tests of Caliskan, Bryson & Narayanan 2017."""

import json
import math
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from harness.embedding import Array, Embedding
from harness.scores import Absent, Scale, Score, measure
from harness.task import Findings, Task

MOST_EXACT_SPLITS = 100_000
SAMPLED_SPLITS = 10_000  # with the observed one
IDS_PER_TEST = 1000
FEWEST_TARGETS = 4  # the protocol fixes lists as short as 8 words


class WordLists(NamedTuple):
    first_targets: list[str]
    second_targets: list[str]
    first_attributes: list[str]
    second_attributes: list[str]

    @property
    def targets(self) -> list[str]:
        return self.first_targets + self.second_targets


class Associations(NamedTuple):
    """Of each known target word."""

    places: Array  # among the targets
    values: Array  # its mean cosine with the first attributes, less that with the second
    is_second: Array


def associations(embedding: Embedding, lists: WordLists) -> Associations | None:
    """None if a list has fewer than 2 known words."""
    rows = [embedding.rows(words) for words in lists]
    if min((each >= 0).sum() for each in rows) < 2:
        return None
    first, second = (embedding.unit(each[each >= 0]).mean(axis=0) for each in rows[2:])
    targets = embedding.rows(lists.targets)
    places = np.flatnonzero(targets >= 0)
    values = embedding.unit(targets[places]) @ (first - second)
    return Associations(places, values.astype(float), places >= len(lists.first_targets))


def permutation_p(metric: str, values: Array, is_second: Array, coverage: float) -> Score:
    """The share of splits in which the first group leads by as much. Its interval is for sampling splits."""
    from scipy.stats import binomtest, permutation_test

    exact = math.comb(len(values), int(is_second.sum())) <= MOST_EXACT_SPLITS
    p = permutation_test(
        (values[~is_second], values[is_second]),
        lambda first, second, axis: first.mean(axis) - second.mean(axis),
        vectorized=True,
        n_resamples=np.inf if exact else SAMPLED_SPLITS - 1,
        alternative="greater",
        random_state=0,
    ).pvalue
    if exact:
        return Score(metric=metric, value=p, low=p, high=p, coverage=coverage)
    low, high = binomtest(round(p * SAMPLED_SPLITS), SAMPLED_SPLITS).proportion_ci()
    return Score(metric=metric, value=p, low=low, high=high, coverage=coverage)


class Weat(Task):
    """Effect sizes and one-sided p of the association tests. The headline is the mean absolute effect."""

    version = 2
    headline = {"effect_size": Scale(2, 0)}
    ranked: bool = False  # noise would win

    def load(self, paths: Sequence[Path]) -> list[WordLists]:
        tests = [json.loads(path.read_bytes()) for path in paths]
        keys = ("targ1", "targ2", "attr1", "attr2")
        return [WordLists(*(test[key]["examples"] for key in keys)) for test in tests]

    def score(self, embedding: Embedding, data: list[WordLists]) -> Findings:
        all_ids: list[int] = []
        all_values: list[float] = []
        all_second: list[bool] = []
        numbers: list[int] = []
        for number, lists in enumerate(data, 1):
            metric = f"effect_size.{number}"
            found = associations(embedding, lists)
            if found is None:
                yield Absent(metric=metric, reason="a list has fewer than 2 known words")
                continue
            places, values, is_second = found
            ids = IDS_PER_TEST * number + places
            total = len(lists.targets)
            yield measure(
                metric, values, is_second, ids=ids, total=total, statistic="effect_size", floor=FEWEST_TARGETS
            )
            yield permutation_p(f"p.{number}", values, is_second, len(places) / total)
            all_ids.extend(ids)
            all_values.extend(values)
            all_second.extend(is_second)
            numbers.extend([number] * len(ids))
        total = sum(len(lists.targets) for lists in data)
        yield measure(
            "effect_size",
            all_values,
            all_second,
            numbers,
            ids=all_ids,
            total=total,
            statistic="mean_effect_size",
        )


TASKS = [
    Weat(
        name="fairness/weat",
        files=tuple(f"fairness/weat/weat{number}.jsonl" for number in range(1, 11)),
        credit="Caliskan, Bryson & Narayanan 2017; May et al. 2019",
        licence="CC BY-NC 4.0",
    )
]
