"""The file of expected scores, and how their tolerances are set."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

from pydantic import ValidationError

from ...errors import InputError
from ...io import cache
from ...io.files import read_text
from ...pipeline.settings import explain
from ...scores import Model
from .observing import Observation, Subject

FORMAT = 2
FALSE_ALARMS = (
    0.01  # the chance that an unchanged program fails on any score, if its seeds acted like new ones
)
WIDEST = 0.9  # share of the way from a score to its worst value
LEAST_COVERAGE_FALL = 0.001


class Expectation(Model):
    method: str
    task: str
    task_id: str = ""  # format 1 has none, and goes by the name
    metric: str
    direction: int  # 1 if higher is better, else -1
    value: float  # the mean over the checked seeds
    seed_deviation: float
    tolerance: float
    least_coverage: float = 0


class Baseline(Model):
    format: int = FORMAT
    method: list[str] | None = None
    task: list[str] = ["all"]
    options: dict[str, Any] = {}
    rows: dict[str, dict[str, Any]] = {}  # each row's parameters, by its name in the scores
    scores: list[Expectation]
    ungated: list[Expectation] = []  # too noisy for a drop to show; they must still be there, and as covered


def read(path: Path) -> Baseline:
    if not path.exists():
        raise InputError(f"{path}: no such baseline. Record one with --update")
    try:
        baseline = Baseline.model_validate_json(read_text(path))
    except ValidationError as error:
        raise InputError(f"{path}: not a baseline: {explain(error)[-300:]}") from None
    if baseline.format > FORMAT:
        raise InputError(f"{path}: format {baseline.format} is from a later release: upgrade harness")
    if not baseline.scores:
        raise InputError(f"{path}: the baseline holds no scores. Record it again with --update")
    return baseline


def write(baseline: Baseline, path: Path) -> None:
    with cache.atomic(path) as draft:
        draft.write_text(baseline.model_dump_json(indent=1) + "\n", encoding="utf-8")


def can_fail(expected: Expectation, worst: float | None, share: float = 1) -> bool:
    """Whether the tolerance ends before this share of the way to the worst value that the score can have."""
    return worst is None or expected.tolerance < share * expected.direction * (expected.value - worst)


def expectations(
    seen: Mapping[Subject, Mapping[int, Observation]], seeds: Sequence[int]
) -> tuple[list[Expectation], list[Expectation]]:
    """Those that a drop can fail, and the others. `seen` holds further seeds, which measure the noise."""
    from scipy.stats import t

    gated, ungated = [], []
    for subject, by_seed in seen.items():
        margin = t.isf(FALSE_ALARMS / len(seen), len(by_seed) - 1) * math.sqrt(2 / len(seeds))
        checked = [by_seed[seed] for seed in seeds]
        deviation = stdev(each.value for each in by_seed.values())
        coverage_fall = max(margin * stdev(each.coverage for each in by_seed.values()), LEAST_COVERAGE_FALL)
        expected = Expectation(
            **subject._asdict(),
            direction=checked[0].direction,
            value=round(fmean(each.value for each in checked), 5),
            seed_deviation=round(deviation, 5),
            tolerance=round(max(margin * deviation, checked[0].negligible, 1e-4), 5),
            least_coverage=round(fmean(each.coverage for each in checked) - coverage_fall, 5),
        )
        if can_fail(expected, checked[0].worst, WIDEST):
            gated.append(expected)
        else:
            ungated.append(expected)
    return gated, ungated
