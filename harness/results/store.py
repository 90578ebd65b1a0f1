"""MLflow, the one record of results: in SQLite under --out, or wherever MLFLOW_TRACKING_URI points."""

import logging
import os
import platform
import re
import sqlite3
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import urlparse
from urllib.request import url2pathname

from filelock import FileLock

from ..errors import HarnessError, InputError, unknown
from ..io import cache
from .records import FORMAT, Record

EXPERIMENT = "harness"
RECORD, OUTCOMES, EMBEDDING = "record.json", "outcomes.json", "embedding.emb"
NO_RUNS = "There are no scored runs yet. Make one with: harness run --method biimp --task all"
KIND = "mlflow.experimentKind", "custom_model_development"  # the UI then opens on runs, not on traces
PAGE = 1000
LIBRARIES = ("embedding-harness", "numpy", "numba", "scipy", "scikit-learn", "gensim", "nltk", "mlflow")


class Store:
    """A run counts once it is FINISHED, which is the last thing written, so a kill leaves no half result."""

    def __init__(self, out: str | Path | None = None, create: bool = True) -> None:
        self.folder = Path(out or "harness-out").expanduser().absolute()
        self.database = self.folder / "mlflow.db"
        self.remote = os.environ.get("MLFLOW_TRACKING_URI")
        self.uri = self.remote or f"sqlite:///{self.database}"
        if not (create or self.remote or self.database.exists()):
            raise InputError(f"{self.folder}: {NO_RUNS}")
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"{self.folder}: cannot hold the results ({error.strerror})") from None
        self.lock = FileLock(self.folder / ".lock")
        self._artifact_uris: dict[str, str] = {}

    @cached_property
    def client(self) -> Any:
        from mlflow import MlflowClient

        logging.getLogger("mlflow").setLevel(logging.WARNING)
        os.environ.setdefault("MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR", "false")
        os.environ.setdefault("MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT", "true")
        with self.lock:
            if not self.remote:
                self._follow_move() if self.database.exists() else self._create_database()
            return MlflowClient(self.uri)

    def _create_database(self) -> None:
        """MLflow makes its tables in many steps, so a kill midway must not leave them under the real name."""
        from mlflow.entities import ExperimentTag
        from mlflow.store.tracking.sqlalchemy_store import SqlAlchemyStore

        with cache.atomic(self.database) as draft:
            store = SqlAlchemyStore(f"sqlite:///{draft}", (self.folder / "artifacts").as_uri())
            store.create_experiment(EXPERIMENT, (self.folder / "artifacts").as_uri(), [ExperimentTag(*KIND)])
            store.engine.dispose()

    def _follow_move(self) -> None:
        """MLflow keeps absolute addresses of artifacts, which go wrong when the folder is moved."""
        here = (self.folder / "artifacts").as_uri()
        with closing(sqlite3.connect(self.database, timeout=60)) as database, database:
            query = "SELECT artifact_location FROM experiments WHERE name = ? AND artifact_location != ?"
            for (old,) in database.execute(query, (EXPERIMENT, here)).fetchall():
                for table, column in ("experiments", "artifact_location"), ("runs", "artifact_uri"):
                    database.execute(f"UPDATE {table} SET {column} = replace({column}, ?, ?)", (old, here))

    @cached_property
    def experiment(self) -> str:
        from mlflow.exceptions import MlflowException

        try:
            if self.client.get_experiment_by_name(EXPERIMENT) is None:
                with suppress(MlflowException):  # another process may get there first
                    self.client.create_experiment(EXPERIMENT, tags=dict([KIND]))
            return self.client.get_experiment_by_name(EXPERIMENT).experiment_id
        except MlflowException as error:
            raise HarnessError(f"MLflow cannot be used: {error.message}") from None

    def search(self, status: str = "FINISHED", **tags: str) -> Iterator[Any]:
        """The runs with these `harness.` tags, newest first, through every page."""
        terms = [f"tags.`harness.{name}` = '{value}'" for name, value in tags.items()]
        query, token = " and ".join([f"attributes.status = '{status}'", *terms]), None
        while True:
            page = self.client.search_runs([self.experiment], query, max_results=PAGE, page_token=token)
            for run in page:
                self._artifact_uris[run.info.run_id] = run.info.artifact_uri
                yield run
            if not (token := page.token):
                return

    @contextmanager
    def artifact(self, run_id: str, name: str) -> Iterator[Path]:
        """An artifact as a local file: in place where it can be, else downloaded for the while."""
        address = urlparse(self._artifact_uris.get(run_id) or self.client.get_run(run_id).info.artifact_uri)
        if address.scheme in ("", "file"):
            yield Path(url2pathname(address.path)) / name
        else:
            with tempfile.TemporaryDirectory() as folder:
                yield Path(self.client.download_artifacts(run_id, name, folder))

    @contextmanager
    def embedding_file(self, run_id: str) -> Iterator[Path]:
        holder = self.client.get_run(run_id).data.tags.get("harness.embedding_run")
        if not holder:
            raise InputError(f"run {run_id} stores no embedding, as it is a trial or scored outside vectors")
        with self.artifact(holder, EMBEDDING) as path:
            yield path

    def record(self, run_id: str, outcomes: bool = False) -> Record:
        with self.artifact(run_id, OUTCOMES if outcomes else RECORD) as path:
            record = Record.model_validate_json(path.read_bytes())
        if record.format > FORMAT:
            raise InputError(
                f"run {run_id} has format {record.format}, from a later release: upgrade harness"
            )
        return record

    def records(self, **tags: str) -> list[Record]:
        return [self.record(run.info.run_id) for run in self.search(kind="result", **tags)]

    def records_of(self, cell: str) -> list[Record]:
        return self.records(cell=cell)

    @staticmethod
    def covering(records: Sequence[Record], restriction: str, task_keys: set[str]) -> Record | None:
        """The first record that holds all these tasks, scored on the same words."""
        fitting = (record for record in records if record.restriction == restriction)
        return next((each for each in fitting if task_keys <= {result.key for result in each.results}), None)

    def find(self, name: str) -> Record:
        """By run id, the start of one, or the label of a row, which means its newest run."""
        records = self.records()
        by_label = [record for record in records if record.label == name]
        by_label += [record for record in records if record.method == name]
        by_id = [record for record in records if len(name) >= 4 and record.run_id.startswith(name)]
        if len(by_id) > 1 and not by_label:
            raise InputError(f"{len(by_id)} runs start with {name}: give more of the id")
        if not (by_label or by_id):
            raise unknown("run", name, [record.label for record in records])
        return (by_label or by_id)[0]

    def start(self, name: str, kind: str, params: Mapping[str, Any], tags: Mapping[str, str]) -> str:
        from mlflow.entities import Param

        tags = {"harness.format": str(FORMAT), "harness.kind": kind, **tags}
        run = self.client.create_run(self.experiment, run_name=name[:250], tags=tags)
        self.client.log_batch(
            run.info.run_id, params=[Param(_name(k), str(v)[:6000]) for k, v in params.items()]
        )
        return run.info.run_id

    def log(self, record: Record, embedding: Path | None, reading: Path | None) -> Record:
        """Log a result, unless another process has logged the same one meanwhile."""
        with self.lock:
            keys = {result.key for result in record.results}
            if twin := self.covering(self.records_of(record.cell), record.restriction, keys):
                return twin
            if not self.remote:  # under the lock, an unfinished result can only be that of a dead process
                for run in list(self.search("RUNNING", kind="result")):
                    self.client.set_terminated(run.info.run_id, "KILLED")
            tags = {"harness.cell": record.cell, "harness.digest": record.build.digest}
            run_id = self.write(record, "result", tags)
            if embedding:
                holders = (
                    run.data.tags.get("harness.embedding_run")
                    for run in self.search(digest=record.build.digest)
                )
                if not (holder := next(filter(None, holders), None)):
                    self.client.log_artifact(holder := run_id, str(embedding))
                self.client.set_tag(run_id, "harness.embedding_run", holder)
            if reading:
                self.client.log_artifact(run_id, str(reading))
            self.client.set_terminated(run_id)
        return record

    def write(self, record: Record, kind: str, tags: Mapping[str, str]) -> str:
        """Start a run that holds the record. The caller finishes it."""
        from mlflow.entities import Metric

        tags = {**tags, "harness.command": record.command[:5000], "version.python": platform.python_version()}
        tags |= {f"version.{name}": version(name) for name in LIBRARIES}
        record.run_id = self.start(record.label, kind, _params(record), tags)
        now = int(time.time() * 1000)
        metrics = [Metric(_name(name), value, now, step) for name, value, step in _metrics(record)]
        self.client.log_batch(record.run_id, metrics=metrics)
        without_items = {"results": {"__all__": {"scores": {"__all__": {"items"}}}}}
        self.client.log_text(record.run_id, record.model_dump_json(exclude=without_items), RECORD)
        self.client.log_text(record.run_id, record.model_dump_json(), OUTCOMES)
        return record.run_id

    def log_failure(self, name: str, params: Mapping[str, Any], reason: str, **tags: str) -> None:
        with self.lock:
            run_id = self.start(name, "failure", params, {"harness.error": reason[-5000:], **tags})
            self.client.set_terminated(run_id, "FAILED")


def _name(text: str) -> str:
    """MLflow allows few characters in a name, and nothing that reads as a path out of a folder."""
    parts = (re.sub(r"[^\w.\- ]|^\.", "_", part) for part in text.replace(":", "/").split("/") if part)
    return "/".join(parts)[-250:].lstrip("/")


def _params(record: Record) -> dict[str, Any]:
    source = "corpus" if record.trained else "vectors"
    params = record.params | {"method": record.method, "seed": record.seed, "threads": record.threads}
    params |= {source: record.source, f"checksum/{source}": record.source_checksum}
    params |= {f"checksum/{name}": checksum for name, checksum in record.lexicons.items()}
    return params | {f"checksum/{result.task}": result.checksum for result in record.results}


def _metrics(record: Record) -> Iterator[tuple[str, float, int]]:
    yield "seconds/train", record.build.seconds, 0
    yield "seconds/evaluate", sum(result.seconds for result in record.results), 0
    yield "peak_memory_mb/train", record.build.peak_mb, 0
    yield "peak_memory_mb/evaluate", record.evaluation_peak_mb, 0
    for name in "words", "dim", "bytes_per_word":
        yield f"size/{name}", getattr(record, name), 0
    for step, curve in record.build.curves.items():
        yield from ((f"loss/{step}", loss, index) for index, loss in enumerate(curve))
    for result in record.results:
        yield from ((f"{result.task}/{score.metric}", score.value, 0) for score in result.scores)
