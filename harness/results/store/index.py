"""The records without their scores, in one file, so that listing and finding runs reads little.

A finished run never changes, so an entry cannot go stale. MLflow says which runs are there.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from ...io import cache
from ...scores import Model
from ..records import FORMAT, Record

DETAILS = {"scores": [], "absent": [], "pictures": [], "notes": []}  # type: ignore[var-annotated]


class Index(Model):
    summaries: dict[str, Record] = {}


def summaries(folder: Path, run_ids: Sequence[str], read: Callable[[str], Record | None]) -> list[Record]:
    """Those of these runs. `read` gives the record of one that is not indexed yet."""
    path = folder / f"index-{FORMAT}.json"
    try:
        known = Index.model_validate_json(path.read_bytes()).summaries
    except (OSError, ValidationError):
        known = {}
    found = {}
    for run_id in run_ids:
        if run_id in known:
            found[run_id] = known[run_id]
        elif record := read(run_id):
            found[run_id] = record.with_results([each.model_copy(update=DETAILS) for each in record.results])
    if found.keys() != known.keys():
        with suppress(OSError), cache.atomic(path) as draft:  # a store may be read-only
            draft.write_text(Index(summaries=found).model_dump_json(), encoding="utf-8")
    return list(found.values())
