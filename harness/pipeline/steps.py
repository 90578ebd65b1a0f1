"""The work of one job, as a worker does it: build the embedding, then score it. Both are cached."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np

from .. import own_methods
from ..corpus import Corpus
from ..embedding import Embedding
from ..errors import HarnessError, InputError, describe
from ..io import cache
from ..lexicons import wordnet
from ..method import Context, Method, Trainer, Transform
from ..results import identity
from ..results.records import Provenance, Record, Result
from ..results.store import EMBEDDING, POLES
from ..runtime.metering import Usage, metered
from ..runtime.terminal import progress
from ..scores import Absent, Picture, Score
from ..subwords.merging import merged
from ..tokens.rule import TokenRule
from ..vectors import VectorFile, native, poles
from .job import Built, Job
from .selection import ReadyTask

PROVENANCE, RESULT = "provenance.json", "result.json"
LARGE_TABLE = 256 << 20  # bytes of n-grams, beyond which each transform's copy of them is worth shrinking


@dataclass(frozen=True)
class Scoring:
    """What to do with an embedding once it exists."""

    tasks: Sequence[ReadyTask]
    vocabulary: Sequence[str] | None = None
    lexicon: str | None = None  # with one to infer labels from, its poles are described


@dataclass
class Outcome:
    record: Record
    files: dict[str, Path] = field(default_factory=dict)  # to store beside the record
    seconds: dict[str, float] = field(default_factory=dict)  # spent now, not taken from the cache
    errors: list[str] = field(default_factory=list)  # of tasks that broke


def produce(job: Job, scoring: Scoring) -> Outcome:
    start = time.perf_counter()
    built = build(job)
    seconds = time.perf_counter() - start
    outcome = evaluate(_blank_record(job, built.provenance), built.path, scoring)
    outcome.seconds["train"] = seconds
    return outcome


def build(job: Job) -> Built:
    """Take the job's steps. One whose result is in the store or the cache is not taken again."""
    done, built = job.stored or (0, None)
    if built is None and isinstance(job.source, VectorFile):
        built = Built(job.source.path, Provenance(digest=job.source.digest, notes=job.source.notes))
    for depth in range(done + 1, len(job.steps) + 1):
        folder = job.folder(depth, built.provenance.digest if built else "")
        checkpoint = folder.with_suffix(".checkpoint")
        built = cached_embedding(folder, partial(_take_step, job, job.steps[depth - 1], built, checkpoint))
        checkpoint.unlink(missing_ok=True)
    assert built
    return built


def cached_embedding(folder: Path, fill: Callable[[Path], None]) -> Built:
    """The embedding in this entry of the cache, which `fill` makes anew unless its every byte is right."""
    for _ in range(2):
        cache.entry(folder, fill)
        provenance = Provenance.model_validate_json((folder / PROVENANCE).read_bytes())
        if cache.checksum(folder / EMBEDDING) == provenance.digest:
            return Built(folder / EMBEDDING, provenance)
        cache.discard(folder)
    raise HarnessError(f"{folder}: the cache does not keep what is written to it")


def take(job: Job, step: Method, given: Embedding | None, context: Context) -> tuple[Embedding, Usage]:
    """One step, in memory. A trainer is given no embedding."""
    step = job.data.pin(step)
    with metered(job.threads) as usage, own_methods.located([type(step)]):
        if isinstance(step, Trainer):
            assert isinstance(job.source, Corpus)
            embedding, rule = _checked(step, step.train(job.source, context)), job.source.rule
        else:
            assert isinstance(step, Transform) and given is not None
            embedding, rule = transform(step, given, context), given.rule
    job.data.refuse_changed(step.files())
    if not (np.isfinite(embedding.norms).all() and np.isfinite(context.curve).all()):
        raise HarnessError(f"{step.name} diverged: its vectors are not finite")
    if not embedding.norms.any():
        raise HarnessError(f"{step.name} collapsed: every vector is zero")
    context.notes = [job.data.unpin(note) for note in context.notes]
    return embedding.with_rule(rule), usage


def _take_step(job: Job, step: Method, before: Built | None, checkpoint: Path, draft: Path) -> None:
    for unfinished in checkpoint.parent.glob(f".*.{checkpoint.name}"):  # left by a kill while saving
        unfinished.unlink()
    context = Context(job.seed, job.threads, checkpoint, job.checkpoint_seconds)
    embedding, usage = take(job, step, native.read(before.path) if before else None, context)
    native.write(embedding, draft / EMBEDDING)
    earlier = before.provenance if before else Provenance(digest="")
    provenance = Provenance(
        digest=cache.checksum(draft / EMBEDDING),
        input_digest=earlier.digest,
        seconds=earlier.seconds + context.resumed_seconds + usage.seconds,
        peak_mb=max(earlier.peak_mb, usage.peak_mb),
        curves=earlier.curves | ({step.name: context.curve} if context.curve else {}),
        notes=earlier.notes + context.notes,
    )
    (draft / PROVENANCE).write_text(provenance.model_dump_json(), encoding="utf-8")


def transform(step: Transform, given: Embedding, context: Context) -> Embedding:
    """Apply it, and note what became of the n-grams."""
    table, notes = given.subwords, []
    has_every_bucket = table and len(table.vectors) == table.buckets  # as in a fastText model
    if table and has_every_bucket and table.vectors.nbytes > LARGE_TABLE:
        smaller = merged(table, given.words)
        given = given.with_subwords(smaller)
        notes = [
            f"The n-grams that occur in the same words, or in none, were merged: {len(table.vectors):,} "
            f"rows became {len(smaller.vectors):,}. That moves unseen words' vectors slightly."
        ]
    embedding = _checked(step, step.apply(given, context))
    if table and not embedding.subwords:
        notes = [f"{step.name} drops the character n-grams, so unseen words have no vectors."]
    if given.tokenizer and not embedding.tokenizer:
        notes.append(f"{step.name} drops the model's tokenizer, so texts are encoded from whole words alone.")
    context.notes += notes
    return embedding


def _checked(step: Method, result: object) -> Embedding:
    if not isinstance(result, Embedding):
        raise own_methods.wrong_result(step, result)
    return result


def unmade_record(job: Job, tasks: Sequence[ReadyTask], seconds: float) -> Record:
    """Of a job that failed after so many seconds."""
    record = _blank_record(job, Provenance(digest="", seconds=seconds))
    return record.with_results([ready.blank_result() for ready in tasks])


def _blank_record(job: Job, provenance: Provenance) -> Record:
    source = job.source
    return Record(
        method=job.method,
        label=job.label,
        params=job.params,
        seed=job.seed,
        threads=job.threads,
        tuned=job.tuned,
        arguments=job.arguments,
        suite=job.suite,
        row_key=job.row_key,
        embedding_key=job.key(),
        code=identity.chain_code(job.trained, job.steps),
        method_files={str(code.file): code.checksum for code in job.own_code if code.file},
        source=source.name,
        source_checksum=source.checksum,
        trained=job.trained,
        vectors_file=source.origin if isinstance(source, VectorFile) and not job.steps else "",
        tokens=int(source.counts().sum()) if isinstance(source, Corpus) and provenance.digest else None,
        lexicons=job.data.checksums,
        embedding=provenance,
    )


def cut(embedding: Embedding, vocabulary: Sequence[str] | None) -> Embedding:
    """The n-grams go too, or they would bring back the words that are cut."""
    if vocabulary is None:
        return embedding
    embedding = embedding.restrict(vocabulary).with_subwords(None)
    if not embedding.words:
        raise InputError("--vocabulary leaves none of its words")
    return embedding


def evaluate(record: Record, path: Path, scoring: Scoring) -> Outcome:
    """The record of the embedding in this file, with its size and scores filled in."""
    embedding = cut(native.read(path), scoring.vocabulary)
    record = record.with_results([])
    record.restriction = identity.vocabulary_key(scoring.vocabulary)
    record.vocabulary = identity.vocabulary_key(embedding.live_words())
    record.words = len(embedding.words)
    record.zero_words = int(np.count_nonzero(embedding.norms == 0))
    record.dim = embedding.dim
    record.bytes_per_word = native.bytes_per_word(path, with_subwords=embedding.subwords is not None)
    outcome = Outcome(record, files={} if record.vectors_file else {EMBEDDING: path})

    def cached(key: str, fill: Callable[[Path], None]) -> Path:
        name = identity.result_key(record.embedding.digest, record.restriction, key)
        return cache.entry(cache.root() / "scores" / name, fill)

    with metered(record.threads) as usage, progress(f"Scoring {record.label}", len(scoring.tasks)) as advance:
        for ready in scoring.tasks:
            try:
                folder = cached(ready.key, partial(_write_result, embedding, ready))
                record.results.append(ready.adopt(Result.model_validate_json((folder / RESULT).read_bytes())))
            except Exception as error:
                outcome.errors.append(f"{ready.task.name}: {ready.data.unpin(describe(error))}")
            advance(1)
        if lexicon := scoring.lexicon:
            key = f"poles {poles.FORMAT} {lexicon}"
            whole = embedding if scoring.vocabulary is None else native.read(path)  # as `inspect` reads it
            folder = cached(key, lambda draft: poles.write_summary(whole, lexicon, draft / POLES))
            outcome.files[POLES] = folder / POLES
    record.has_poles = POLES in outcome.files
    record.evaluation_peak_mb = usage.peak_mb
    outcome.seconds["evaluate"] = usage.seconds
    return outcome


def lexicon_for(checksums: Sequence[dict[str, str]]) -> str:
    """To infer poles' labels from. They alone are not worth the seconds that reading WordNet takes."""
    return "wordnet" if any(wordnet.FILE in each for each in checksums) else "starter"


def _write_result(embedding: Embedding, ready: ReadyTask, folder: Path) -> None:
    (folder / RESULT).write_text(score(embedding, ready).model_dump_json(), encoding="utf-8")


def score(embedding: Embedding, ready: ReadyTask) -> Result:
    start = time.perf_counter()
    task = ready.data.pin(ready.task)
    result = ready.blank_result()
    if embedding.rule.is_given and ":" not in task.name:  # public sets have their own case and punctuation
        embedding = embedding.with_rule(TokenRule(language=embedding.rule.language))
    for finding in task.score(embedding, task.load_part(ready.paths)):
        match finding.estimated(result.resampled_as) if isinstance(finding, Score) else finding:
            case Score() as found:
                result.scores.append(found)
            case Absent() as absent:
                result.absent.append(absent)
            case Picture() as picture:
                result.pictures.append(picture)
            case str(note):
                result.notes.append(ready.data.unpin(note))
    result.seconds = time.perf_counter() - start
    return result
