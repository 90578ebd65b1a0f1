"""Reading and writing runs: in SQLite under --out, or wherever MLFLOW_TRACKING_URI points."""

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlparse

from filelock import FileLock

from ...errors import HarnessError, InputError
from ...io import cache, outputs
from ...runtime.terminal import rounds, say
from .. import superseding
from ..commands import stands_for
from ..records import Record
from . import connection, database, description, fields, index, pictures, view
from .migrations import read_record
from .writer import LAYOUT, SUPERSEDED, Writer, now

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


class Store:
    """A run counts once it is FINISHED, which is the last thing written, so a kill leaves no half result.

    Reading a local store does not import MLflow, which takes seconds.
    """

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

    # Reading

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
                _link_or_copy(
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

    # Writing

    def log(self, record: Record, files: Mapping[str, Path]) -> Record:
        """Log a result with its artifacts, unless another process has logged the same one meanwhile."""
        keys = {result.key for result in record.results}
        with self.lock:
            same = [each for each in self.summaries() if each.embedding.digest == record.embedding.digest]
            for twin in same:
                is_alike = twin.embedding_key == record.embedding_key and stands_for(twin, record.tuned)
                if is_alike and twin.holds(record.restriction, keys):
                    if EMBEDDING in files and not self.holds_embedding(twin):
                        self._attach_embedding(twin.run_id, files[EMBEDDING], [])
                    return record.model_copy(update={"run_id": twin.run_id})
            if not self.remote:  # under the lock, an unfinished result can only be that of a dead process
                for run_id in database.unfinished_results(self.database):
                    self.finish(run_id, "KILLED")
            end = now()
            record = self._write(record, end)
            for name, path in files.items():
                if name == EMBEDDING:
                    self._attach_embedding(record.run_id, path, same)
                else:
                    self.attach(record.run_id, path, name)
            self.finish(record.run_id, end=end)
        return record

    def _attach_embedding(self, run_id: str, path: Path, same: Sequence[Record]) -> None:
        """Every run holds its own, so that deleting one loses no other's. Hard links save the space."""
        self._client.set_tag(run_id, "harness.embedding_run", run_id)
        for other in [] if self.remote else same[-1:]:
            with suppress(HarnessError), self.embedding_file(other) as held:
                _link_or_copy(held, self._local_folder(run_id) / EMBEDDING)
                return
        self.attach(run_id, path, EMBEDDING)

    def log_trial(self, record: Record, parent: str, scores: Mapping[str, float]) -> None:
        """Its scores are on other items than a result's, so they go by other names."""
        end = now()
        run_id = self._create(record, "trial", {"mlflow.parentRunId": parent}, end)
        metrics = [(f"tuning/{name}", value, 0) for name, value in scores.items()]
        text = description.of_result(record, {}, with_points=False)
        self._fill(record.model_copy(update={"run_id": run_id}), metrics, text)
        self.finish(run_id, end=end)

    def log_failure(self, record: Record, reason: str, parent: str | None = None) -> None:
        """`record` says what was to be made and scored."""
        tags = {"harness.error": reason[-fields.LONGEST_TAG :]}
        tags[description.TAG] = description.of_failure(record, reason)
        if parent:
            tags["mlflow.parentRunId"] = parent
        with self.lock:
            end = now()
            run_id = self._create(record, "failure", tags, end)
            self._writer.add(run_id, fields.params(record))
            self.finish(run_id, "FAILED", end)

    def _create(self, record: Record, kind: str, tags: Mapping[str, str], end: int) -> str:
        """It starts so long before `end` that its duration is the work's."""
        start = end - round(1000 * fields.seconds_of_work(record))
        run_id = self._writer.create(fields.name(record), kind, fields.tags(record) | dict(tags), start)
        self._writer.add_dataset(run_id, record)
        return run_id

    def _write(self, record: Record, end: int) -> Record:
        record = record.model_copy(update={"run_id": self._create(record, "result", {}, end)})
        self._fill(record, fields.headlines(record), description.of_result(record, self._links(record)))
        self._attach_pictures(record)
        return record

    def _fill(self, record: Record, first: Iterable[fields.Metric], text: str) -> None:
        metrics = [*first, *fields.metrics(record)]
        tags = {description.TAG: text}
        self._writer.add(record.run_id, fields.params(record), metrics, tags, record.embedding.seconds)
        without_items = {"results": {"__all__": {"scores": {"__all__": {"items"}}}}}
        self._attach_text(record.run_id, record.model_dump_json(exclude=without_items), RECORD)
        self._attach_text(record.run_id, record.model_dump_json(), OUTCOMES)

    def _links(self, record: Record) -> dict[str, str]:
        links = {"Leaderboard": description.link(self.experiment, self.leaderboard_run, "index.html")}
        if not record.vectors_file:
            links["Embedding"] = description.link(self.experiment, record.run_id, EMBEDDING)
        return links

    @cached_property
    def leaderboard_run(self) -> str:
        """The one run whose artifacts are the leaderboard's files."""
        with self.lock:
            if run_id := self.find_run(kind="leaderboard"):
                return run_id
            start = now()
            run_id = self._writer.create("leaderboard", "leaderboard", {}, start)
            self.finish(run_id, end=start)
            return run_id

    def start(self, name: str, kind: str, params: Mapping[str, Any], tags: Mapping[str, str]) -> str:
        run_id = self._writer.create(name, kind, tags)
        self._writer.add(run_id, params)
        return run_id

    def update_runs(self) -> None:
        """Mark the runs that are superseded, and give those of earlier releases what the UI now shows."""
        with self.lock:
            summaries = self.summaries()
            earlier = [each.run_id for each in summaries if LAYOUT not in self._locations[each.run_id].tags]
            for place in rounds("Updating earlier runs", len(earlier)) if earlier else []:
                for record in self.records([earlier[place]]):
                    self._attach_pictures(record)
                    self._writer.add_what_is_missing(record, self._links(record))
            reasons = superseding.reasons(summaries)
            for run_id in (each.run_id for each in summaries):
                if reasons.get(run_id) != self._locations[run_id].tags.get(SUPERSEDED):
                    self._writer.mark(run_id, reasons.get(run_id))

    def runs_page(self) -> str:
        """Make the runs ready for MLflow's UI. Returns what follows its address to open their table."""
        self.update_runs()
        if view.TAG not in self._client.get_experiment(self.experiment).tags:
            self._client.set_experiment_tag(self.experiment, view.TAG, view.VIEW)
        return view.page(self.experiment)

    def _attach_pictures(self, record: Record) -> None:
        for name, text in pictures.drawn(record):
            self._attach_text(record.run_id, text, name)

    def _attach_text(self, run_id: str, text: str, name: str) -> None:
        if self.remote:
            self._client.log_text(run_id, text, name)
        else:
            with cache.atomic(self._local_folder(run_id) / name) as draft:
                draft.write_text(text, encoding="utf-8")

    def attach(self, run_id: str, path: Path, name: str | None = None) -> None:
        name = name or path.name
        if not self.remote:  # the client would write in place, and to where the folder was before a move
            with cache.atomic(self.artifacts / run_id / "artifacts" / name) as draft:
                shutil.copyfile(path, draft)
        elif name == path.name:
            self._client.log_artifact(run_id, str(path))
        else:
            with tempfile.TemporaryDirectory() as folder:
                self._client.log_artifact(run_id, shutil.copyfile(path, os.path.join(folder, name)))

    def finish(self, run_id: str, status: str = "FINISHED", end: int | None = None) -> None:
        self._client.set_terminated(run_id, status, end)

    def delete(self, run_id: str) -> None:
        """As MLflow's UI does it: the run can be restored there until `mlflow gc` removes it."""
        self._client.delete_run(run_id)

    # Connecting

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

    @property
    def _writer(self) -> Writer:
        return Writer(self._client, self.experiment)

    @property
    def experiment(self) -> str:
        """The one that new runs go to."""
        return self._experiments[0]


def _link_or_copy(source: Path, target: Path) -> None:
    if not target.exists():
        try:
            target.hardlink_to(source)
        except OSError:
            with cache.atomic(target) as draft:
                shutil.copyfile(source, draft)
