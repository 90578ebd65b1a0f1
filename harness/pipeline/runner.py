"""Carrying out a plan. Workers compute; only this process, the driver, talks to the store."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .. import own_methods
from ..corpus import Corpus
from ..errors import InputError
from ..method import Trainer
from ..results import identity
from ..results.records import Record, Result
from ..results.report import Report
from ..results.store import VOCABULARY, Store
from ..runtime.terminal import say
from ..vectors import VectorFile, check_target, native, save
from . import language, steps, vocabulary
from .config import COMMON
from .executors import Executor, executor_for
from .failure import Failure
from .job import Job
from .plan import Plan
from .reuse import EarlierRuns
from .selection import ReadyTask, Selection

TINY_CORPUS = (
    "The starter corpus is tiny (half a million tokens), so these scores only show that things work. "
    "For real ones: harness run --method {} --task all --corpus YOUR_TEXT, or --config standard for text8."
)


def check_saving(plan: Plan, target: Path) -> None:
    check_target(target, plan.input_files())
    if len(plan.jobs) > 1:
        raise InputError(f"--save takes one embedding, but this run makes {len(plan.jobs)}")


def run(plan: Plan, store: Store, scheduler: str | None, target: Path | None = None) -> Report:
    for kind in plan.own_methods.values():
        own_methods.keep_source(kind)
    with executor_for(scheduler) as executor:
        report = Runner(plan, store, executor, target).execute()
    if plan.config.corpus == ["starter"] and any(record.trained for record in report.records):
        methods = list(dict.fromkeys(job.reference for job in plan.jobs))
        report.note(TINY_CORPUS.format(",".join(methods) if len(methods) < 4 else "all"))
    return report


def open_report(selection: Selection) -> Report:
    unavailable = [{"task": task, "reason": reason} for task, reason in selection.unavailable.items()]
    return Report(unavailable=unavailable, exit_status=int(selection.missed_by_name))


def prepare_inputs(jobs: Sequence[Job], tasks: Sequence[ReadyTask], language_is_named: bool) -> None:
    """Tokenise the corpus once, here, rather than on every worker, and say what was understood."""
    understood: dict[str, None] = {}
    for job in jobs:
        if isinstance(job.source, Corpus) and isinstance(trainer := job.steps[0], Trainer):
            if (line := trainer.prepare(job.source)) not in understood:
                say(line, "dim")
            understood[line] = None
    if not language_is_named:
        alike = {(job.source.checksum, language.english_needs(job.steps)): job for job in jobs}
        for job in alike.values():
            language.refuse_other_language(job, [ready.task for ready in tasks])


@dataclass
class Runner:
    """Without a store, nothing is logged and no earlier run is reused."""

    plan: Plan
    store: Store | None
    executor: Executor
    target: Path | None = None  # of --save

    def __post_init__(self) -> None:
        self.report = open_report(self.plan.selection)
        self.earlier = EarlierRuns(self.store)
        self.tasks = self.plan.selection.ready
        self.task_keys = {ready.key for ready in self.tasks}
        self.jobs = self.plan.jobs
        self.words = self.plan.vocabulary
        self.done: dict[str, Record] = {}

    def execute(self) -> Report:
        for method, reason in self.plan.skipped.items():
            self.report.fail(method, None, reason)
        for method, reason in self.plan.english_only.items():
            self.report.left_out.append({"method": method, "reason": reason})
        if self.plan.config.vocabulary == COMMON:
            self._find_common_words()
        restriction = identity.vocabulary_key(self.words)
        for job in self.jobs:
            if record := self.earlier.finished(job, restriction, self.task_keys, bool(self.target)):
                self.done[job.key()] = record
        if self.done:
            say(f"{len(self.done)} of {len(self.jobs)} runs are in the store already.")
        self._compute([job for job in self.jobs if job.key() not in self.done], restriction)
        for job in self.jobs:
            if record := self.done.get(job.key()):
                self.report.add(self._as_asked(record, job))
                if self.target:
                    self._save(record, job, self.target)
        return self.report

    def _prepared(self, jobs: Sequence[Job]) -> list[Job]:
        start = time.perf_counter()
        prepare_inputs(jobs, self.tasks, self.plan.config.language is not None)
        self.report.seconds["corpus"] += time.perf_counter() - start
        return [self.earlier.resumed(job) for job in jobs]

    def _find_common_words(self) -> None:
        """They are known only once every embedding exists."""
        jobs = self._prepared(self.jobs)
        start = time.perf_counter()
        built = dict(self.executor.each(steps.build, [(job,) for job in jobs]))
        self.report.seconds["train"] += time.perf_counter() - start
        self.jobs = []
        vocabularies = []
        for index, job in enumerate(jobs):
            if isinstance(built[index], Failure):
                self._fail(job, built[index])
            else:
                self.jobs.append(job)
                vocabularies.append(set(native.read(built[index].path).live_words()))
        self.words = sorted(set.intersection(*vocabularies)) if vocabularies else []

    def _compute(self, jobs: Sequence[Job], restriction: str) -> None:
        jobs = self._prepared(jobs)
        known = [self.earlier.results(job, restriction, self.task_keys) for job in jobs]
        work = [(job, self._scoring(job, results)) for job, results in zip(jobs, known, strict=True)]
        for index, outcome in self.executor.each(steps.produce, work):
            job = jobs[index]
            if isinstance(outcome, Failure):
                self._fail(job, outcome)
                continue
            for error in outcome.errors:
                self.report.fail(job.label, job.seed, error)
            self.report.spend(outcome.seconds)
            results = [*known[index].values(), *outcome.record.results]
            self.done[job.key()] = self._log(
                self._as_asked(outcome.record.with_results(results), job), outcome
            )
            say(f"Finished {job.label}, seed {job.seed} ({len(self.done)} of {len(self.jobs)}).")

    def _scoring(self, job: Job, known: dict[str, Result]) -> steps.Scoring:
        lexicon = None
        if self.store and self.tasks:
            lexicon = steps.lexicon_for([job.data.checksums, *(ready.data.checksums for ready in self.tasks)])
        return steps.Scoring([ready for ready in self.tasks if ready.key not in known], self.words, lexicon)

    def _as_asked(self, record: Record, job: Job) -> Record:
        """A reused run may hold more tasks, and may have been asked for under other names."""
        by_key = {result.key: result for result in record.results}
        results = [ready.adopt(by_key[ready.key]) for ready in self.tasks if ready.key in by_key]
        names = {"method": job.method, "label": job.label, "params": job.params}
        return record.with_results(results).model_copy(update=names)

    def _log(self, record: Record, outcome: steps.Outcome) -> Record:
        if not self.store:
            return record
        if self.words is not None:
            outcome.files[VOCABULARY] = vocabulary.keep(self.words, self.store.folder)
            record.arguments = [*record.arguments, "--vocabulary", str(outcome.files[VOCABULARY])]
        return self.store.log(record, outcome.files)

    def _fail(self, job: Job, failure: Failure) -> None:
        reason = job.data.unpin(failure.reason)
        self.report.fail(job.label, job.seed, reason, failure.exit_status)
        if self.store:
            record = steps.unmade_record(job, self.tasks, failure.seconds)
            if self.plan.config.vocabulary:
                record.arguments = [*record.arguments, "--vocabulary", self.plan.config.vocabulary]
            self.store.log_failure(record, reason)

    def _save(self, record: Record, job: Job, target: Path) -> None:
        """What was scored: the same bytes, cut to the same words."""
        assert self.store
        if isinstance(job.source, VectorFile) and not job.steps:
            save(steps.cut(native.read(job.source.path), self.words), target)
        else:
            with self.store.embedding_file(record) as path:
                save(steps.cut(native.read(path), self.words), target)
