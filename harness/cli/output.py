"""Reports as tables in the terminal."""

import json
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from rich import box
from rich.table import Table
from rich.text import Text

from ..io.escaping import printable
from ..runtime.terminal import say, stdout

if TYPE_CHECKING:
    from ..results.records import Record, Report

ROWS_A_TABLE = 4  # embeddings side by side


def table(
    headers: Sequence[str], rows: Iterable[Sequence[str]], left: int = 1, title: str | None = None
) -> None:
    """The first `left` columns are text, and the others numbers."""
    grid = Table(
        box=box.SIMPLE_HEAD, title=title and Text(printable(title)), title_justify="left", pad_edge=False
    )
    for index, header in enumerate(headers):
        grid.add_column(Text(printable(header)), justify="left" if index < left else "right", overflow="fold")
    for row in rows:
        grid.add_row(*(Text(printable(cell)) for cell in row))
    if not stdout.is_terminal:
        stdout.width = 160
    stdout.print(grid)


def print_json(value: Any) -> None:
    print(json.dumps(value, allow_nan=False))


def _cells(record: "Record", alone: bool) -> dict[tuple[str, str], list[str]]:
    cells: dict[tuple[str, str], list[str]] = {}
    for result in record.results:
        cells |= {
            (result.task, each.metric): ["absent"] for each in result.absent if each.metric in result.shown
        }
        for each in (score for score in result.scores if score.metric in result.shown):
            spread = [f"{each.value:.2f}", f"{each.low:.1f} to {each.high:.1f}", f"{each.coverage:.0%}"]
            cells[result.task, each.metric] = (
                spread if alone else [f"{each.value:.1f} ±{(each.high - each.low) / 2:4.1f}"]
            )
    return cells


def scores(records: Sequence["Record"]) -> None:
    for start in range(0, len(records), ROWS_A_TABLE):
        some, alone = records[start : start + ROWS_A_TABLE], len(records) == 1
        seeded = len({record.seed for record in records}) > 1
        names = [record.label + f", seed {record.seed}" * seeded for record in some]
        columns = [_cells(record, alone) for record in some]
        lower = {
            (r.task, m)
            for record in some
            for r in record.results
            for m in r.shown
            if r.shown[m].direction < 0
        }
        order = {result.task: index for index, result in enumerate(some[0].results)}
        keys = sorted(
            dict.fromkeys(key for column in columns for key in column), key=lambda key: order.get(key[0], 0)
        )
        rows = [
            [
                key[0],
                key[1] + " ↓" * (key in lower),
                *(cell for column in columns for cell in column.get(key, [""])),
            ]
            for key in keys
        ]
        rows += [
            ["size", "words x dim", *(f"{record.words:,} x {record.dim}" for record in some)],
            ["", "bytes a word", *(f"{record.bytes_per_word:,.0f}" for record in some)],
            ["training", "seconds", *(f"{record.build.seconds:.1f}" for record in some)],
            ["", "peak MB", *(f"{record.build.peak_mb:,.0f}" for record in some)],
            ["MLflow", "run", *(record.run_id[:8] for record in some)],
        ]
        table(["task", "metric", *names, *(["95% interval", "coverage"] if alone else [])], rows, left=2)
    if any(record.results for record in records):
        say("↓ lower is better." + " ± half of the 95% interval." * (len(records) > 1), "dim")


def remarks(report: "Report") -> None:
    shown = {(r.task, metric) for record in report.records for r in record.results for metric in r.shown}
    absent = (each for each in report.absent if (each["task"], each["metric"]) in shown)
    for line in dict.fromkeys(f"{e['method']}: no {e['task']} {e['metric']}: {e['reason']}." for e in absent):
        say(line, "dim")
    for note in report.notes:
        say(note, "dim")
    for each in report.unavailable:
        say(f"Unavailable: {each['task']}: {each['reason']}", "yellow")
    for each in report.failed:
        seed = "" if each["seed"] is None else f", seed {each['seed']}"
        say(f"Failed: {each['method']}{seed}: {each['reason']}", "red")
