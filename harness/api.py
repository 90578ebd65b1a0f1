"""The Python entry points that join the pipeline, the store and the leaderboard."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Unpack

from harness.leaderboard import refresh as refresh_leaderboard

from .pipeline import config as configs
from .pipeline import rescoring, runner, steps
from .pipeline.chains import Chains, OneChain
from .pipeline.config import Options
from .pipeline.language import refuse_foreign_vectors
from .pipeline.plan import Plan, make_plan
from .pipeline.selection import select_tasks
from .results import lookup
from .results.report import Report, absent_rows, score_rows
from .results.store import Store
from .runtime.terminal import progress
from .runtime.threads import usable_cores
from .tuning import study as tuning
from .tuning.trials import Study
from .vectors import as_embedding, check_target, target_of


def run(
    method: Chains | None = None,
    task: str | Sequence[str] = "all",
    *,
    save: str | Path | None = None,
    **options: Unpack[Options],
) -> Report:
    """Make each method's embedding, score it, and log it to MLflow. What is already there is reused.

    Bad input raises `InputError`. A run that fails is listed in the report, and the others go on.
    """
    return _carry_out(make_plan(method, task, options), save, options)


def _carry_out(plan: Plan, save: str | Path | None, options: Options) -> Report:
    target = None if save is None else target_of(save)
    if target:
        runner.check_saving(plan, target)
    store = Store(options.get("out"))
    report = runner.run(plan, store, options.get("scheduler"), target)
    if report.results or report.absent:
        refresh_leaderboard(store)
    return report


def tune(
    method: OneChain,
    trials: int = 12,
    task: str | Sequence[str] = "all",
    *,
    budget: float = 1.0,
    pareto: bool = False,
    save: str | Path | None = None,
    **options: Unpack[Options],
) -> Study:
    """Bring the stored study up to `trials` trials, then score the winner on the test items."""
    plan = make_plan([method], task, options)
    if save is not None:
        check_target(target_of(save), plan.input_files())
    study = tuning.search(plan, trials, budget, pareto, options)
    where: Options = {"out": options.get("out"), "scheduler": options.get("scheduler")}

    def run_config(config: Path, save: str | Path | None = None) -> Report:
        rows = make_plan("all", "all", where | {"config": config}, known=plan.own_methods)
        return _carry_out(rows, save, where)

    if study.config:
        study.report = run_config(study.config, save)
    if study.front_config:
        study.report = run_config(study.front_config)
    return study


def evaluate(
    vectors: Any,
    tasks: str | Sequence[str] = "all",
    *,
    config: str | Path = "standard",
    set: dict[str, Any] | None = None,
    language: str | None = None,
) -> Report:
    """Score a path, gensim's `KeyedVectors`, an `Embedding` or a (words, array) pair. Nothing is logged."""
    chosen = configs.load(config, has_input=True)
    chosen.language = configs.checked({"language": language}).language or chosen.language
    selection = select_tasks(tasks, chosen, configs.settings_of({"set": set}))
    embedding, notes = as_embedding(vectors)
    if chosen.language is None:
        refuse_foreign_vectors(embedding, [ready.task for ready in selection.ready])
    start = time.perf_counter()
    results = []
    with progress("Scoring", len(selection.ready)) as advance:
        for ready in selection.ready:
            results.append(steps.score(embedding, ready))
            advance(1)
    report = runner.open_report(selection)
    report.results = score_rows(results, "pretrained", None, {"params": {}, "run_id": None})
    report.absent = absent_rows(results, "pretrained", None)
    report.note(*notes, *(f"{result.task}: {note}" for result in results for note in result.notes))
    report.spend({"evaluate": time.perf_counter() - start})
    return report


def rescore(out: str | Path | None = None, threads: int | None = None) -> Report:
    """Score again, from their stored embeddings, the runs that were scored under earlier rules."""
    store = Store(out, create=False)
    report = rescoring.rescore(store, threads or usable_cores())
    refresh_leaderboard(store)
    return report


def delete(*runs: str, out: str | Path | None = None) -> list[str]:
    """Delete runs by their ids or the starts of those, or all of a row by its name. Returns the ids."""
    store = Store(out, create=False)
    run_ids = list(dict.fromkeys(run_id for name in runs for run_id in lookup.to_delete(name, store)))
    for run_id in run_ids:
        store.delete(run_id)
    refresh_leaderboard(store)
    return run_ids
