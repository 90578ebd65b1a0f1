"""Searching a method's declared space with Optuna, on development items only."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Unpack

import tomli_w
from filelock import FileLock

from .. import vectors
from ..errors import InputError, Unavailable
from ..io import cache
from ..pipeline import config, runner
from ..pipeline.config import Options
from ..pipeline.executors import executor_for
from ..pipeline.plan import Plan, make_plan
from ..results.records import Report
from ..results.store import Store
from .candidates import development_tasks, space_of
from .search import Search
from .trials import Study, Trial, draw_trade_off, front_of


def write_config(path: Path, plan: Plan, settings: Mapping[str, Any], trials: Sequence[Trial]) -> None:
    """A config that runs these trials' settings from any folder."""

    def anywhere(value: Any) -> Any:
        return str(Path(value).expanduser().absolute()) if value and config.names_a_file(value) else value

    given, cell = plan.config, plan.cells[0]
    own = {
        key: anywhere(value) if key.endswith(config.FILE_KEYS) else value for key, value in settings.items()
    }
    tasks = [
        "".join([*name.partition(":")[:2], anywhere(name.partition(":")[2])]) for name in plan.selection.names
    ]
    table = {
        "extends": given.name if given.name in config.names() else anywhere(given.name),
        "corpus": [anywhere(name) for name in given.corpus] if given.corpus_named else None,
        "vectors": anywhere(given.vectors),
        "vocabulary": anywhere(given.vocabulary),
        "tasks": None if tasks == ["all"] else tasks,
        "seeds": given.seeds,
        "threads": 1 if given.threads == 1 else None,
        "set": {key: own.pop(key) for key in plan.selection.settings if key in own} or None,
        "methods": [{"method": cell.method, "set": own | trial.params} for trial in trials],
    }
    with cache.atomic(path) as draft:
        draft.write_text(
            tomli_w.dumps({key: value for key, value in table.items() if value is not None}), "utf-8"
        )


def tune(
    method: str,
    trials: int = 12,
    task: str | Sequence[str] = "all",
    *,
    budget: float = 1.0,
    pareto: bool = False,
    save: str | Path | None = None,
    **options: Unpack[Options],
) -> Study:
    """Bring the stored study up to `trials` trials, then score the winner on the test items."""
    if trials < 1:
        raise InputError(f"trials={trials}: a study needs at least one")
    plan, settings = make_plan(method, task, options), config.settings_of(options)
    for reason in plan.skipped.values():
        raise Unavailable(reason)
    if len({cell.key(seeded=False) for cell in plan.cells}) > 1:
        raise InputError("tune takes one method or chain, and no grid")
    if save:
        vectors.check_target(Path(save))
    cell, store = plan.cells[0], Store(options.get("out"))
    space, tasks = space_of(cell, settings), development_tasks(plan)
    with executor_for(options.get("scheduler")) as executor:
        search = Search(
            cell, space, tasks, runner.listed_words(plan.config.vocabulary), budget, pareto, store, executor
        )
        with FileLock(search.folder / ".lock"):
            search.open()
            status = "KILLED"
            try:
                search.extend_to(trials)
                status = "FINISHED"
            finally:
                with suppress(Exception):  # the failure that got us here is the one to report
                    store.client.set_terminated(search.run_id, status)

    done, baseline = search.trials(), search.baseline()
    within = [trial for trial in done if not trial.error and trial.quality >= baseline.quality - budget]
    winner = max(within, key=lambda trial: (trial.interpretability, trial.quality), default=None)
    study = Study(
        baseline, done, front_of(done), winner, budget, search.folder / "trade-off.png", None, Report()
    )
    draw_trade_off(study, space)
    store.client.log_artifact(search.run_id, str(study.plot))
    where: Options = {"out": options.get("out"), "scheduler": options.get("scheduler")}
    if winner:
        write_config(best := search.folder / "best.toml", plan, settings, [winner])
        store.client.log_artifact(search.run_id, str(best))
        study.config, study.report = best, runner.run("all", config=best, save=save, **where)  # type: ignore[misc]
    if pareto and study.front:
        write_config(front := search.folder / "front.toml", plan, settings, study.front)
        study.report = runner.run("all", config=front, **where)  # type: ignore[misc]
    if all(trial.error for trial in done):
        study.report.fail(method, cell.seed, f"every trial failed. The last: {done[-1].error}")
    return study
