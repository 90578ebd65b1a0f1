"""Opening the vectors that a name stands for: those of a file, or of a run in the store."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from . import vectors
from .embedding import Embedding
from .errors import InputError
from .io import outputs

if TYPE_CHECKING:
    from .results.records import Record


def load(path: str | Path, *, out: str | Path | None = None) -> Embedding:
    """Any file that --vectors reads, or a run in `out` by its id or name. A name means its newest run."""
    return open_named(path, out)[0]


def open_named(name: str | Path, out: str | Path | None) -> tuple[Embedding, "Record | None"]:
    """With the record of its run, if it is a run's. A file goes before a run of the same name."""
    if not isinstance(name, str) or name.startswith("hf:") or vectors.file_named(name):
        return vectors.load(name), None
    folder = outputs.out_folder(out)
    if not ((folder / outputs.DATABASE).exists() or os.environ.get("MLFLOW_TRACKING_URI")):
        raise InputError(f"{name}: no such file, and there are no runs in {folder}")
    from .results import lookup
    from .results.store import Store

    store = Store(out, create=False)
    records = store.summaries()
    try:
        record = lookup.runs_named(name, records)[-1]
    except InputError as error:
        raise InputError(f"{name}: no such file; {error}") from None
    if record.vectors_file:
        return vectors.load(lookup.outside_vectors(record).path), record
    with store.embedding_file(record) as file:
        return vectors.load(file), record
