"""Asking Optuna for trials, running them, and logging them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from filelock import FileLock

from ..embedding import Array
from ..errors import HarnessError
from ..io import cache
from ..method import Range
from ..pipeline import steps, vocabulary
from ..pipeline.executors import Executor
from ..pipeline.failure import Failure
from ..pipeline.job import Job
from ..results.records import Record
from ..results.store import Store
from ..runtime.terminal import say
from ..stats import intervals
from . import storage
from .candidates import control_of, params_of, with_params, with_true_arguments
from .goals import Goal
from .trials import Trial

RANDOM_TRIALS = 4  # before the sampler starts to learn from results
VERSION = 1  # raise it when a stored study must not be continued
CONFIRMING_SEEDS = 3  # none of which the search has seen


@dataclass
class Search:
    """A stored Optuna study, whose trials are nested in one MLflow run."""

    job: Job
    space: dict[str, Any]
    goal: Goal
    vocabulary: list[str] | None
    store: Store
    executor: Executor

    def __post_init__(self) -> None:
        task_keys = [task.key for task in self.goal.tasks]
        settings = self.goal.settings
        budget = None if settings.get("pareto") else settings.get("budget")
        self.key = cache.key(self.job.key(), self.space, task_keys, self.vocabulary, budget, VERSION)
        self.folder = self.store.folder / "tuning" / f"{self.job.method}-{self.key[:8]}"

    @contextmanager
    def opened(self) -> Iterator[None]:
        self.folder.mkdir(parents=True, exist_ok=True)
        with FileLock(self.folder / ".lock"):
            self._open_study()
            self.run_id = self._open_run()
            status = "KILLED"
            try:
                yield
                status = "FINISHED"
            finally:
                with suppress(Exception):  # the failure that got us here is the one to report
                    self.store.finish(self.run_id, status)

    def _open_study(self) -> None:
        from optuna.trial import TrialState

        if not (self.folder / storage.DATABASE).exists():
            storage.create(self.folder, objectives=len(self.goal.maximised))
        self.study = storage.load(self.folder)
        for lost in self.study.get_trials(states=[TrialState.RUNNING]):
            self.study.enqueue_trial(lost.params)  # it may have a checkpoint
            self.study.tell(lost.number, state=TrialState.FAIL)

    def _open_run(self) -> str:
        if run_id := self.store.find_run(("FINISHED", "RUNNING", "KILLED"), study=self.key):
            return run_id
        searched = {*self.space, *(name.rpartition(".")[2] for name in self.space)}
        params = {key: value for key, value in self.job.params.items() if key not in searched}
        settings = self.goal.settings
        params |= settings | {"seed": self.job.seed}
        aim = Path(settings["objective"]).name if "objective" in settings else "interpretability"
        name = f"tune {self.job.label}, seed {self.job.seed}, {self.job.source.name}, for {aim}"
        return self.store.start(name, "study", params, {"harness.study": self.key})

    def trials(self) -> list[Trial]:
        return storage.trials_of(self.study)

    def baseline(self) -> Trial:
        if "baseline" not in self.study.user_attrs:
            (trial,) = self._measure([control_of(self.job)])
            if trial.error:
                raise HarnessError(f"the baseline, {trial.label}, failed: {trial.error}")
            self.study.set_user_attr("baseline", trial.stored())
        return Trial.from_stored(self.study.user_attrs["baseline"])

    def defaults(self) -> Trial:
        if "defaults" not in self.study.user_attrs:
            params = params_of(self.job, self.space)
            (trial,) = self._measure([with_params(self.job, params)])
            self.study.set_user_attr("defaults", replace(trial, params=params).stored())
        return Trial.from_stored(self.study.user_attrs["defaults"])

    def extend_to(self, count: int) -> None:
        self.baseline()  # first, since nothing can be chosen without it
        while (left := count - len(self.trials())) > 0:
            asked = [self._ask() for _ in range(min(left, self.executor.slots))]
            measured = self._measure([with_params(self.job, params) for _, params in asked])
            for (asking, params), trial in zip(asked, measured, strict=True):
                self._tell(asking, replace(trial, params=params))
                found = ", ".join(f"{name} {value:.2f}" for name, value in trial.scores.items())
                say(f"Trial {len(self.trials())} of {count}, {trial.label}: {trial.error or found}")

    def leads_over_defaults(self, trial: Trial) -> list[str]:
        """The scores in which it is ahead on new seeds, by more than seeds and items explain."""
        name = f"leads of {trial.label}"
        if name not in self.study.user_attrs:
            say(f"Trying {trial.label} against the defaults, on {CONFIRMING_SEEDS} new seeds.")
            usual = self._on_new_seeds(self.job)
            tried = self._on_new_seeds(with_params(self.job, trial.params))
            leads = [
                score
                for score in tried
                if score not in usual or intervals.difference(usual[score], tried[score]).low > 0
            ]
            self.study.set_user_attr(name, leads)
        return self.study.user_attrs[name]

    def _on_new_seeds(self, job: Job) -> dict[str, Array]:
        """Nothing, if it fails on one."""
        seeds = [(job.seed + step) % 2**32 for step in range(1, CONFIRMING_SEEDS + 1)]
        found = self._produce([replace(job, seed=seed) for seed in seeds])
        records = [each for each in found if isinstance(each, Record)]
        return self.goal.draws(records) if len(records) == len(seeds) else {}

    def _ask(self) -> tuple[Any, dict[str, Any]]:
        from optuna.samplers import TPESampler

        # Seeded by the trial's number, so that a study that is continued does not repeat its first draws.
        seed = (1000 * self.job.seed + len(self.study.trials)) % 2**32
        self.study.sampler = TPESampler(seed=seed, n_startup_trials=RANDOM_TRIALS)
        asking = self.study.ask()
        params = {}
        for key, values in self.space.items():
            if not isinstance(values, Range):
                params[key] = asking.suggest_categorical(key, values)
            elif isinstance(values.low, int) and isinstance(values.high, int):
                params[key] = asking.suggest_int(key, values.low, values.high, log=values.log)
            else:
                value = asking.suggest_float(key, values.low, values.high, log=values.log)
                params[key] = float(f"{value:.3g}")
        return asking, params

    def _tell(self, asking: Any, trial: Trial) -> None:
        from optuna.trial import TrialState

        asking.set_user_attr("trial", trial.stored())
        if trial.error:
            self.study.tell(asking, state=TrialState.FAIL)
            return
        if len(self.goal.maximised) == 1:
            asking.set_constraint("budget", self.goal.shortfall(trial, self.baseline()))
        self.study.tell(asking, [trial.scores[name] for name in self.goal.maximised])

    def _as_run(self, job: Job) -> Job:
        """The job that a trial carries out, with the arguments that repeat it."""
        job = with_true_arguments(self.goal.as_trial(job))
        if self.vocabulary is None:
            return job
        words = vocabulary.keep(self.vocabulary, self.store.folder)
        return replace(job, arguments=[*job.arguments, "--vocabulary", str(words)])

    def _produce(self, jobs: Sequence[Job]) -> list[Record | Failure]:
        """Each job's scores on the goal's items, or what went wrong."""
        scoring = steps.Scoring(self.goal.tasks, self.vocabulary)
        work = [(self._as_run(job), scoring) for job in jobs]
        outcomes = dict(self.executor.each(steps.produce, work))
        return [self._record_or_failure(outcomes[index]) for index in range(len(jobs))]

    def _record_or_failure(self, outcome: steps.Outcome | Failure) -> Record | Failure:
        if isinstance(outcome, Failure):
            return outcome
        seconds = sum(outcome.seconds.values())
        if outcome.errors:
            return Failure("; ".join(outcome.errors), seconds)
        if len(self.goal.draws([outcome.record])) < len(self.goal.names):
            lacking = [(result, each) for result in outcome.record.results for each in result.absent]
            reasons = [f"{result.task} has no {each.metric}: {each.reason}" for result, each in lacking]
            return Failure("; ".join(reasons), seconds)
        return outcome.record

    def _measure(self, jobs: Sequence[Job]) -> list[Trial]:
        trials = []
        for job, found in zip(jobs, self._produce(jobs), strict=True):
            if isinstance(found, Failure):
                record = steps.unmade_record(self._as_run(job), self.goal.tasks, found.seconds)
                self.store.log_failure(record, found.reason, self.run_id)
                trials.append(Trial(job.label, {}, dict.fromkeys(self.goal.names, 0), found.reason))
            else:
                scores = {name: float(draws[0, 0]) for name, draws in self.goal.draws([found]).items()}
                self.store.log_trial(found, self.run_id, scores)
                trials.append(Trial(job.label, {}, scores))
        return trials
