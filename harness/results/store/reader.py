"""Reading runs: from SQLite under --out, or from wherever MLFLOW_TRACKING_URI points."""

import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlparse

from filelock import FileLock

from ...errors import HarnessError, InputError
from ...io import cache, outputs
from ...runtime.terminal import say
from ..records import Record
from . import connection, database, index
from .migrations import read_record

RECORD, OUTCOMES = "record.json", "outcomes.json"
EMBEDDING, POLES, VOCABULARY = "embedding.emb", "reading.json.gz", "vocabulary.json"
NO_RUNS = "There are no scored runs yet. Make one with: harness run --method biimp --task all"
PAGE = 1000


class DamagedRun(HarnessError):
    """A finished run's files cannot be read."""


class Location(NamedTuple):
    artifacts: str
    tags: Mapping[str, str]

    @property
    def embedding_run(self) -> str | None:
        """In format 1, runs with the same embedding shared the first one's copy."""
        return self.tags.get("harness.embedding_run")


class Reader:
    """Reading a local store does not import MLflow, which takes seconds."""

    def __init__(self, out: str | Path | None = None, create: bool = True) -> None:
        self.folder = outputs.out_folder(out)
        self.database = self.folder / outputs.DATABASE
        self.artifacts = self.folder / "artifacts"
        self.state = self.folder / outputs.STATE
        self.remote = os.environ.get("MLFLOW_TRACKING_URI")
        if not (create or self.remote or self.database.exists()):
            raise InputError(f"{self.folder}: {NO_RUNS}")
        try:
            self.state.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            if create:
                raise InputError(f"{self.folder}: cannot hold the results ({error.strerror})") from None
        self.lock = FileLock(self.folder / ".lock")
        self._locations: dict[str, Location] = {}

    @property
    def uri(self) -> str:
        return self.remote or database.address(self.database)

    def summaries(self) -> list[Record]:
        """The finished results, oldest first, without their scores."""
        if self.remote:
            runs = sorted(self.search(kind="result"), key=lambda run: run.info.end_time or 0)
            found = [(run.info.run_id, run.info.artifact_uri, run.data.tags) for run in runs]
        else:
            found = database.live_results(self.database) if self.database.exists() else []
        self._locations |= {run_id: Location(artifacts, tags) for run_id, artifacts, tags in found}
        return index.summaries(self.state, [run_id for run_id, *_ in found], self._first_read)

    def records(self, run_ids: Sequence[str]) -> list[Record]:
        """With their scores. One that is damaged is left out, with a message."""
        found = []
        for run_id in run_ids:
            try:
                found.append(self.record(run_id))
            except DamagedRun as error:
                say(f"Skipping {error}", "yellow")
        return found

    def _first_read(self, run_id: str) -> Record | None:
        holder = self._locations[run_id].embedding_run
        if not self.remote and holder not in (None, run_id):
            with suppress(OSError):  # so that it outlives the run that it shared with
                link_or_copy(
                    self._local_folder(str(holder)) / EMBEDDING, self._local_folder(run_id) / EMBEDDING
                )
        return next(iter(self.records([run_id])), None)

    def record(self, run_id: str, outcomes: bool = False) -> Record:
        """With its scores, and with each item's outcome if asked."""
        name = OUTCOMES if outcomes else RECORD
        try:
            with self.artifact(run_id, name) as path:
                return self._followed(read_record(path.read_bytes()))
        except InputError:
            raise
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise DamagedRun(
                f"run {run_id}: its {name} is missing or damaged ({type(error).__name__}). "
                f"Remove it with: harness delete {run_id}"
            ) from None

    def _followed(self, record: Record) -> Record:
        """Its command names a file of words within the store, which may have been moved."""
        name = f"{record.restriction}.json"
        if record.restriction and record.arguments[-1].endswith(name):
            record.arguments[-1] = str(self.folder / "vocabularies" / name)
        return record

    def run_ids(self) -> list[str]:
        """Of all finished results, damaged ones too."""
        self.summaries()
        return list(self._locations)

    @contextmanager
    def artifact(self, run_id: str, name: str) -> Iterator[Path]:
        """An artifact as a local file: in place where it can be, else downloaded for the while."""
        if not self.remote:
            yield self._local_folder(run_id) / name
            return
        from mlflow.exceptions import MlflowException

        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            try:
                path = Path(self._client.download_artifacts(run_id, name, folder))
            except MlflowException as error:
                raise OSError(error.message) from None
            yield path

    def _local_folder(self, run_id: str) -> Path:
        usual = self.artifacts / run_id / "artifacts"
        if usual.exists() or run_id not in self._locations:
            return usual
        from urllib.request import url2pathname

        return Path(url2pathname(urlparse(self._locations[run_id].artifacts).path))

    @contextmanager
    def embedding_file(self, record: Record) -> Iterator[Path]:
        """The very file that was scored, checked by its digest."""
        location = self._locations.get(record.run_id)
        for holder in filter(None, dict.fromkeys([record.run_id, location and location.embedding_run])):
            with self._verified(holder, record.embedding.digest) as path:
                if path:
                    yield path
                    return
        raise HarnessError(f"run {record.run_id}: its embedding is missing or damaged. Repeat its command")

    def holds_embedding(self, record: Record) -> bool:
        try:
            with self.embedding_file(record):
                return True
        except HarnessError:
            return False

    @contextmanager
    def _verified(self, run_id: str, digest: str) -> Iterator[Path | None]:
        if self.remote and EMBEDDING not in [each.path for each in self._client.list_artifacts(run_id)]:
            yield None
            return
        with self.artifact(run_id, EMBEDDING) as path:
            yield path if path.exists() and cache.checksum(path) == digest else None

    def search(self, status: str = "FINISHED", **tags: str) -> Iterator[Any]:
        """MLflow's runs with these `harness.` tags, newest first, through every page."""
        terms = [f"tags.`harness.{name}` = '{value}'" for name, value in tags.items()]
        query, token = " and ".join([f"attributes.status = '{status}'", *terms]), None
        while True:
            page = self._client.search_runs(self._experiments, query, max_results=PAGE, page_token=token)
            yield from page
            if not (token := page.token):
                return

    def find_run(self, statuses: Sequence[str] = ("FINISHED",), **tags: str) -> str | None:
        return next((run.info.run_id for status in statuses for run in self.search(status, **tags)), None)

    @cached_property
    def _client(self) -> Any:
        with self.lock:
            if not self.remote:
                if not self.database.exists():
                    connection.create_database(self.database, self.artifacts)
                database.follow_move(self.database, self.artifacts)
            return connection.client_for(self.uri)

    @cached_property
    def _experiments(self) -> list[str]:
        with self.lock:
            return connection.experiments(self._client, None if self.remote else self.artifacts.as_uri())


def link_or_copy(source: Path, target: Path) -> None:
    if not target.exists():
        try:
            target.hardlink_to(source)
        except OSError:
            with cache.atomic(target) as draft:
                shutil.copyfile(source, draft)
