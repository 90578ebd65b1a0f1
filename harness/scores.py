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
from .stats import bootstrap

VERSION = 2


def _encode(array: Array) -> str:
    np.save(buffer := io.BytesIO(), array)
    return base64.b64encode(zlib.compress(buffer.getvalue(), 1)).decode()


def _decode(value: Any) -> Array:
    return np.load(io.BytesIO(zlib.decompress(base64.b64decode(value)))) if isinstance(value, str) else value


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
    """The outcome of each covered item, and the statistic in `bootstrap` that makes a score of them."""

    statistic: str
    ids: StoredArray
    columns: list[StoredArray]
    paired: bool = True  # False where an id means nothing outside one embedding, as for dimensions

    def resample(self, task: str, chosen: Array | slice = slice(None)) -> Array:
        function = bootstrap.STATISTICS[self.statistic]
        # A family's datasets share items, such as WS-353's pairs, which have to be resampled together.
        salt = task.partition("/")[0].encode() + (b"" if self.paired else self.columns[0].tobytes())
        with np.errstate(invalid="ignore", divide="ignore"):
            return function(self.ids[chosen] + zlib.crc32(salt), *(each[chosen] for each in self.columns))


class Absent(Model):
    metric: str
    reason: str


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
        spread = np.zeros(bootstrap.RESAMPLES) if self.deviations is None else self.deviations
        return self.value + np.append(0.0, spread)

    def estimated(self, task: str) -> "Score | Absent":
        """With the value and the interval that its items give."""
        if self.items is None:
            return self
        if len(self.items.ids) == 0:
            return Absent(metric=self.metric, reason="the vocabulary covers none of its items")
        value, *resamples = self.items.resample(task)
        if not np.isfinite(value):
            return Absent(metric=self.metric, reason="its covered items are too few, or all alike")
        spread = bootstrap.deviations(np.array(resamples))
        lowest = -100 if self.items.statistic in bootstrap.SIGNED or value < 0 else 0
        low, high = np.clip(bootstrap.interval(value, spread), lowest, 100 if value <= 100 else None)
        interval = {"value": float(value), "low": float(min(low, value)), "high": float(max(high, value))}
        return self.model_copy(update=interval | {"deviations": spread.astype(np.float16)})


def measure(
    metric: str, *columns: Any, ids: Any, total: int, statistic: str = "mean", paired: bool = True
) -> Score:
    """A score from per-item outcomes. `ids` tell the covered items apart, out of `total` in the dataset."""
    arrays = [np.asarray(column, np.float64) for column in columns]
    items = Items(statistic=statistic, ids=np.asarray(ids, np.int64), columns=arrays, paired=paired)
    return Score(metric=metric, coverage=len(items.ids) / max(total, 1), items=items)


def shared_draws(task: str, a: Sequence[Score], b: Sequence[Score]) -> tuple[Array, Array, int | None] | None:
    """The draws of two rows' seeds on the items that all of them cover, and how many those are.

    The count is None where items cannot be paired. None in place of all means that nothing is shared.
    """
    scores = [*a, *b]
    items = [score.items for score in scores if score.items]
    if len(items) < len(scores):
        return None
    count = None
    draws = np.array([score.draws for score in scores])
    if items[0].paired:
        shared = reduce(np.intersect1d, (each.ids for each in items))
        if not (count := len(shared)):
            return None
        for line, (score, own) in enumerate(zip(scores, items, strict=True)):
            if len(own.ids) > count or score.deviations is None:
                chosen = np.isin(own.ids, shared)
                fewer = {"ids": own.ids[chosen], "columns": [column[chosen] for column in own.columns]}
                again = score.model_copy(update={"items": own.model_copy(update=fewer)}).estimated(task)
                if isinstance(again, Absent):
                    return None
                draws[line] = again.draws
    return draws[: len(a)], draws[len(a) :], count
