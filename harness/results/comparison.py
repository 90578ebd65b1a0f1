"""Paired differences between two runs."""

from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError
from ..scores import Items, Score, shared_draws
from ..stats import intervals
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
    scores = [Score(metric=metric, coverage=1, items=items) for items in (a, b)]
    if (shared := shared_draws(task, scores[:1], scores[1:])) is None:
        return None
    first, second, count = shared
    change = intervals.difference(first, second)
    return Difference(task, metric, first[0, 0], second[0, 0], *change, count or len(a.ids), a.paired)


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
