"""Asking Optuna for trials, running them, and logging them."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..errors import HarnessError
from ..io import cache
from ..method import Range
from ..pipeline import steps
from ..pipeline.executors import Executor
from ..pipeline.plan import Cell
from ..pipeline.selection import ReadyTask
from ..results.records import Record
from ..results.store import Store
from ..runtime.terminal import say
from ..task import family_of
from .candidates import untouched, variant
from .trials import Trial

FORMAT = 1
RANDOM_TRIALS = 4  # before the sampler starts to learn from results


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
                optuna.create_study(
                    storage=storage, study_name="study", directions=["maximize"] * (1 + self.pareto)
                )
                storage.engine.dispose()
        self.study = optuna.load_study(study_name="study", storage=f"sqlite:///{database}")
        self.study.set_user_attr("format", FORMAT)
        for lost in self.study.get_trials(states=[optuna.trial.TrialState.RUNNING]):
            self.study.enqueue_trial(lost.params)  # it may have a checkpoint
            self.study.tell(lost.number, state=optuna.trial.TrialState.FAIL)
        runs = (
            run
            for status in ("FINISHED", "RUNNING", "KILLED")
            for run in self.store.search(status, study=self.key)
        )
        params = self.cell.params | {"budget": self.budget, "seed": self.cell.seed}
        self.run_id = next((run.info.run_id for run in runs), None) or self.store.start(
            f"tune {self.cell.method}",
            "study",
            {k: v for k, v in params.items() if not self._searches(k)},
            {"harness.study": self.key},
        )

    def _searches(self, key: str) -> bool:
        return any(key in (name, name.rpartition(".")[2]) for name in self.space)

    def trials(self) -> list[Trial]:
        return [
            Trial(**each.user_attrs["trial"])
            for each in self.study.trials
            if each.state.is_finished() and "trial" in each.user_attrs
        ]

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
                found = (
                    trial.error or f"quality {trial.quality:.2f}, concept recall {trial.interpretability:.2f}"
                )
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
                params[key] = float(
                    f"{asking.suggest_float(key, values.low, values.high, log=values.log):.3g}"
                )
        return asking, params

    def measure(self, cells: Sequence[Cell]) -> list[Trial]:
        outcomes = dict(
            self.executor.each(steps.perform, [(cell, self.tasks, self.vocabulary, None) for cell in cells])
        )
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
    return Trial(
        record.label, quality=statistics.fmean(values[False]), interpretability=statistics.fmean(values[True])
    )
