"""Searching a method's declared space with Optuna, on development items only."""

import statistics
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Unpack

import tomli_w
from filelock import FileLock

from . import cache, config, registry, runner, steps
from .config import Options
from .errors import HarnessError, InputError, Unavailable
from .executors import Executor, executor_for
from .method import Method, Range, Trainer
from .plan import Cell, Plan, flatten, make_plan
from .records import Record, Report
from .selection import ReadyTask
from .store import Store
from .task import family_of
from .terminal import say
from .trials import Study, Trial, draw_trade_off, front_of

FORMAT = 1
RANDOM_TRIALS = 4  # before the sampler starts to learn from results


def space_of(cell: Cell, fixed: Mapping[str, Any]) -> dict[str, Any]:
    """STEP.KEY and its range. A trainer that imparts nothing is only the base of a tunable transform."""
    tunable = [step for step in cell.steps if step.space]
    if len(tunable) > 1 and isinstance(tunable[0], Trainer) and "k" not in tunable[0].space:
        tunable.pop(0)
    space = {
        f"{step.name}.{key}": values
        for step in tunable
        for key, values in step.space.items()
        if key not in fixed and f"{step.name}.{key}" not in fixed
    }
    if not space or (isinstance(tunable[0], Trainer) and not cell.method.startswith(tunable[0].name)):
        raise InputError(f"{cell.method} has nothing to tune: it declares no search space, or --set fixes all of it")
    return space


def variant(cell: Cell, params: Mapping[str, Any]) -> Cell:
    """The cell with these STEP.KEY values, and with the validation words hidden from it."""

    def changed(step: Method) -> Method:
        own = {key: params[name] for key in dict(step) if (name := f"{step.name}.{key}") in params}
        return step.model_validate(dict(step) | own | ({"holdout": "validation"} if "holdout" in dict(step) else {}))

    made = tuple(map(changed, cell.steps))
    tuned = {key: value for key, value in flatten(made).items() if any(name.endswith(f".{key}") or name == key for name in params)}
    return replace(cell, steps=made, chosen={**cell.chosen, **tuned})


def untouched(cell: Cell) -> Cell:
    """The same training without imparting or transforms, or the outside vectors as they are."""
    trainer = cell.steps[:1] if isinstance(cell.steps[0], Trainer) else ()
    plain = replace(cell, steps=trainer, method=trainer[0].name if trainer else "pretrained", chosen={})
    return variant(plain, {f"{step.name}.k": 0 for step in trainer})


def development_tasks(plan: Plan) -> list[ReadyTask]:
    suite = [task for task in registry.tasks().values() if task.suite == plan.config.suite]
    ranked = {task.name: task for task in [*suite, *(ready.task for ready in plan.selection.ready)] if task.ranked}
    taught = next((dict(step)["concepts"] for step in plan.cells[0].steps[::-1] if "concepts" in dict(step)), None)
    tasks = [variant for task in suite if (variant := task.for_tuning(list(ranked.values())))]
    try:
        return [
            ReadyTask.of(task.model_copy(update={"concepts": taught}) if taught and "concepts" in task.options else task)
            for task in tasks
        ]
    except Unavailable as error:
        raise Unavailable(f"tuning needs its development sets: {error}") from None


@dataclass
class Search:
    """A stored Optuna study, whose trials are nested in one MLflow run."""

    cell: Cell
    space: dict[str, Any]
    tasks: list[ReadyTask]
    vocabulary: list[str] | None
    budget: float
    pareto: bool
    store: Store
    executor: Executor

    def __post_init__(self) -> None:
        parts = self.cell.key(), self.space, [task.key for task in self.tasks], self.vocabulary, self.pareto
        self.key = cache.key(*parts, None if self.pareto else self.budget, FORMAT)
        self.folder = self.store.folder / "tuning" / f"{self.cell.method}-{self.key[:8]}"
        self.folder.mkdir(parents=True, exist_ok=True)

    def open(self) -> None:
        import optuna

        optuna.logging.set_verbosity(optuna.logging.ERROR)
        if not (database := self.folder / "study.db").exists():
            with cache.atomic(database) as draft:  # a kill must not leave half of the tables
                storage = optuna.storages.RDBStorage(f"sqlite:///{draft}")
                optuna.create_study(storage=storage, study_name="study", directions=["maximize"] * (1 + self.pareto))
                storage.engine.dispose()
        self.study = optuna.load_study(study_name="study", storage=f"sqlite:///{database}")
        self.study.set_user_attr("format", FORMAT)
        for lost in self.study.get_trials(states=[optuna.trial.TrialState.RUNNING]):
            self.study.enqueue_trial(lost.params)  # it may have a checkpoint
            self.study.tell(lost.number, state=optuna.trial.TrialState.FAIL)
        runs = (run for status in ("FINISHED", "RUNNING", "KILLED") for run in self.store.search(status, study=self.key))
        params = self.cell.params | {"budget": self.budget, "seed": self.cell.seed}
        self.run_id = next((run.info.run_id for run in runs), None) or self.store.start(
            f"tune {self.cell.method}", "study", {k: v for k, v in params.items() if not self._searches(k)}, {"harness.study": self.key}
        )

    def _searches(self, key: str) -> bool:
        return any(key in (name, name.rpartition(".")[2]) for name in self.space)

    def trials(self) -> list[Trial]:
        return [Trial(**each.user_attrs["trial"]) for each in self.study.trials if each.state.is_finished() and "trial" in each.user_attrs]

    def baseline(self) -> Trial:
        if "baseline" not in self.study.user_attrs:
            (trial,) = self.measure([untouched(self.cell)])
            if trial.error:
                raise HarnessError(f"the baseline, {trial.label}, failed: {trial.error}")
            self.study.set_user_attr("baseline", vars(trial))
        return Trial(**self.study.user_attrs["baseline"])

    def extend_to(self, count: int) -> None:
        import optuna

        floor = self.baseline().quality - self.budget
        while (left := count - len(self.trials())) > 0:
            asked = [self._ask() for _ in range(min(left, self.executor.slots))]
            results = self.measure([variant(self.cell, params) for _, params in asked])
            for (asking, params), trial in zip(asked, results, strict=True):
                asking.set_user_attr("trial", vars(replace(trial, params=params)))
                if trial.error:
                    self.study.tell(asking, state=optuna.trial.TrialState.FAIL)
                elif self.pareto:
                    self.study.tell(asking, [trial.interpretability, trial.quality])
                else:
                    asking.set_constraint("budget", floor - trial.quality)
                    self.study.tell(asking, trial.interpretability)
                found = trial.error or f"quality {trial.quality:.2f}, concept recall {trial.interpretability:.2f}"
                say(f"Trial {len(self.trials())} of {count}, {trial.label}: {found}")

    def _ask(self) -> tuple[Any, dict[str, Any]]:
        from optuna.samplers import TPESampler

        # Seeded by the trial's number, so that a study that is continued does not repeat its first draws.
        seed = (1000 * self.cell.seed + len(self.study.trials)) % 2**32
        self.study.sampler = TPESampler(seed=seed, n_startup_trials=RANDOM_TRIALS)
        asking = self.study.ask()
        params = {}
        for key, values in self.space.items():
            if not isinstance(values, Range):
                params[key] = asking.suggest_categorical(key, values)
            elif isinstance(values.low, int) and isinstance(values.high, int):
                params[key] = asking.suggest_int(key, values.low, values.high, log=values.log)
            else:
                params[key] = float(f"{asking.suggest_float(key, values.low, values.high, log=values.log):.3g}")
        return asking, params

    def measure(self, cells: Sequence[Cell]) -> list[Trial]:
        outcomes = dict(self.executor.each(steps.perform, [(cell, self.tasks, self.vocabulary, None) for cell in cells]))
        trials, nested = [], {"mlflow.parentRunId": self.run_id}
        for index, cell in enumerate(cells):
            outcome = outcomes[index]
            error = steps.describe(outcome) if isinstance(outcome, Exception) else "; ".join(outcome.errors)
            trial = Trial(cell.label, error=error) if error else _trial_of(outcome.record)
            if trial.error:
                self.store.log_failure(cell.label, cell.params, trial.error, **nested)
            else:
                run_id = self.store.write(outcome.record, "trial", nested)
                self.store.client.log_metric(run_id, "tuning/quality", trial.quality)
                self.store.client.log_metric(run_id, "tuning/interpretability", trial.interpretability)
                self.store.client.set_terminated(run_id)
            trials.append(trial)
        return trials


def _trial_of(record: Record) -> Trial:
    values: dict[bool, list[float]] = {True: [], False: []}
    for result in record.results:
        for absent in (each for each in result.absent if each.metric in result.headline):
            return Trial(record.label, error=f"{result.task} has no score: {absent.reason}")
        headline = [score.value for score in result.scores if score.metric in result.headline]
        values[family_of(result.task) == "interpretability"] += headline
    return Trial(record.label, quality=statistics.fmean(values[False]), interpretability=statistics.fmean(values[True]))


def write_config(path: Path, plan: Plan, settings: Mapping[str, Any], trials: Sequence[Trial]) -> None:
    """A config that runs these trials' settings from any folder."""

    def anywhere(value: Any) -> Any:
        return str(Path(value).expanduser().absolute()) if value and config.names_a_file(value) else value

    given, cell = plan.config, plan.cells[0]
    own = {key: anywhere(value) if key.endswith(config.FILE_KEYS) else value for key, value in settings.items()}
    tasks = ["".join([*name.partition(":")[:2], anywhere(name.partition(":")[2])]) for name in plan.selection.names]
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
        draft.write_text(tomli_w.dumps({key: value for key, value in table.items() if value is not None}), "utf-8")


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
    cell, store = plan.cells[0], Store(options.get("out"))
    space, tasks = space_of(cell, settings), development_tasks(plan)
    with executor_for(options.get("scheduler")) as executor:
        search = Search(cell, space, tasks, runner.listed_words(plan.config.vocabulary), budget, pareto, store, executor)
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
    study = Study(baseline, done, front_of(done), winner, budget, search.folder / "trade-off.png", None, Report())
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
