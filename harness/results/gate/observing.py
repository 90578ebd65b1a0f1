"""Computing a baseline's scores afresh."""

import math
import shutil
import uuid
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from statistics import fmean
from typing import Any, NamedTuple

from filelock import FileLock

from ...io import cache
from ...pipeline.config import Options
from ...pipeline.executors import executor_for
from ...pipeline.job import Job
from ...pipeline.plan import make_plan
from ...pipeline.runner import Runner
from ..records import Record
from ..report import Report

Rows = Mapping[str, dict[str, Any]]  # each row's parameters, by its name


class Subject(NamedTuple):
    method: str
    task: str
    task_id: str
    metric: str


class Observation(NamedTuple):
    value: float
    direction: int
    worst: float | None  # a loss has no end
    negligible: float  # a drop too small to matter, for scores that seeds hardly move
    coverage: float


@dataclass(frozen=True)
class Observed:
    report: Report
    rows: Rows
    scores: dict[Subject, dict[int, Observation]]  # by seed


def observe(method: Sequence[str] | None, task: Sequence[str], options: Options, known: Rows) -> Observed:
    with _empty_cache():
        plan = make_plan(method, task, options)
        with executor_for(options.get("scheduler")) as executor:
            report = Runner(plan, None, executor).execute()
    jobs = list({job.row_key: job for job in plan.jobs}.values())
    names = _names(jobs, known)
    scores: dict[Subject, dict[int, Observation]] = defaultdict(dict)
    for record in report.records:
        for subject, observation in _observations(names[record.row_key], record):
            scores[subject][record.seed] = observation
    return Observed(report, {names[job.row_key]: job.params for job in jobs}, scores)


@contextmanager
def _empty_cache() -> Iterator[None]:
    """A fault in any step, tokenising and counting too, must not hide behind an earlier result."""
    folder = cache.home() / "scratch" / cache.key(uuid.uuid4().hex)
    folder.mkdir(parents=True)
    try:
        with FileLock(folder.with_suffix(".lock")), cache.using(folder):
            yield
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        folder.with_suffix(".lock").unlink(missing_ok=True)


def _names(jobs: Sequence[Job], known: Rows) -> dict[str, str]:
    """By row key. A row that no known one matches takes its method's next free name.

    So the order of rows does not matter, and a changed parameter shows as a changed score.
    """
    names: dict[str, str] = {}
    for job in jobs:
        for name, params in known.items():
            if name.partition(" #")[0] == job.method and params == job.params and name not in names.values():
                names.setdefault(job.row_key, name)
    for job in jobs:
        candidates = [job.method, *(f"{job.method} #{number}" for number in range(2, len(jobs) + 2))]
        names.setdefault(job.row_key, next(name for name in candidates if name not in names.values()))
    return names


def _observations(name: str, record: Record) -> Iterator[tuple[Subject, Observation]]:
    for step, curve in record.embedding.curves.items():
        loss = fmean(curve[-math.ceil(len(curve) / 3) :])
        subject = Subject(name, "training", "training", f"loss.{step}")
        yield subject, Observation(loss, direction=-1, worst=None, negligible=abs(loss) / 200, coverage=1)
    for result in record.results:
        for score in result.scores:
            if scale := result.shown.get(score.metric):
                yield (
                    Subject(name, result.task, result.task_id, score.metric),
                    Observation(
                        value=score.value,
                        direction=scale.direction,
                        worst=scale.worst,
                        negligible=(score.high - score.low) / 8,
                        coverage=score.coverage,
                    ),
                )
