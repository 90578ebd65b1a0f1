"""Reports as tables in the terminal."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from rich import box
from rich.table import Table
from rich.text import Text
from typer import Exit

from ..io.escaping import as_command, printable
from ..runtime.terminal import say, stdout
from .options import OUT

if TYPE_CHECKING:
    from ..results.records import Record
    from ..results.report import Report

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


def finish(report: "Report", out: str, as_json: bool) -> NoReturn:
    """Print a report, and exit with its status."""
    if as_json:
        print_json(report.to_json())
    else:
        scores(report.records)
    remarks(report)
    if report.results:
        ui = as_command(["harness", "ui"] if out == OUT else ["harness", "ui", "--out", out])
        say(f"Leaderboard: {Path(out, 'leaderboard', 'index.html')}. Runs side by side: {ui}")
    raise Exit(report.exit_status)


def scores(records: Sequence["Record"]) -> None:
    """A column a row of the leaderboard, with its seeds pooled."""
    from .columns import columns_of

    columns = columns_of(records)
    for start in range(0, len(columns), ROWS_A_TABLE):
        some = columns[start : start + ROWS_A_TABLE]
        lines = dict.fromkeys(line for column in some for line in column.scores)
        tasks = list(dict.fromkeys(task for task, _ in lines))
        ordered = sorted(lines, key=lambda line: (line[0] == "points", tasks.index(line[0])))
        ordered += dict.fromkeys(line for column in some for line in column.facts)
        if len(columns) == 1:
            headers = [some[0].label, "95% interval", "coverage"]
            rows = [[*line, *some[0].in_full(line)] for line in ordered]
        else:
            headers = [column.label for column in some]
            rows = [[*line, *(column.in_short(line) for column in some)] for line in ordered]
        table(["task", "metric", *headers], rows, left=2)
    if any(record.results for record in records):
        say("↓ lower is better." + (" ± half of the 95% interval." if len(columns) > 1 else ""), "dim")


def remarks(report: "Report") -> None:
    shown = {(r.task, metric) for record in report.records for r in record.results for metric in r.shown}
    absent = (each for each in report.absent if (each["task"], each["metric"]) in shown)
    for line in dict.fromkeys(f"{e['method']}: no {e['task']} {e['metric']}: {e['reason']}." for e in absent):
        say(line, "dim")
    for note in report.notes:
        say(note, "dim")
    for each in report.unavailable:
        say(f"Unavailable: {each['task']}: {each['reason']}", "yellow")
    for each in report.left_out:
        say(f"Left out {each['method']}, since {each['reason']}.", "yellow")
    for each in report.failed:
        seed = "" if each["seed"] is None else f", seed {each['seed']}"
        say(f"Failed: {each['method']}{seed}: {each['reason']}", "red")
