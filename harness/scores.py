"""What tasks report. These models are also the stored form of results."""

import base64
import io
import zlib
from collections.abc import Sequence
from functools import reduce
from typing import Annotated, Any, NamedTuple

import numpy as np
from pydantic import BaseModel, BeforeValidator, ConfigDict, PlainSerializer

from .embedding import Array
from .stats import bootstrap, confidence, intervals
from .stats.quantiles import Z, normal_scores

VERSION = 2  # of the rules for intervals and floors
FLOOR = 10  # fewer covered items, or fewer independent units among them, give no score
WITH_UNSEEN = ".with_unseen"  # ends the name of a score in which unseen words have their n-grams' vectors


def _encode(array: Array) -> str:
    buffer = io.BytesIO()
    np.save(buffer, array)
    return base64.b64encode(zlib.compress(buffer.getvalue(), 1)).decode()


def _decode(value: Any) -> Array:
    if not isinstance(value, str):
        return value
    return np.load(io.BytesIO(zlib.decompress(base64.b64decode(value))))


StoredArray = Annotated[Any, BeforeValidator(_decode), PlainSerializer(_encode, when_used="json-unless-none")]


class Model(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, defer_build=True)


class Scale(NamedTuple):
    """The ends of a metric's range, which say which way is better."""

    worst: float
    best: float

    @property
    def direction(self) -> int:
        return 1 if self.best > self.worst else -1

    def points(self, value: Any) -> Any:
        return np.clip(100 * (value - self.worst) / (self.best - self.worst), 0, 100)


HIGHER, LOWER = Scale(0, 100), Scale(100, 0)


class Items(Model):
    """The outcome of each item, and the statistic in `bootstrap` that makes a score of them."""

    statistic: str
    ids: StoredArray
    columns: list[StoredArray]
    paired: bool = True  # False where an id means nothing outside one embedding, as for dimensions
    units: StoredArray = None  # what is resampled, if not the items: one id for each item, or a row of two
    covered: StoredArray = None  # which items the vocabulary covers, if the others are here as misses
    floor: int = 1

    def only(self, chosen: Array) -> "Items":
        arrays = {name: getattr(self, name) for name in ("ids", "units", "covered")}
        fewer = {name: array[chosen] for name, array in arrays.items() if array is not None}
        return self.model_copy(update=fewer | {"columns": [column[chosen] for column in self.columns]})

    def shortfall(self) -> str | None:
        """Why these are too few for a score, if they are."""
        covered = self if self.covered is None else self.only(self.covered)
        if len(covered.ids) == 0:
            return "the vocabulary covers none of its items"
        if len(covered.ids) < self.floor:
            return f"a score needs {self.floor} covered items, and it has {len(covered.ids)}"
        if covered.units is not None and (count := len(np.unique(covered.units))) < self.floor:
            return f"a score needs {self.floor} independent items, and its items are made from {count}"
        return None

    def draws(self, task: str) -> Array:
        # A family's datasets share items, such as WS-353's pairs, which have to be resampled together.
        salt = task.partition("/")[0].encode()
        if not self.paired:
            salt += self.columns[0].tobytes()
        units = self.ids if self.units is None else self.units.astype(np.int64)
        with np.errstate(invalid="ignore", divide="ignore"):
            return confidence.draws(self.statistic, units + zlib.crc32(salt), self.columns)


class Absent(Model):
    metric: str
    reason: str
    forfeited: bool = False  # for want of known words. A mean counts it as 0 points, or losing them would pay


class Picture(Model):
    """Data that the leaderboard draws."""

    name: str
    data: dict[str, Any]


class Score(Model):
    """Made by `measure`. The value and interval are filled in from the items when the task is done."""

    metric: str
    coverage: float
    value: float = 0
    low: float = 0
    high: float = 0
    deviations: StoredArray = None  # of the resamples from the value
    items: Items | None = None

    @property
    def draws(self) -> Array:
        """The value, then the value in each resample. See `stats.intervals`."""
        if self.deviations is not None:
            return self.value + np.append(0.0, self.deviations)
        # Only the interval was kept. These draws give it back, but are paired with no others.
        normal = normal_scores(bootstrap.RESAMPLES) / Z
        sides = np.where(normal < 0, self.value - self.low, self.high - self.value)
        return self.value + np.append(0.0, normal * np.maximum(sides, 0))

    def estimated(self, task: str) -> "Score | Absent":
        """With the value and the interval that its items give."""
        if self.items is None:
            return self
        if reason := self.items.shortfall():
            return Absent(metric=self.metric, reason=reason, forfeited=self.coverage < 1)
        draws = self.items.draws(task)
        if not np.isfinite(draws[0]):
            return Absent(metric=self.metric, reason="its covered items are all alike")
        value, low, high = intervals.estimate(draws[None])
        deviations = (draws[1:] - value).astype(np.float32)
        return self.model_copy(update={"value": value, "low": low, "high": high, "deviations": deviations})


def measure(
    metric: str,
    *columns: Any,
    ids: Any,
    total: int,
    statistic: str = "mean",
    paired: bool = True,
    units: Any = None,
    covered: Any = None,
    floor: int | None = None,
) -> Score:
    """A score from per-item outcomes. `ids` tell the items apart, out of `total` in the dataset.

    Items that are not independent name their `units`: an id each, or two each, as from `bootstrap.ids_of`.
    Where unknown items are passed as misses, `covered` marks the others. A protocol that fixes a short list
    can lower the `floor`. Unpaired items, such as dimensions, have none.
    """
    if floor is None:
        floor = FLOOR if paired else 1
    items = Items(
        statistic=statistic,
        ids=np.asarray(ids, np.int64),
        columns=[np.asarray(column, np.float64) for column in columns],
        paired=paired,
        units=None if units is None else (np.asarray(units, np.int64) % bootstrap.BUCKETS).astype(np.int16),
        covered=None if covered is None else np.asarray(covered, bool),
        floor=floor,
    )
    count = len(items.ids) if covered is None else int(items.covered.sum())
    return Score(metric=metric, coverage=count / max(total, 1), items=items)


def shared_draws(task: str, a: Sequence[Score], b: Sequence[Score]) -> tuple[Array, Array, int | None] | None:
    """The draws of two rows' seeds on the items that all of them cover, and how many those are.

    The count is None where items cannot be paired. None in place of all means that too little is shared.
    """
    scores = [*a, *b]
    items = [score.items for score in scores if score.items]
    if len(items) < len(scores):
        return None
    shared = reduce(np.intersect1d, (each.ids for each in items)) if items[0].paired else None
    # Stored draws serve only if all do, since draws made under other rules would not pair with new ones.
    stored = all(score.deviations is not None for score in scores)
    whole = shared is None or all(len(each.ids) == len(shared) for each in items)
    lines = []
    for score, own in zip(scores, items, strict=True):
        if stored and whole:
            lines.append(score.draws)
            continue
        chosen = own if shared is None else own.only(np.isin(own.ids, shared))
        again = score.model_copy(update={"items": chosen}).estimated(task)
        if isinstance(again, Absent):
            return None
        lines.append(again.draws)
    draws = np.array(lines)
    return draws[: len(a)], draws[len(a) :], None if shared is None else len(shared)
