"""The local store's SQLite file, where going through MLflow would be slow or cannot be done."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from ...errors import InputError

LIVE_RESULTS = """
    SELECT runs.run_uuid, runs.artifact_uri, json_group_object(tags.key, tags.value) FROM runs
    JOIN experiments ON experiments.experiment_id = runs.experiment_id
    JOIN tags AS kind ON kind.run_uuid = runs.run_uuid AND kind.key = 'harness.kind'
    JOIN tags ON tags.run_uuid = runs.run_uuid AND tags.key LIKE 'harness.%'
    WHERE kind.value = 'result' AND runs.status = 'FINISHED'
        AND runs.lifecycle_stage = 'active' AND experiments.lifecycle_stage = 'active'
    GROUP BY runs.run_uuid ORDER BY runs.end_time, runs.run_uuid
"""
UNFINISHED_RESULTS = """
    SELECT runs.run_uuid FROM runs
    JOIN tags ON tags.run_uuid = runs.run_uuid AND tags.key = 'harness.kind' AND tags.value = 'result'
    WHERE runs.status = 'RUNNING' AND runs.lifecycle_stage = 'active'
"""


def address(path: Path) -> str:
    from sqlalchemy import URL

    return URL.create("sqlite", database=str(path)).render_as_string()


@contextmanager
def _opened(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(path, timeout=60)) as database, database:
            yield database
    except sqlite3.DatabaseError as error:
        raise InputError(f"{path}: not a usable MLflow database ({error})") from None


def live_results(path: Path) -> list[tuple[str, str, dict[str, str]]]:
    """Each finished result, oldest first: its id, its artifacts' address, and our tags."""
    with _opened(path) as database:
        return [(run_id, uri, json.loads(tags)) for run_id, uri, tags in database.execute(LIVE_RESULTS)]


def unfinished_results(path: Path) -> list[str]:
    if not path.exists():
        return []
    with _opened(path) as database:
        return [run_id for (run_id,) in database.execute(UNFINISHED_RESULTS)]


def follow_move(path: Path, artifacts: Path) -> None:
    """MLflow keeps absolute addresses of artifacts, which go wrong when the folder is moved."""
    here = artifacts.as_uri()
    query = """
        SELECT DISTINCT artifact_location FROM experiments
        WHERE artifact_location LIKE 'file:%/artifacts' AND artifact_location != ?
    """
    with _opened(path) as database:
        for (old,) in database.execute(query, (here,)).fetchall():
            for table, column in ("experiments", "artifact_location"), ("runs", "artifact_uri"):
                database.execute(f"UPDATE {table} SET {column} = replace({column}, ?, ?)", (old, here))
