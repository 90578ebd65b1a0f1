"""What the page's scripts are given of one row, besides its cells."""

from collections.abc import Sequence
from pathlib import PurePath
from typing import Any

from harness import descriptions
from harness.results.boards import Board, Row
from harness.results.commands import as_text
from harness.results.records import Record

from .. import sentences
from ..columns import score_key
from ..standing import Standing

SHORT_LABEL = 28  # characters


def row_data(standing: Standing, board: Board) -> dict[str, Any]:
    row, record = standing.row, standing.row.first
    marks = {"tuned": row.tuned, "floor": record.method == "random", standing.unranked: standing.unranked}
    notes = [*record.embedding.notes, sentences.seeds_left_out(standing, board)]
    notes += [note for first, *_ in row.results.values() for note in first.notes]
    if standing.missing:
        notes.append(f"It was not scored on {', '.join(standing.missing)}.")
    steps = _steps(record)
    return {
        "label": row.label,
        "method": record.method,
        "about": " ".join(filter(None, map(descriptions.of_method, record.method.split("+")))),
        "steps": [
            {"name": name, "about": descriptions.of_method(name), "citation": descriptions.citation(name)}
            for name in steps
        ],
        "params": [
            {"name": name, "text": as_text(value), "about": _about_parameter(name, steps)}
            for name, value in record.params.items()
        ],
        "marks": [mark for mark, applies in marks.items() if applies],
        "notes": [note for note in dict.fromkeys(notes) if note],
        "command": board.command(row),
        "remedy": standing.remedy,
        "runs": [{"id": each.run_id[:8], "seed": each.seed} for each in row.records],
        "ranked": standing.rank is not None,
        "tiedWith": [each.row.label for each in standing.tied_with],
        "onFront": standing.on_front,
        "coverage": {
            score_key(board.tasks[task], metric): f"{pooled.coverage:.0%}"
            for (task, metric), pooled in standing.scores.items()
            if metric in board.tasks[task].shown
        },
        "undefined": {
            score_key(board.tasks[task], absent.metric): absent.reason
            for task, results in row.results.items()
            for absent in results[0].absent
            if absent.metric in results[0].shown
        },
    }


def _steps(record: Record) -> list[str]:
    """With the trainer that a transform applies to when it is named alone."""
    coded = [name.removeprefix("method ") for name in record.code if name.startswith("method ")]
    return coded or record.method.split("+")


def _about_parameter(name: str, steps: Sequence[str]) -> str:
    """A name has its step before it where two steps share it."""
    step, _, key = name.rpartition(".")
    found = (descriptions.of_parameter(each, key) for each in ([step] if step else steps))
    return next(filter(None, found), "")


def short_labels(rows: Sequence[Row]) -> list[str]:
    """For charts: the method, and only what tells it from the board's other rows of that method."""
    labels = []
    for row in rows:
        record = row.first
        namesakes = [each.first for each in rows if each.first.method == record.method]
        words = [record.method]
        if any(each.source != record.source for each in namesakes):
            words = [record.source] if record.vectors_file else [record.method, record.source]
        for key, value in record.params.items():
            if any(each.params.get(key) != value for each in namesakes) and f"{key}=" in row.label:
                words.append(f"{key}={PurePath(as_text(value)).name}")
        label = " ".join(words)
        labels.append(label if len(label) <= SHORT_LABEL else f"{label[: SHORT_LABEL - 1]}…")
    return [
        label if labels.count(label) == 1 else f"{label} ({row.first.run_id[:4]})"
        for label, row in zip(labels, rows, strict=True)
    ]
