"""The work of one cell, as a worker does it: build the embedding, then score it. Both are cached."""

import threading
import time
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import psutil
from threadpoolctl import threadpool_limits

from ..corpus import Corpus
from ..embedding import Embedding
from ..errors import HarnessError, InputError
from ..io import cache
from ..method import Context, Trainer, Transform
from ..results.records import Build, Record, Result
from ..runtime.terminal import progress
from ..runtime.threads import usable_cores
from ..scores import Absent, Picture, Score
from ..vectors import VectorFile, native
from ..vectors import poles as reading
from .plan import Cell
from .selection import ReadyTask

EMBEDDING, BUILD, RESULT, READING = "embedding.emb", "build.json", "result.json", "reading.json.gz"


@dataclass
class Usage:
    seconds: float = 0
    peak_mb: float = 0


@contextmanager
def metered(threads: int) -> Iterator[Usage]:
    """Hold BLAS to `threads`, and measure the time and the process's peak resident memory."""
    usage, process, done = Usage(), psutil.Process(), threading.Event()

    def watch() -> None:
        while True:
            usage.peak_mb = max(usage.peak_mb, process.memory_info().rss / 1e6)
            if done.wait(0.05):
                break

    import scipy.linalg  # noqa: F401  (the limit reaches only libraries that are loaded, and scipy has its own)

    (watcher := threading.Thread(target=watch, daemon=True)).start()
    start = time.perf_counter()
    try:
        with threadpool_limits(min(threads, usable_cores())):  # BLAS crawls on more threads than cores
            yield usage
    finally:
        usage.seconds = time.perf_counter() - start
        done.set()
        watcher.join()


@dataclass
class Outcome:
    record: Record
    embedding: Path
    reading: Path | None = None
    seconds: dict[str, float] = field(default_factory=dict)  # spent now, not taken from the cache
    errors: list[str] = field(default_factory=list)  # of tasks that broke


def embedding_folder(cell: Cell, depth: int | None = None) -> Path:
    return cell.workspace / "embeddings" / cell.key(depth)


def score_folder(cell: Cell, digest: str, restriction: str, task_key: str) -> Path:
    return cell.workspace / "scores" / cache.key(digest, restriction, task_key)


def build(cell: Cell, depth: int | None = None) -> tuple[Path, Build]:
    """The file of the embedding after `depth` steps. A prefix that is cached is not computed again."""
    depth = len(cell.steps) if depth is None else depth
    if depth == 0:
        assert isinstance(cell.source, VectorFile)
        return cell.source.path, Build(digest=cell.source.checksum, notes=cell.source.notes)
    folder = embedding_folder(cell, depth)
    checkpoint = folder.with_suffix(".checkpoint")
    cache.entry(folder, lambda draft: _take_step(cell, depth, draft, checkpoint))
    checkpoint.unlink(missing_ok=True)
    return folder / EMBEDDING, Build.model_validate_json((folder / BUILD).read_bytes())


def _take_step(cell: Cell, depth: int, draft: Path, checkpoint: Path) -> None:
    step = cell.steps[depth - 1]
    for unfinished in checkpoint.parent.glob(f".*.{checkpoint.name}"):  # left by a kill while saving
        unfinished.unlink()
    context = Context(cell.seed, cell.threads, checkpoint, cell.checkpoint_seconds)
    path, before = (draft, Build(digest="")) if isinstance(step, Trainer) else build(cell, depth - 1)
    with metered(cell.threads) as usage:
        if isinstance(step, Transform):
            embedding = step.apply(native.read(path), context)
        else:
            assert isinstance(step, Trainer) and isinstance(cell.source, Corpus)
            embedding = step.train(cell.source, context)
    if not (np.isfinite(embedding.norms).all() and np.isfinite(context.curve).all()):
        raise HarnessError(f"{step.name} diverged: its vectors are not finite")
    if not embedding.norms.any():
        raise HarnessError(f"{step.name} collapsed: every vector is zero")
    native.write(embedding, draft / EMBEDDING)
    after = Build(
        digest=cache.checksum(draft / EMBEDDING),
        seconds=before.seconds + context.resumed_seconds + usage.seconds,
        peak_mb=max(before.peak_mb, usage.peak_mb),
        curves=before.curves | ({step.name: context.curve} if context.curve else {}),
        notes=before.notes + context.notes,
    )
    (draft / BUILD).write_text(after.model_dump_json(), encoding="utf-8")


def score(embedding: Embedding, ready: ReadyTask) -> Result:
    task, start = ready.task, time.perf_counter()
    declared = {name: getattr(task, name) for name in ("version", "ranked", "headline", "secondary")}
    result = Result(task=task.name, key=ready.key, checksum=ready.checksum, **declared)
    for finding in task.score(embedding, task.load(ready.paths)):
        match finding.estimated(task.name) if isinstance(finding, Score) else finding:
            case Score() as found:
                found.deviations = found.deviations if found.metric in task.headline else None
                result.scores.append(found)
            case Absent() as absent:
                result.absent.append(absent)
            case Picture() as picture:
                result.pictures.append(picture)
            case str(note):
                result.notes.append(note)
    result.seconds = time.perf_counter() - start
    return result


def store_result(folder: Path, result: Result) -> None:
    (folder / RESULT).write_text(result.model_dump_json(), encoding="utf-8")


def restriction_key(vocabulary: Sequence[str] | None) -> str:
    return "" if vocabulary is None else cache.key(sorted(vocabulary))


def perform(
    cell: Cell, tasks: Sequence[ReadyTask], vocabulary: Sequence[str] | None, concepts: str | None
) -> Outcome:
    """Build and score a cell. With `concepts` to infer labels from, also describe its dimensions."""
    start = time.perf_counter()
    path, built = build(cell)
    train_seconds = time.perf_counter() - start
    embedding = native.read(path)
    size, restriction = native.bytes_per_word(path), restriction_key(vocabulary)
    if vocabulary is not None:
        embedding = embedding.restrict(vocabulary)
        if not embedding.words:
            raise InputError("--vocabulary leaves none of its words")
    corpus = cell.source if isinstance(cell.source, Corpus) else None
    record = Record(
        **{name: getattr(cell, name) for name in ("method", "label", "params", "seed", "threads", "command")},
        cell=cell.key(),
        row=cell.key(seeded=False),
        source=cell.source.name,
        source_checksum=cell.source.checksum,
        trained=corpus is not None,
        vectors_file=cell.source.origin if isinstance(cell.source, VectorFile) and not cell.steps else "",
        tokens=None if corpus is None else int(corpus.counts().sum()),
        lexicons=dict(cell.data_checksums),
        vocabulary=cache.key(sorted(embedding.words)),
        restriction=restriction,
        words=len(embedding.words),
        dim=embedding.dim,
        bytes_per_word=size,
        build=built,
    )
    outcome = Outcome(record, path)
    with metered(cell.threads) as usage, progress(f"Scoring {cell.label}", len(tasks)) as advance:
        for ready in tasks:
            folder = score_folder(cell, built.digest, restriction, ready.key)
            try:
                cache.entry(folder, lambda draft, ready=ready: store_result(draft, score(embedding, ready)))  # type: ignore[misc]
                record.results.append(Result.model_validate_json((folder / RESULT).read_bytes()))
            except Exception as error:
                outcome.errors.append(f"{ready.task.name}: {describe(error)}")
            advance(1)
        if concepts:
            folder = score_folder(cell, built.digest, restriction, f"reading {reading.FORMAT} {concepts}")
            cache.entry(folder, lambda draft: reading.write_summary(embedding, concepts, draft / READING))
            outcome.reading, record.has_reading = folder / READING, True
    record.evaluation_peak_mb = usage.peak_mb
    outcome.seconds = {"train": train_seconds, "evaluate": usage.seconds}
    return outcome


def describe(error: Exception) -> str:
    """A foreseen failure's message. Anything else is a bug, so it comes with its traceback."""
    if isinstance(error, HarnessError | OSError):
        return str(error)
    if isinstance(error, MemoryError):
        return f"out of memory. {error}"
    return "".join(traceback.format_exception(error))
