"""What the store already holds of a plan. It, and not the cache, says which bytes an embedding has."""

import shutil
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ..errors import HarnessError
from ..io import cache
from ..results.commands import stands_for
from ..results.records import Record, Result
from ..results.store import EMBEDDING, DamagedRun, Store
from .job import Built, Job
from .steps import PROVENANCE, cached_embedding


class EarlierRuns:
    def __init__(self, store: Store | None) -> None:
        self._store = store
        self._by_embedding: dict[str, list[Record]] = defaultdict(list)
        for record in store.summaries() if store else []:
            self._by_embedding[record.embedding_key].append(record)

    def finished(self, job: Job, restriction: str, task_keys: set[str], to_save: bool) -> Record | None:
        """A run that has done all that is asked of this job."""
        for record in self._by_embedding[job.key()]:
            assert self._store
            if not (record.holds(restriction, task_keys) and stands_for(record, job.tuned)):
                continue
            if to_save and job.steps and not self._store.holds_embedding(record):
                continue
            return self._store.record(record.run_id)
        return None

    def resumed(self, job: Job) -> Job:
        """The job, starting from the longest beginning of its chain that is stored."""
        for depth in range(len(job.steps), 0, -1):
            for record in self._by_embedding[job.key(depth)]:
                assert self._store
                try:
                    built = restore(record, self._store, job.folder(depth, record.embedding.input_digest))
                except HarnessError:  # lost from the store, so it has to be made again
                    continue
                return replace(job, stored=(depth, built))
        return job

    def results(self, job: Job, restriction: str, task_keys: set[str]) -> dict[str, Result]:
        """Those of these tasks, by key, that the embedding of a resumed job has been scored on."""
        if job.steps and not (job.stored and job.stored[0] == len(job.steps)):
            return {}
        records = self._by_embedding[job.key()]
        if job.stored:
            records = [each for each in records if each.embedding.digest == job.stored[1].provenance.digest]
        return self._results_of([each for each in records if each.restriction == restriction], task_keys)

    def _results_of(self, records: Sequence[Record], task_keys: set[str]) -> dict[str, Result]:
        found: dict[str, Result] = {}
        for record in records:
            assert self._store
            wanted = task_keys - found.keys()
            if any(result.key in wanted for result in record.results):
                with suppress(DamagedRun):  # then they are scored again
                    whole = self._store.record(record.run_id, outcomes=True)
                    found |= {result.key: result for result in whole.results if result.key in wanted}
        return found


def restore(record: Record, store: Store, usual: Path | None = None) -> Built:
    """The record's embedding in the cache: in its `usual` place, unless other bytes have that."""

    def copy(draft: Path) -> None:
        with store.embedding_file(record) as path:
            shutil.copyfile(path, draft / EMBEDDING)
        (draft / PROVENANCE).write_text(record.embedding.model_dump_json(), encoding="utf-8")

    if usual and (built := cached_embedding(usual, copy)).provenance.digest == record.embedding.digest:
        return built
    return cached_embedding(cache.root() / "embeddings" / cache.key(record.embedding.digest), copy)
