"""The regression gate: rerun a baseline from scratch, and fail on a drop that seed noise does not explain."""

import math
import statistics
import tempfile
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple, Unpack, cast
from xml.etree import ElementTree

from pydantic import ValidationError

from ..errors import InputError
from ..io import cache
from ..io.escaping import markdown_table, printable
from ..io.files import read_text
from ..pipeline.config import Options, explain, names_in, resolve
from ..pipeline.executors import executor_for
from ..pipeline.plan import make_plan
from ..pipeline.runner import execute
from ..scores import Model
from .records import Report

FORMAT = 1
CHECKED_SEEDS, NOISE_SEEDS = [1, 2, 3], 8
FALSE_ALARMS = (
    0.01  # the chance that an unchanged program fails on any score, if every seed acted like a new one
)
HEADERS = ["", "method", "task", "metric", "expected", "found", "tolerance"]


class Expectation(Model):
    method: str
    task: str
    metric: str
    direction: int  # 1 if higher is better, else -1
    value: float  # the mean over the checked seeds
    seed_deviation: float
    tolerance: float


class Baseline(Model):
    format: int = FORMAT
    method: list[str] | None
    task: list[str]
    options: dict[str, Any]
    scores: list[Expectation]


@dataclass(frozen=True)
class Finding:
    method: str
    task: str
    metric: str
    status: str  # ok, dropped or missing
    expected: float
    found: float | None
    tolerance: float

    def cells(self) -> list[str]:
        numbers = [
            "" if each is None else f"{each:.3f}" for each in (self.expected, self.found, self.tolerance)
        ]
        return [self.status, self.method, self.task, self.metric, *numbers]


@dataclass
class Verdict:
    passed: bool
    summary: str
    report: Report
    findings: list[Finding] = field(default_factory=list)

    def to_json(self) -> dict[str, Any]:
        return self.report.to_json() | {
            "passed": self.passed,
            "findings": [asdict(each) for each in self.findings],
        }


class Observation(NamedTuple):
    value: float
    direction: int
    floor: float  # a drop too small to matter, for scores that seeds hardly move


def _observe(
    method: list[str] | None, task: list[str], options: dict[str, Any]
) -> tuple[Report, dict[Any, dict[int, Observation]]]:
    """Every gated score by (row, task, metric) and seed. Embeddings and scores go to a cache of their own."""
    plan = make_plan(method, task, cast(Options, options))
    cache.root().mkdir(parents=True, exist_ok=True)
    with (
        tempfile.TemporaryDirectory(dir=cache.root()) as folder,
        executor_for(options.get("scheduler")) as executor,
    ):
        cells = [replace(cell, workspace=Path(folder)) for cell in plan.cells]
        report = execute(replace(plan, cells=cells), None, executor)
    # Rows go by method and position, so that a changed parameter shows as a changed score.
    names, taken = {}, Counter[str]()
    for row, name in {cell.key(seeded=False): cell.method for cell in cells}.items():
        taken[name] += 1
        names[row] = name if taken[name] == 1 else f"{name} #{taken[name]}"
    seen: dict[Any, dict[int, Observation]] = defaultdict(dict)
    for record in report.records:
        for step, curve in record.build.curves.items():
            loss = statistics.fmean(curve[-math.ceil(len(curve) / 3) :])
            seen[names[record.row], "training", f"loss.{step}"][record.seed] = Observation(
                loss, -1, abs(loss) / 200
            )
        for result in record.results:
            for score in (score for score in result.scores if score.metric in result.shown):
                observation = Observation(
                    score.value, result.shown[score.metric].direction, (score.high - score.low) / 8
                )
                seen[names[record.row], result.task, score.metric][record.seed] = observation
    return report, seen


def _problems(report: Report) -> list[tuple[str, str]]:
    failed = [(each["method"], each["reason"]) for each in report.failed]
    return failed + [(each["task"], each["reason"]) for each in report.unavailable]


def _record(path: Path, method: list[str] | None, task: list[str], options: dict[str, Any]) -> Verdict:
    from scipy.stats import t

    seeds = resolve(cast(Options, options)).seeds
    seeds = list(dict.fromkeys(seeds if "seed" in options or len(seeds) > 1 else CHECKED_SEEDS))
    measured = (
        seeds
        + [seed for seed in range(1, 2 * NOISE_SEEDS) if seed not in seeds][
            : max(0, NOISE_SEEDS - len(seeds))
        ]
    )
    report, seen = _observe(method, task, options | {"seed": measured})
    seen = {key: by_seed for key, by_seed in seen.items() if len(by_seed) == len(measured)}
    if _problems(report) or not seen:
        return Verdict(False, f"{path} was not written, as there are failures or missing scores.", report)
    margin = t.isf(FALSE_ALARMS / len(seen), len(measured) - 1) * math.sqrt(2 / len(seeds))
    scores = [
        Expectation(
            **dict(zip(("method", "task", "metric"), key, strict=True)),
            direction=by_seed[seeds[0]].direction,
            value=round(statistics.fmean(by_seed[seed].value for seed in seeds), 5),
            seed_deviation=round(deviation := statistics.stdev(each.value for each in by_seed.values()), 5),
            tolerance=round(max(margin * deviation, by_seed[seeds[0]].floor, 1e-4), 5),
        )
        for key, by_seed in seen.items()
    ]
    kept = {name: value for name, value in options.items() if name not in ("out", "scheduler")} | {
        "seed": seeds
    }
    with cache.atomic(path) as draft:
        baseline = Baseline(method=method, task=task, options=kept, scores=scores)
        draft.write_text(baseline.model_dump_json(indent=1) + "\n", encoding="utf-8")
    return Verdict(
        True, f"Recorded {len(scores)} scores in {path}, with the noise of {len(measured)} seeds.", report
    )


def _read(path: Path) -> Baseline:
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


def check(
    baseline: str | Path,
    method: str | Sequence[str] | None = None,
    task: str | Sequence[str] | None = None,
    *,
    update: bool = False,
    **options: Unpack[Options],
) -> Verdict:
    """What is not given here is taken from the baseline. Writes OUT/check/junit.xml and summary.md."""
    path = Path(baseline)
    old = (
        Baseline(method=None, task=["all"], options={}, scores=[])
        if update and not path.exists()
        else _read(path)
    )
    methods, tasks = names_in(method) if method else old.method, names_in(task) if task else old.task
    merged = old.options | {name: value for name, value in options.items() if value is not None}
    if "set" in old.options:
        merged["set"] = old.options["set"] | dict(options.get("set") or {})
    if update:
        return _record(path, methods, tasks, merged)

    report, seen = _observe(methods, tasks, merged)
    findings, seeds = [], set(resolve(cast(Options, merged)).seeds)
    for each in old.scores:
        values = [
            observation.value for observation in seen.get((each.method, each.task, each.metric), {}).values()
        ]
        found = statistics.fmean(values) if len(values) == len(seeds) else None
        status = (
            "missing"
            if found is None
            else "dropped"
            if each.direction * (each.value - found) > each.tolerance
            else "ok"
        )
        findings.append(
            Finding(each.method, each.task, each.metric, status, each.value, found, each.tolerance)
        )
    counts, problems = Counter(finding.status for finding in findings), _problems(report)
    passed = counts["ok"] == len(findings) and not problems
    tally = ", ".join(f"{counts[status]} {status}" for status in ("ok", "dropped", "missing"))
    tally += f", {len(problems)} could not run"
    verdict = Verdict(passed, f"The gate {'passes' if passed else 'fails'}: {tally}.", report, findings)
    _write_reports(verdict, Path(options.get("out") or "harness-out") / "check")
    return verdict


def _write_reports(verdict: Verdict, folder: Path) -> None:
    problems, bad = _problems(verdict.report), [each for each in verdict.findings if each.status != "ok"]
    totals = {"tests": len(verdict.findings) + len(problems), "failures": len(bad), "errors": len(problems)}
    suite = ElementTree.Element(
        "testsuite", {name: str(count) for name, count in totals.items()}, name="harness"
    )
    for each in verdict.findings:
        case = ElementTree.SubElement(
            suite, "testcase", classname=each.method, name=printable(f"{each.task} {each.metric}")
        )
        if each.status != "ok":
            message = f"{each.status}: expected {each.expected} within {each.tolerance}, found {each.found}"
            ElementTree.SubElement(case, "failure", message=message)
    for name, reason in problems:
        case = ElementTree.SubElement(suite, "testcase", classname="run", name=printable(name))
        ElementTree.SubElement(case, "error", message=printable(reason))
    folder.mkdir(parents=True, exist_ok=True)
    ElementTree.ElementTree(suite).write(folder / "junit.xml", "utf-8", xml_declaration=True)
    rows = [each.cells() for each in sorted(verdict.findings, key=lambda each: each.status == "ok")]
    sections = [f"## {verdict.summary}\n", markdown_table(HEADERS, rows, left=4)]
    sections += [markdown_table(["could not run", "why"], problems, left=2)] * bool(problems)
    (folder / "summary.md").write_text("\n".join(sections), encoding="utf-8")
