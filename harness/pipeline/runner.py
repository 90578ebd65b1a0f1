"""Carrying out a plan. Workers compute; only this process, the driver, talks to MLflow."""

import shlex
import shutil
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Unpack

from .. import registry
from ..corpus import Corpus
from ..errors import HarnessError, InputError
from ..io import cache
from ..io.tables import read_rows
from ..results.records import Record, Report, absent_rows, score_rows
from ..results.store import Store
from ..runtime.terminal import progress, say
from ..vectors import as_embedding, check_target, native
from ..vectors import poles as reading
from ..vectors import save as save_vectors
from . import steps
from .config import Options, load, names_in
from .executors import Executor, executor_for
from .plan import Cell, Plan, make_plan, text
from .selection import Selection, select_tasks

TINY_CORPUS = (
    "The starter corpus is tiny (half a million tokens), so these scores only show that things work. "
    "For real ones: harness run --method {} --task all --corpus YOUR_TEXT, or --config standard for text8."
)


def run(
    method: str | Sequence[str] | None = None,
    task: str | Sequence[str] = "all",
    *,
    save: str | Path | None = None,
    **options: Unpack[Options],
) -> Report:
    """Make each method's embedding, score it, and log it to MLflow. What is already there is reused.

    Bad input raises `InputError`. A cell that fails is listed in the report, and the others go on.
    """
    plan = make_plan(method, task, options)
    if save:
        check_target(Path(save))
        if len(plan.cells) > 1:
            raise InputError(f"--save takes one embedding, but this run makes {len(plan.cells)}")
    store = Store(options.get("out"))
    with executor_for(options.get("scheduler")) as executor:
        report = execute(plan, store, executor)
    if save and report.records:
        restore(plan.cells[0], store.records_of(plan.cells[0].key()), store)
        save_vectors(native.read(steps.build(plan.cells[0])[0]), Path(save))
    if plan.selection.ready and report.records:
        registry.refresh_leaderboard(store)
    if plan.config.corpus == ["starter"] and any(record.trained for record in report.records):
        report.note(TINY_CORPUS.format(method if isinstance(method, str) else plan.cells[0].method))
    return report


def evaluate(
    vectors: Any,
    tasks: str | Sequence[str] = "all",
    *,
    config: str | Path = "standard",
    set: dict[str, Any] | None = None,
) -> Report:
    """Score a path, gensim's `KeyedVectors`, an `Embedding` or a (words, array) pair. Nothing is logged."""
    settings = load(config)
    selection = select_tasks(names_in(tasks), settings, [*settings.inherited, settings.set, set or {}])
    embedding, notes = as_embedding(vectors)
    report, start, results = _open_report(selection), time.perf_counter(), []
    with progress("Scoring", len(selection.ready)) as advance:
        for ready in selection.ready:
            results.append(steps.score(embedding, ready))
            advance(1)
    report.results = score_rows(results, "pretrained", None, {"params": {}, "run_id": None})
    report.absent = absent_rows(results, "pretrained", None)
    report.note(*notes, *(f"{result.task}: {note}" for result in results for note in result.notes))
    report.seconds["evaluate"] = time.perf_counter() - start
    return report


def _open_report(selection: Selection) -> Report:
    unavailable = [{"task": task, "reason": reason} for task, reason in selection.unavailable.items()]
    return Report(unavailable=unavailable, exit_status=int(selection.missed_by_name))


def execute(plan: Plan, store: Store | None, executor: Executor) -> Report:
    """Without a store, nothing is logged and no earlier run is reused."""
    report, tasks = _open_report(plan.selection), plan.selection.ready
    for method, reason in plan.skipped.items():
        report.fail(method, None, reason)
    cells, vocabulary = _settle_vocabulary(plan, store, executor, report)
    restriction, wanted = steps.restriction_key(vocabulary), {ready.key for ready in tasks}

    done: dict[str, Record] = {}
    for cell in cells if store else []:
        assert store
        earlier = store.records_of(cell.key())
        if record := store.covering(earlier, restriction, wanted):
            done[cell.key()] = record
        else:
            restore(cell, earlier, store)
    if done:
        say(f"{len(done)} of {len(cells)} runs are in the store already.")
    pending = [cell for cell in cells if cell.key() not in done]
    prepare_corpus(pending, report)

    concepts = reading.concepts_at_hand(plan.config.suite) if store and tasks else None
    for index, outcome in executor.each(
        steps.perform, [(cell, tasks, vocabulary, concepts) for cell in pending]
    ):
        cell = pending[index]
        if isinstance(outcome, Exception):
            _fail(cell, outcome, store, report)
            continue
        for error in outcome.errors:
            report.fail(cell.label, cell.seed, error)
        for name, seconds in outcome.seconds.items():
            report.seconds[name] += seconds
        outcome.record.command = _full_command(cell, plan)
        embedding = outcome.embedding if cell.steps else None
        done[cell.key()] = store.log(outcome.record, embedding, outcome.reading) if store else outcome.record
        say(f"Finished {cell.label}, seed {cell.seed} ({len(done)} of {len(cells)}).")

    for cell in (cell for cell in cells if cell.key() in done):
        # A reused run may hold more tasks, and may have been asked for under another name.
        results = {result.key: result for result in done[cell.key()].results}
        asked = {name: getattr(cell, name) for name in ("method", "label", "params")}
        asked["results"] = [results[ready.key] for ready in tasks if ready.key in results]
        report.add(done[cell.key()].model_copy(update=asked))
    return report


def prepare_corpus(cells: Sequence[Cell], report: Report) -> None:
    start = time.perf_counter()
    for cell in cells:
        if isinstance(cell.source, Corpus):
            cell.source.counts(getattr(cell.steps[0], "min_count", 1))
    report.seconds["corpus"] += time.perf_counter() - start


def restore(cell: Cell, earlier: Sequence[Record], store: Store) -> None:
    """Refill an emptied cache from the store, so that only what is new gets computed."""
    for record in earlier[:1]:
        if cell.steps:

            def copy(draft: Path, record: Record = record) -> None:
                with store.embedding_file(record.run_id) as path:
                    shutil.copyfile(path, draft / steps.EMBEDDING)
                (draft / steps.BUILD).write_text(record.build.model_dump_json(), encoding="utf-8")

            cache.entry(steps.embedding_folder(cell), copy)
    for record in earlier:
        for result in store.record(record.run_id, outcomes=True).results:
            folder = steps.score_folder(cell, record.build.digest, record.restriction, result.key)
            cache.entry(folder, lambda draft, result=result: steps.store_result(draft, result))  # type: ignore[misc]


def _fail(cell: Cell, error: Exception, store: Store | None, report: Report) -> None:
    reason = steps.describe(error)
    report.fail(cell.label, cell.seed, reason, error.exit_status if isinstance(error, HarnessError) else 1)
    if store:
        store.log_failure(cell.label, cell.params | {"seed": cell.seed}, reason)


def listed_words(file: str | None) -> list[str] | None:
    """The first column of --vocabulary's file, as written and in lower case."""
    if file in (None, "common"):
        return None
    words = {row.cells[0] for row in read_rows(Path(str(file)).expanduser(), "\t,; ")}
    return sorted(words | {word.lower() for word in words})


def _settle_vocabulary(
    plan: Plan, store: Store | None, executor: Executor, report: Report
) -> tuple[list[Cell], list[str] | None]:
    """The words to cut every row to. Those in common are known only once every embedding exists."""
    if plan.config.vocabulary != "common":
        return plan.cells, listed_words(plan.config.vocabulary)
    for cell in plan.cells if store else []:
        assert store
        restore(cell, store.records_of(cell.key()), store)
    prepare_corpus(plan.cells, report)
    start, built = time.perf_counter(), dict(executor.each(steps.build, [(cell,) for cell in plan.cells]))
    report.seconds["train"] += time.perf_counter() - start
    cells, shared = [], None
    for index, cell in enumerate(plan.cells):
        if isinstance(built[index], Exception):
            _fail(cell, built[index], store, report)
        else:
            cells.append(cell)
            own = frozenset(native.read(built[index][0]).words)
            shared = own if shared is None else shared & own
    return cells, sorted(shared or [])


def _full_command(cell: Cell, plan: Plan) -> str:
    words = ["--seed", str(cell.seed), "--task", ",".join(plan.selection.names)]
    words += [
        word for key, value in plan.selection.settings.items() for word in ("--set", f"{key}={text(value)}")
    ]
    if plan.config.vocabulary:
        words += ["--vocabulary", plan.config.vocabulary]
    return f"{cell.command} {shlex.join(words)}"
