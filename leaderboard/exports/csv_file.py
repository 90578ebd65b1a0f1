"""Rankings as CSV."""

import csv
import io
from collections.abc import Iterator, Sequence

from harness.io.escaping import as_cell

from ..columns import Column, fact_columns, leading_columns, points_columns, score_columns
from ..standing import Ranking

# Programs may count on these, so they are there even where no row has a value.
ALWAYS = ("coverage", "seconds", "seed_match")


def as_csv(rankings: Sequence[Ranking]) -> str:
    """A line a row: its families, then each dataset's main scores."""
    lines = [line for ranking in rankings for line in _lines(ranking)]
    names = dict.fromkeys(["board", "method", "rank", *(name for line in lines for name in line)])
    text = io.StringIO()
    writer = csv.DictWriter(text, list(names), lineterminator="\n")
    writer.writeheader()
    writer.writerows(lines)
    return text.getvalue()


def _lines(ranking: Ranking) -> Iterator[dict[str, object]]:
    board = ranking.board
    rank, _ = leading_columns(ranking)
    points, scores = points_columns(ranking), score_columns(ranking)
    facts = [column for column in fact_columns(ranking) if column.key not in ("tied_ranks", "tuned")]
    for index, standing in enumerate(ranking.standings):
        row = standing.row
        line: dict[str, object] = {"board": as_cell(board.title), "method": as_cell(row.label)}
        line |= _numbers([rank, *points], index)
        line |= {
            "unranked": standing.unranked,
            "tied_with": as_cell("; ".join(each.row.label for each in standing.tied_with)),
            "missing": len(standing.missing),
        }
        line |= dict.fromkeys(ALWAYS, "") | _numbers(facts, index)
        line |= {"tuned": row.tuned, "run_id": row.first.run_id, "command": board.command(row)}
        yield line | _numbers(scores, index)


def _numbers(columns: Sequence[Column], index: int) -> dict[str, str]:
    numbers = {}
    for column in columns:
        if cell := column.cells[index]:
            name = as_cell(column.key)
            numbers[name] = cell.text if cell.plain is None else cell.plain
            if cell.low:
                numbers |= {f"{name}_low": cell.low, f"{name}_high": cell.high}
    return numbers
