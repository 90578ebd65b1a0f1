"""Finding runs and rows by the names that users give them."""

from collections.abc import Sequence

from ..errors import InputError, unknown
from ..vectors import VectorFile
from .boards import Board, Row, boards_of
from .records import Record
from .store import Store

SHORTEST_ID = 4


def id_starting_with(name: str, run_ids: Sequence[str]) -> str | None:
    found = [each for each in run_ids if len(name) >= SHORTEST_ID and each.startswith(name)]
    if len(found) > 1:
        raise InputError(f"{len(found)} runs start with {name}: give more of the id")
    return found[0] if found else None


def run_with_id(name: str, records: Sequence[Record]) -> Record | None:
    if any(name in (record.label, record.method) for record in records):
        return None
    by_id = {record.run_id: record for record in records}
    run_id = id_starting_with(name, list(by_id))
    return by_id[run_id] if run_id else None


def rows_named(name: str, board: Board) -> list[Row]:
    """By the name on the board, else by the name of a run, else by the method."""
    for names_of in (
        lambda row: [row.label],
        lambda row: [record.label for record in row.records],
        lambda row: [record.method for record in row.records],
    ):
        if rows := [row for row in board.rows if name in names_of(row)]:
            return [row for row in rows if not row.superseded] or rows
    return []


def runs_named(name: str, records: Sequence[Record]) -> list[Record]:
    """Oldest first: the run with this id, or all that go by this name."""
    if record := run_with_id(name, records):
        return [record]
    found = [record for record in records if record.label == name]
    found = found or [record for record in records if record.method == name]
    if not found:
        rows = [row for board in boards_of(records) for row in board.rows if row.label == name]
        run_ids = {record.run_id for row in rows for record in row.records}
        found = [record for record in records if record.run_id in run_ids]
    if not found:
        raise unknown("run", name, [record.label for record in records])
    return found


def to_delete(name: str, store: Store) -> list[str]:
    """A name has to leave no doubt: one run, or one row of one input."""
    records = store.summaries()
    damaged = sorted(set(store.run_ids()) - {record.run_id for record in records})
    if run_id := id_starting_with(name, damaged):
        return [run_id]
    found = runs_named(name, records)
    rows = {record.row_key: f"{record.label} from {record.source} ({record.run_id[:8]})" for record in found}
    if len(rows) > 1:
        raise InputError(f"{name} could be any of these rows: {'; '.join(rows.values())}. Give runs' ids")
    return [record.run_id for record in found]


def outside_vectors(record: Record) -> VectorFile:
    source = VectorFile.find(record.vectors_file)
    if source.checksum != record.source_checksum:
        raise InputError(f"{record.vectors_file} has changed since run {record.run_id} scored it")
    return source
