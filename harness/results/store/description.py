"""The Markdown that MLflow's UI shows at the top of a run."""

import textwrap
from collections.abc import Iterator, Mapping
from urllib.parse import quote

from ...io.escaping import markdown_table, printable
from ...scores import Scale, Score
from ...stats.intervals import Estimate
from ..commands import command
from ..records import Record, Result
from .fields import LONGEST_TAG, family_points

TAG = "mlflow.note.content"
LONGEST_BLOCK = 1500


def link(experiment: str, run_id: str, artifact: str) -> str:
    """Within the UI, wherever that is served."""
    path = f"/experiments/{experiment}/runs/{run_id}/artifacts/{quote(artifact)}"
    return f"#{path}?workflowType=machine_learning"


def of_result(record: Record, links: Mapping[str, str], with_points: bool = True) -> str:
    """Its command, links and scores. Where a tag cannot hold them all, the last scores give way."""
    top = _command(record)
    if links:  # first, since the UI folds a long description, and nothing below the fold can be clicked
        top = " · ".join(f"[{title}]({target})" for title, target in links.items()) + f"\n\n{top}"
    families = family_points(record) if with_points else {}
    rows = [[family, "points", *_cells(estimate)] for family, estimate in families.items()]
    rows += [row for result in record.results for row in _rows(result, result.headline)]
    rows += [row for result in record.results for row in _rows(result, result.secondary)]
    if not rows:
        return top
    text = f"{top}\n\n{markdown_table(['Task', 'Metric', 'Score', '95% interval'], rows, left=2)}"
    if len(text) <= LONGEST_TAG:
        return text
    ending = "\n\nThe other scores are among the metrics, and their intervals are in record.json."
    return text[: LONGEST_TAG - len(ending)].rpartition("\n")[0] + ending


def of_failure(record: Record, reason: str) -> str:
    return f"{_command(record)}\n\nIt failed:\n\n{_block(reason[-LONGEST_BLOCK:])}"[:LONGEST_TAG]


def _rows(result: Result, scales: Mapping[str, Scale]) -> Iterator[list[str]]:
    for metric, scale in scales.items():
        if score := result.score(metric):
            yield [result.task, metric if scale.direction > 0 else f"{metric} ↓", *_cells(score)]


def _cells(estimate: Estimate | Score) -> list[str]:
    return [f"{estimate.value:.2f}", f"{estimate.low:.1f} to {estimate.high:.1f}"]


def _command(record: Record) -> str:
    line = command(record, [record.seed], record.results)
    return _block(line) if len(line) <= LONGEST_BLOCK else "Its command is in the tag harness.command."


def _block(text: str) -> str:
    """Indented, since users' text could close a fence."""
    return textwrap.indent(printable(text), "    ")
