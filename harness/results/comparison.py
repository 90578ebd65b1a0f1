"""Paired differences between two runs."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..errors import InputError
from ..scores import Items
from ..stats import bootstrap
from .store import Store


@dataclass(frozen=True)
class Difference:
    task: str
    metric: str
    a: float  # on the items that both runs cover
    b: float
    difference: float  # b - a
    low: float
    high: float
    items: int
    paired: bool  # False where the items are dimensions or clustering runs, which two runs do not share


def difference(task: str, metric: str, a: Items, b: Items) -> Difference | None:
    in_a, in_b = np.arange(len(a.ids)), np.arange(len(b.ids))
    if a.paired:
        _, in_a, in_b = np.intersect1d(a.ids, b.ids, return_indices=True)
    if not len(in_a):
        return None
    first, second = a.resample(task, in_a), b.resample(task, in_b)
    if not np.isfinite((change := second - first)[0]):
        return None
    low, high = bootstrap.interval(change[0], bootstrap.deviations(change[1:]))
    return Difference(
        task, metric, float(first[0]), float(second[0]), float(change[0]), low, high, len(in_a), a.paired
    )


def compare(a: str, b: str, out: str | Path | None = None, details: bool = False) -> list[Difference]:
    """Run B's scores less run A's. A run is its id, the start of its id, or the label of its row."""
    store = Store(out, create=False)
    first, second = (store.record(store.find(name).run_id, outcomes=True) for name in (a, b))
    others = {
        (result.comparable, score.metric): score.items for result in second.results for score in result.scores
    }
    found = [
        difference(result.task, score.metric, score.items, other)
        for result in first.results
        for score in result.scores
        if score.items and (other := others.get((result.comparable, score.metric)))
        if details or score.metric in result.shown
    ]
    if not any(found):
        raise InputError(f"{a} and {b} share no scored items")
    return [each for each in found if each]
