"""Recording a baseline, and checking against one."""

import itertools
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, Unpack, cast

from ...io.outputs import out_folder
from ...pipeline import chains
from ...pipeline.config import Options, names_in, resolve
from ...pipeline.selection import task_names
from . import baseline as baselines
from .baseline import Baseline, Expectation
from .observing import Observation, Observed, observe
from .verdict import Finding, Verdict, problems_of, write_reports

CHECKED_SEEDS = [1, 2, 3]
NOISE_SEEDS = 8


def check(
    baseline: str | Path,
    method: str | Sequence[str] | None = None,
    task: str | Sequence[str] | None = None,
    *,
    update: bool = False,
    **options: Unpack[Options],
) -> Verdict:
    """What is not given here is taken from the baseline. Writes OUT/check/junit.xml and summary.md."""
    path = Path(baseline).expanduser()
    stored = Baseline(scores=[]) if update and not path.exists() else baselines.read(path)
    if method is None:
        chains.refuse_code(itertools.chain(*chains.parse(stored.method or [])), path)
    request = _overridden(stored, method, task, options)
    if update:
        return _record(request, path)
    verdict = _judge(request)
    write_reports(verdict, out_folder(options.get("out")))
    return verdict


def _overridden(
    stored: Baseline, method: str | Sequence[str] | None, task: str | Sequence[str] | None, options: Options
) -> Baseline:
    merged: dict[str, Any] = stored.options | {
        name: each for name, each in options.items() if each is not None
    }
    if "set" in stored.options:
        merged["set"] = stored.options["set"] | dict(options.get("set") or {})
    return stored.model_copy(
        update={
            "method": stored.method if method is None else names_in(method),
            "task": stored.task if task is None else list(task_names(task)),
            "options": merged,
        }
    )


def _record(request: Baseline, path: Path) -> Verdict:
    options = cast(Options, request.options)
    seeds = list(dict.fromkeys(resolve(options).seeds))
    if "seed" not in options and len(seeds) == 1:
        seeds = CHECKED_SEEDS
    further = (seed for seed in itertools.count(1) if seed not in seeds)
    measured = [*seeds, *itertools.islice(further, max(0, NOISE_SEEDS - len(seeds)))]

    observed = observe(request.method, request.task, options | {"seed": measured}, {})
    seen = {subject: by_seed for subject, by_seed in observed.scores.items() if len(by_seed) == len(measured)}
    if problems_of(observed.report) or not seen:
        return Verdict(
            False, f"{path} was not written, as there are failures or missing scores.", observed.report
        )
    gated, ungated = baselines.expectations(seen, seeds)
    if not gated:
        return Verdict(False, f"{path} was not written: every score is too noisy to fail.", observed.report)

    kept = {name: value for name, value in options.items() if name not in ("out", "scheduler")}
    recorded = Baseline(
        method=request.method,
        task=request.task,
        options=kept | {"seed": seeds},
        rows=dict(observed.rows),
        scores=gated,
        ungated=ungated,
    )
    baselines.write(recorded, path)
    summary = f"Recorded {len(gated)} scores in {path}, with the noise of {len(measured)} seeds."
    if ungated:
        summary += f" {len(ungated)} more are too noisy to gate; more text or more seeds would narrow them."
    return Verdict(True, summary, observed.report)


def _judge(request: Baseline) -> Verdict:
    options = cast(Options, request.options)
    observed = observe(request.method, request.task, options, request.rows)
    seeds = len(set(resolve(options).seeds))
    findings = [_finding(each, _found(each, observed), seeds, gated=True) for each in request.scores]
    findings += [_finding(each, _found(each, observed), seeds, gated=False) for each in request.ungated]
    return Verdict.of(findings, observed.report)


def _found(expected: Expectation, observed: Observed) -> list[Observation]:
    for subject, by_seed in observed.scores.items():
        same_task = subject.task_id == expected.task_id if expected.task_id else subject.task == expected.task
        if same_task and (subject.method, subject.metric) == (expected.method, expected.metric):
            return list(by_seed.values())
    return []


def _finding(expected: Expectation, found: list[Observation], seeds: int, gated: bool) -> Finding:
    value = fmean(each.value for each in found) if len(found) == seeds else None
    if value is None:
        status = "missing"
    elif fmean(each.coverage for each in found) < expected.least_coverage:
        status = "less covered"
    elif not (gated and baselines.can_fail(expected, found[0].worst)):
        status = "ungated"
    elif expected.direction * (expected.value - value) > expected.tolerance:
        status = "dropped"
    else:
        status = "ok"
    return Finding(
        expected.method, expected.task, expected.metric, status, expected.value, value, expected.tolerance
    )
