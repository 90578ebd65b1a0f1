"""Putting what MLflow's UI shows into a run. Each call to MLflow is slow, so they are few."""

import itertools
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from ..records import FORMAT, Record
from . import description, fields

SUPERSEDED = "harness.superseded"  # the reason
LAYOUT = "harness.layout"  # runs without it were logged before they had points, a description and a dataset
MARK = "[superseded] "
NAME = "mlflow.runName"


def now() -> int:
    return int(time.time() * 1000)


@dataclass(frozen=True)
class Writer:
    client: Any
    experiment: str

    def create(self, name: str, kind: str, tags: Mapping[str, str], start: int | None = None) -> str:
        tags = {"harness.format": str(FORMAT), "harness.kind": kind, LAYOUT: "1", **tags}
        return self.client.create_run(self.experiment, start, tags, name[:230]).info.run_id

    def add(
        self,
        run_id: str,
        params: Mapping[str, Any] | None = None,
        metrics: Iterable[fields.Metric] = (),
        tags: Mapping[str, str] | None = None,
        seconds: float = 0,
    ) -> None:
        """A curve's steps, which are percentages, are spread over `seconds`: the UI plots it against time."""
        from mlflow.entities import Metric, Param, RunTag

        allowed = {fields.allowed_name(key): str(value)[:6000] for key, value in (params or {}).items()}
        start = now() - 1000 * seconds
        self.client.log_batch(
            run_id,
            metrics=[
                Metric(fields.allowed_name(name), value, round(start + 10 * seconds * step), step)
                for name, value, step in metrics
            ],
            params=[Param(key, value) for key, value in allowed.items()],
            tags=[RunTag(key, value) for key, value in (tags or {}).items()],
        )

    def add_dataset(self, run_id: str, record: Record) -> None:
        self.client.log_inputs(run_id, [fields.dataset(record)])

    def add_what_is_missing(self, record: Record, links: Mapping[str, str]) -> None:
        """To a run of an earlier release. Nothing is taken away, and a user's name or description stays."""
        logged = self.client.get_run(record.run_id).data
        tags = {LAYOUT: "1"}
        if logged.tags.get(NAME) == record.label[:250]:
            tags[NAME] = fields.name(record)[:230]
        if description.TAG not in logged.tags:
            tags[description.TAG] = description.of_result(record, links)
        metrics = itertools.chain(fields.headlines(record), fields.losses(record))
        self.add_dataset(record.run_id, record)
        self.add(
            record.run_id,
            params={
                key: value
                for key, value in fields.params(record).items()
                if fields.allowed_name(key) not in logged.params
            },
            metrics=[metric for metric in metrics if metric[0] not in logged.metrics],
            tags=tags,
            seconds=record.embedding.seconds,
        )

    def mark(self, run_id: str, reason: str | None) -> None:
        """As superseded, or as no longer so."""
        name = self.client.get_run(run_id).info.run_name.removeprefix(MARK)
        if reason:
            self.add(run_id, tags={NAME: (MARK + name)[:250], SUPERSEDED: reason})
        else:
            self.client.update_run(run_id, name=name)
            self.client.delete_tag(run_id, SUPERSEDED)
