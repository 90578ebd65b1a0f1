"""Logging runs, and keeping them as MLflow's UI should show them."""

import os
import shutil
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from ...errors import HarnessError
from ...io import cache
from ...runtime.terminal import rounds
from .. import superseding
from ..commands import stands_for
from ..records import Record
from . import database, description, fields, pictures, view
from .reader import EMBEDDING, OUTCOMES, RECORD, Reader, link_or_copy
from .writer import LAYOUT, SUPERSEDED, Writer, now


class Store(Reader):
    """A run counts once it is FINISHED, which is the last thing written, so a kill leaves no half result."""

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
                link_or_copy(held, self._local_folder(run_id) / EMBEDDING)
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

    @property
    def _writer(self) -> Writer:
        return Writer(self._client, self.experiment)

    @property
    def experiment(self) -> str:
        """The one that new runs go to."""
        return self._experiments[0]
