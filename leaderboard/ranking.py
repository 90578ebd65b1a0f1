"""From runs to boards of ranked rows."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from harness.embedding import Array
from harness.results.records import Record, Result
from harness.scores import Scale, Score
from harness.stats.bootstrap import RESAMPLES
from harness.stats.pareto import undominated
from harness.task import QUALITY, family_of

ORDER = (*QUALITY, "interpretability", "fairness")
RULE = (
    "Each ranked score becomes 0 to 100 points, more being better. A family is the mean of its datasets, and "
    "overall is the mean of the families. A score that a row lacks counts as 0. Quality is the mean of "
    "similarity, analogy, classification and categorization. Ranks carry 95% intervals from a bootstrap over "
    "items, paired across rows, and over seeds. Noise has no bias, so read fairness beside the random row."
)


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    @classmethod
    def of(cls, draws: Array) -> "Estimate":
        """From a value followed by its resamples."""
        ordered, tail = np.sort(draws[1:]), len(draws) // 40
        return cls(
            float(draws[0]), float(min(ordered[tail], draws[0])), float(max(ordered[-1 - tail], draws[0]))
        )


class Pooled(NamedTuple):
    """One score over a row's seeds."""

    estimate: Estimate
    coverage: float
    draws: Array | None  # of headline scores


@dataclass
class Row:
    records: list[Record]  # newest first
    scores: dict[tuple[str, str], Pooled] = field(default_factory=dict)
    families: dict[str, Estimate] = field(default_factory=dict)  # with "overall" and "quality"
    rank: Estimate | None = None  # None on another vocabulary
    missing: list[str] = field(default_factory=list)
    coverage: float = 0
    on_front: bool = False
    label: str = ""
    pictures: dict[str, Any] = field(default_factory=dict)

    @property
    def newest(self) -> Record:
        return self.records[0]

    @property
    def seeds(self) -> list[int]:
        return sorted({record.seed for record in self.records})

    @property
    def command(self) -> str:
        """The newest run's, with every seed of the row."""
        seeds = ",".join(map(str, self.seeds))
        return self.newest.command.replace(f" --seed {self.newest.seed} ", f" --seed {seeds} ")

    @property
    def seconds(self) -> float:
        return fmean({record.seed: record.build.seconds for record in self.records[::-1]}.values())


@dataclass
class Board:
    title: str
    tokens: int | None
    words: int  # in the vocabulary that its ranked rows share
    families: list[str]
    results: dict[
        str, Result
    ]  # the newest of each task, which says what is comparable and which way is better
    rows: list[Row]


def _grouped(records: Iterable[Record], key: Any) -> list[list[Record]]:
    groups = defaultdict(list)
    for record in records:
        groups[key(record)].append(record)
    return list(groups.values())


def boards_of(records: Sequence[Record]) -> list[Board]:
    """One board a corpus, and one for all outside vectors. `records` come newest first."""
    scored = (record for record in records if record.results)
    boards = [
        _board(group) for group in _grouped(scored, lambda record: record.trained and record.source_checksum)
    ]
    return sorted(boards, key=lambda board: -len(board.rows))


def _board(records: list[Record]) -> Board:
    newest: dict[str, Result] = {}
    for result in (result for record in records for result in record.results):
        newest.setdefault(result.task, result)
    rows = [Row(group) for group in _grouped(records, lambda record: (record.row, record.vocabulary))]
    shared = Counter(row.newest.vocabulary for row in rows).most_common(1)[0][0]
    ranked = [row for row in rows if row.newest.vocabulary == shared]
    for row in rows:
        _pool(row, newest)
    _name(rows)

    counted: dict[str, dict[str, dict[str, Scale]]] = defaultdict(dict)  # by family, task and metric
    for task, result in newest.items():
        scales = {
            metric: scale
            for metric, scale in result.headline.items()
            if any((task, metric) in row.scores for row in ranked)
        }
        if result.ranked and scales:
            counted[family_of(task)][task] = scales
    overall = {id(row): _summarise(row, counted) for row in rows}

    table = np.round([overall[id(row)] for row in ranked], 9)
    ranks = np.array(
        [len(column) + 1 - np.searchsorted(np.sort(column), column, "right") for column in table.T]
    ).T
    for row, draws in zip(ranked, ranks, strict=True):
        row.rank = Estimate.of(draws)
    if "interpretability" in counted and counted.keys() & QUALITY:
        for index in undominated(
            [(row.families["quality"].value, row.families["interpretability"].value) for row in ranked]
        ):
            ranked[index].on_front = True
    rows.sort(key=lambda row: (row.rank is None, -row.families["overall"].value, row.label))
    families = sorted(counted, key=lambda name: ORDER.index(name) if name in ORDER else len(ORDER))
    title = records[0].source if records[0].trained else "Outside vectors"
    return Board(title, records[0].tokens, ranked[0].newest.words, families, newest, rows)


def _name(rows: list[Row]) -> None:
    """Rows that would look alike are told apart by their parameters, or else by their run."""
    alike = defaultdict(list)
    for row in rows:
        record = row.newest
        alike[
            record.label if record.trained else f"{record.label} on {record.source}", record.vocabulary
        ].append(row)
    for (label, _), group in alike.items():
        first = group[0].newest.params
        keys = [key for key in first if any(row.newest.params.get(key) != first[key] for row in group)]
        for row in group:
            told = ", ".join(f"{key}={row.newest.params.get(key)}" for key in keys) or row.newest.run_id[:6]
            row.label = label if len(group) == 1 else f"{label} [{told}]"


def _pool(row: Row, newest: dict[str, Result]) -> None:
    results: dict[tuple[str, int], Result] = {}
    for record in row.records:
        for result in (each for each in record.results if each.comparable == newest[each.task].comparable):
            results.setdefault((result.task, record.seed), result)
    by_seed: dict[tuple[str, str], list[Score]] = defaultdict(list)
    for (task, _), result in sorted(results.items(), key=lambda item: item[0][1]):
        for score in result.scores:
            by_seed[task, score.metric].append(score)
        for picture in result.pictures:
            row.pictures.setdefault(picture.name, {"task": task, "data": picture.data})

    seed_draws = np.random.default_rng(zlib.crc32(row.newest.row.encode())).random(
        (RESAMPLES, len(row.seeds))
    )
    for key, scores in by_seed.items():
        value, low, high, coverage = (
            fmean(getattr(s, name) for s in scores) for name in ("value", "low", "high", "coverage")
        )
        draws, count = None, len(scores)
        if all(score.deviations is not None for score in scores):
            spread = np.mean([score.deviations for score in scores], axis=0, dtype=float)
            if count > 1:
                offsets = np.array([score.value - value for score in scores]) * (count / (count - 1)) ** 0.5
                spread += offsets[(seed_draws[:, :count] * count).astype(int)].mean(axis=1)
            draws = value + np.append(0, spread)
        estimate = Estimate.of(draws) if draws is not None and count > 1 else Estimate(value, low, high)
        row.scores[key] = Pooled(estimate, coverage, draws)


def _summarise(row: Row, counted: dict[str, dict[str, dict[str, Scale]]]) -> Array:
    """Fill in the row's families. Returns its overall score, followed by the resamples of that."""
    nothing, coverages = np.zeros(1 + RESAMPLES), []

    def points(task: str, metric: str, scale: Scale) -> Array:
        if (pooled := row.scores.get((task, metric))) is None:
            row.missing.append(f"{task} {metric}")
            return nothing
        coverages.append(pooled.coverage)
        return scale.points(nothing + pooled.estimate.value if pooled.draws is None else pooled.draws)

    def mean(parts: list[Array]) -> Array:
        return sum(parts, nothing) / max(len(parts), 1)

    draws = {
        family: mean(
            [mean([points(task, *each) for each in scales.items()]) for task, scales in tasks.items()]
        )
        for family, tasks in counted.items()
    }
    draws |= {
        "overall": mean(list(draws.values())),
        "quality": mean([draws[name] for name in QUALITY if name in draws]),
    }
    row.families = {name: Estimate.of(each) for name, each in draws.items()}
    row.coverage = fmean(coverages) if coverages else 0
    return draws["overall"]
