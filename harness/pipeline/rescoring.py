"""Scoring stored embeddings again, under today's rules, without training."""

import json
from pathlib import Path

from ..errors import HarnessError, InputError
from ..io.inputs import anchor
from ..results import identity
from ..results.boards import awaiting_rescoring
from ..results.commands import values_of
from ..results.lookup import outside_vectors
from ..results.records import Record
from ..results.report import Report
from ..results.store import VOCABULARY, Store
from ..runtime.terminal import say
from ..task import ENGLISH_SUITES
from ..vectors import native
from . import steps, vocabulary
from .arguments import arguments_for, named_base
from .chains import chain_of
from .config import COMMON, Config
from .reuse import restore
from .selection import ReadyTask, select_tasks
from .settings import Layer, configure


def rescore(store: Store, threads: int) -> Report:
    """Log a new run for each that holds scores under earlier rules, unless there is one already."""
    report = Report()
    outdated = awaiting_rescoring(store.summaries())
    outdated.sort(key=lambda record: -len(record.results))  # a larger run may make a smaller one needless
    for record in outdated:
        try:
            _rescore(record, store, threads, report)
        except HarnessError as error:
            report.fail(record.label, record.seed, str(error))
    return report


def _rescore(old: Record, store: Store, threads: int, report: Report) -> None:
    tasks = _tasks(old, report)
    keys = {ready.key for ready in tasks}
    same = (each for each in store.summaries() if each.embedding_key == old.embedding_key)
    if not tasks or any(each.holds(old.restriction, keys) for each in same):
        return
    record = old.model_copy(update={"code": old.code or _recovered_code(old), "threads": threads})
    record.arguments = _arguments(old)
    if old.vectors_file:
        source = outside_vectors(old)
        path = source.path
        record.embedding = old.embedding.model_copy(update={"digest": source.digest})
    else:
        path = restore(old, store).path
    words = _words(old, store)
    lexicon = steps.lexicon_for([old.lexicons, *(ready.data.checksums for ready in tasks)])
    outcome = steps.evaluate(record, path, steps.Scoring(tasks, words, lexicon))
    outcome.record.threads = old.threads  # those that trained it
    if words is not None:
        outcome.files[VOCABULARY] = vocabulary.keep(words, store.folder)
        outcome.record.arguments = [*record.arguments, "--vocabulary", str(outcome.files[VOCABULARY])]
    for error in outcome.errors:
        report.fail(old.label, old.seed, error)
    report.spend(outcome.seconds)
    report.add(store.log(outcome.record, outcome.files))
    say(f"Rescored {old.label}, seed {old.seed}.")


def _tasks(record: Record, report: Report) -> list[ReadyTask]:
    """What the run's --task means today. A file that has gone costs only its own task."""
    settings = {key: value for result in record.results for key, value in result.settings.items()}
    suite = {"suite" if record.suite in ENGLISH_SUITES else "language": record.suite}
    config = Config.model_validate(suite | {"layers": [Layer(settings, Path.cwd())]})
    tasks: dict[str, ReadyTask] = {}
    for name in dict.fromkeys(result.requested_as for result in record.results):
        try:
            selection = select_tasks(name, config, Layer({}))
        except InputError as error:
            report.fail(record.label, record.seed, str(error))
            continue
        tasks |= {ready.key: ready for ready in selection.ready}
        for task, reason in selection.unavailable.items():
            if (line := {"task": task, "reason": reason}) not in report.unavailable:
                report.unavailable.append(line)
    return list(tasks.values())


def _arguments(record: Record) -> list[str]:
    """Without --vocabulary. Those of format 1 may name a config or a path that means something else now."""
    kept = record.arguments[:-2] if record.restriction else record.arguments
    if record.code:
        return kept
    try:
        chain = chain_of(record.method, has_vectors=not record.trained)
        made = [configure(kind, [Layer(record.params, Path.cwd())]) for kind in chain]
    except InputError:  # a plug-in that has gone or changed
        return kept
    base = named_base(values_of("--config", kept)[0], record.suite)
    if record.trained:
        corpus = [anchor(name) for name in values_of("--corpus", kept)] or [record.source]
        return arguments_for(base, record.method, made, corpus, record.threads)
    vectors = record.vectors_file or anchor(values_of("--vectors", kept)[0])
    return arguments_for(base, record.method, made, vectors, record.threads)


def _recovered_code(record: Record) -> identity.Code:
    """Format 1 did not keep the steps' versions, but its key shows whether they were today's."""
    try:
        chain = chain_of(record.method, has_vectors=not record.trained)
    except InputError:  # a plug-in that is no longer installed
        return {}
    try:
        made = [configure(kind, [Layer(record.params)]) for kind in chain]
        if identity.row_key(record.source_checksum, record.trained, made, record.lexicons) == record.row_key:
            return identity.chain_code(record.trained, made)
    except (InputError, KeyError):  # it had other parameters, or read other data
        pass
    return {f"method {kind.name}": "earlier" for kind in chain}


def _words(record: Record, store: Store) -> list[str] | None:
    """Those that --vocabulary cut it to. Format 1 kept only their key, so they are found again."""
    if not record.restriction:
        return None
    try:
        with store.artifact(record.run_id, VOCABULARY) as path:
            return json.loads(path.read_bytes())
    except OSError:
        given = record.arguments[-1]
    if given == COMMON:
        alike = [each for each in store.summaries() if each.restriction == record.restriction]
        paths = [
            outside_vectors(each).path if each.vectors_file else restore(each, store).path for each in alike
        ]
        words = sorted(set.intersection(*(set(native.read(path).words) for path in paths)))
    else:
        words = vocabulary.listed_words(Path(given).expanduser())
    if identity.vocabulary_key(words) != record.restriction:
        raise InputError(f"--vocabulary {given} no longer gives the words of run {record.run_id}")
    return words
