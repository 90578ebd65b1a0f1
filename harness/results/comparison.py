"""Paired differences between two rows of one board, or two runs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..errors import InputError, unknown
from ..runtime.terminal import say
from ..scores import shared_draws
from ..stats import intervals
from ..stats.intervals import Estimate
from . import lookup
from .boards import Board, Row, boards_of
from .records import Record, Result
from .store import Store


@dataclass(frozen=True)
class Difference:
    task: str
    metric: str
    a: float  # on the items that both cover
    b: float
    difference: float  # b - a
    low: float
    high: float
    items: int
    paired: bool  # False where the items are dimensions or clustering runs, which two rows do not share


@dataclass(frozen=True)
class Pairing:
    """What two names were taken to mean, on each board of one input that has both."""

    rows: list[tuple[Row, Row]]
    board: str | None  # None for two runs, which are compared wherever they stand
    other_boards: list[str]

    def side(self, index: int) -> dict[str, object]:
        row = self.rows[0][index]
        run_ids = dict.fromkeys(record.run_id for pair in self.rows for record in pair[index].records)
        return {"label": row.label, "input": row.first.source, "seeds": row.seeds, "run_ids": list(run_ids)}

    def describe(self) -> str:
        lines = [f"On the board {self.board}:"] if self.board else []
        for letter, row in zip("AB", self.rows[0], strict=True):
            seeds = ", ".join(map(str, row.seeds))
            runs = ", ".join(record.run_id[:8] for record in row.records)
            lines.append(f"{letter} is {row.label}, from {row.first.source} (seeds: {seeds}; runs: {runs}).")
        if self.other_boards:
            lines.append(f"Both are also on: {'; '.join(self.other_boards)}. Choose with --board.")
        return "\n".join(lines)


def compare(
    a: str, b: str, out: str | Path | None = None, details: bool = False, board: str | None = None
) -> list[Difference]:
    """B's scores less A's. Each is a row's name, which pools its seeds, or a run's id or the start of one."""
    store = Store(out, create=False)
    pairing = pair_up(a, b, store.summaries(), board)
    say(pairing.describe())
    return differences(pairing, store, details)


def pair_up(a: str, b: str, records: Sequence[Record], title: str | None = None) -> Pairing:
    runs = [lookup.run_with_id(name, records) for name in (a, b)]
    if runs[0] and runs[1]:
        return Pairing([(_alone(runs[0]), _alone(runs[1]))], None, [])
    boards = boards_of(records)
    if title is not None:
        named = [each for each in boards if each.title == title]
        if not named:
            raise unknown("board", title, [each.title for each in boards])
        boards = named
    holding = [each for each in boards if _rows(a, runs[0], each) and _rows(b, runs[1], each)]
    if not holding:
        where = [_whereabouts(name, run, boards, records) for name, run in zip((a, b), runs, strict=True)]
        raise InputError(f"no board has both: {'; '.join(where)}. Two runs' ids compare across boards")
    first = holding[0]
    taken = [each for each in holding if (each.scope, each.earlier) == (first.scope, first.earlier)]
    chosen = _only(a, runs[0], first), _only(b, runs[1], first)
    rows = [chosen]
    for board in taken[1:]:  # the same rows may have been scored on further tasks
        left, right = (
            _same_row(row, _rows(name, run, board))
            for row, name, run in zip(chosen, (a, b), runs, strict=True)
        )
        if left and right:
            rows.append((left, right))
    return Pairing(rows, first.title, [each.title for each in holding if each not in taken])


def _alone(record: Record) -> Row:
    return Row([record], label=record.label)


def _rows(name: str, run: Record | None, board: Board) -> list[Row]:
    if run is None:
        return lookup.rows_named(name, board)
    return [_alone(run) for row in board.rows if row.first.row_key == run.row_key]


def _only(name: str, run: Record | None, board: Board) -> Row:
    row, *others = _rows(name, run, board)
    if others:
        labels = "; ".join(each.label for each in [row, *others])
        raise InputError(f"{name} could be any of these rows of {board.title}: {labels}")
    return row


def _same_row(row: Row, candidates: Sequence[Row]) -> Row | None:
    return next((each for each in candidates if each.first.row_key == row.first.row_key), None)


def _whereabouts(name: str, run: Record | None, boards: Sequence[Board], records: Sequence[Record]) -> str:
    lookup.runs_named(name, records)  # refuses a name that nothing has
    titles = [board.title for board in boards if _rows(name, run, board)]
    return f"{name} is on {' and '.join(titles) or 'none'}"


def differences(pairing: Pairing, store: Store, details: bool) -> list[Difference]:
    whole: dict[str, Record] = {}

    def with_outcomes(row: Row) -> dict[str, list[Result]]:
        for record in row.records:
            if record.run_id not in whole:
                whole[record.run_id] = store.record(record.run_id, outcomes=True)
        results = Row([whole[record.run_id] for record in row.records]).results
        return {task: results[task] for task in row.results}

    by_task: dict[str, tuple[list[Result], list[Result]]] = {}
    for a, b in pairing.rows:
        first, second = with_outcomes(a), with_outcomes(b)
        for task in first:
            if task in second and _are_comparable(first[task][0], second[task][0]):
                by_task.setdefault(task, (first[task], second[task]))
    found = [each for a, b in by_task.values() for each in _differences(a, b, details)]
    if not found:
        a, b = pairing.rows[0]
        raise InputError(f"{a.label} and {b.label} share no items that were scored under the same rules")
    return found


def _are_comparable(a: Result, b: Result) -> bool:
    return a.code == b.code and a.checksum == b.checksum


def _differences(a: Sequence[Result], b: Sequence[Result], details: bool) -> Iterator[Difference]:
    task = a[0]
    for metric in dict.fromkeys(score.metric for result in a for score in result.scores):
        if not details and metric not in task.shown:
            continue
        first = [score for result in a if (score := result.score(metric))]
        second = [score for result in b if (score := result.score(metric))]
        if not second or not (shared := shared_draws(task.resampled_as, first, second)):
            continue
        left, right, count = shared
        assert first[0].items
        change = Estimate(0.0, 0.0, 0.0) if np.array_equal(left, right) else intervals.difference(left, right)
        yield Difference(
            task=task.task,
            metric=metric,
            a=float(left[:, 0].mean()),
            b=float(right[:, 0].mean()),
            difference=change.value,
            low=change.low,
            high=change.high,
            items=len(first[0].items.ids) if count is None else count,
            paired=count is not None,
        )
