"""Boards as Markdown, CSV and JSON."""

import csv
import io
import json
from collections.abc import Sequence
from typing import Any

from harness.io.escaping import as_cell, as_markdown, markdown_table
from harness.results.store import NO_RUNS
from harness.task import family_of

from .ranking import RULE, Board, Estimate, Row

FORMAT = 1


def rank_text(rank: Estimate | None) -> str:
    if rank is None:
        return "unranked"
    return f"{rank.value:.0f}" + f" ({rank.low:.0f} to {rank.high:.0f})" * (rank.low != rank.high)


def as_markdown_page(boards: Sequence[Board]) -> str:
    parts = ["# Leaderboard\n", f"{RULE if boards else NO_RUNS}\n"]
    for board in boards:
        tokens = f"{board.tokens:,} tokens. " if board.tokens else ""
        parts += [f"## {as_markdown(board.title)}\n", f"{tokens}Ranked rows share {board.words:,} words.\n"]
        names = ["overall", *board.families]
        headers = [
            "rank",
            "method",
            *names,
            "missing",
            "coverage",
            "words",
            "bytes a word",
            "seconds",
            "seeds",
            "run",
        ]
        rows = [
            [
                *(rank_text(row.rank), row.label, *(f"{row.families[name].value:.1f}" for name in names)),
                *(str(len(row.missing) or ""), f"{row.coverage:.0%}", f"{row.newest.words:,}"),
                *(
                    f"{row.newest.bytes_per_word:.0f}",
                    f"{row.seconds:.0f}",
                    str(len(row.seeds)),
                    row.newest.run_id[:8],
                ),
            ]
            for row in board.rows
        ]
        parts.append(markdown_table(headers, rows, left=2))
    return "\n".join(parts)


def _numbers(estimate: Estimate) -> dict[str, float]:
    return {name: round(value, 4) for name, value in estimate._asdict().items()}


def describe_row(row: Row, board: Board, details: bool) -> dict[str, Any]:
    record = row.newest
    return {
        "label": row.label,
        **{name: getattr(record, name) for name in ("method", "params", "words", "dim", "bytes_per_word")},
        **{
            name: getattr(row, name)
            for name in ("command", "seeds", "seconds", "coverage", "missing", "on_front")
        },
        "run_ids": [each.run_id for each in row.records],
        "rank": row.rank and {name: int(value) for name, value in row.rank._asdict().items()},
        "families": {name: _numbers(estimate) for name, estimate in row.families.items()},
        "scores": [
            {
                "task": task,
                "metric": metric,
                **_numbers(pooled.estimate),
                "coverage": round(pooled.coverage, 4),
            }
            for (task, metric), pooled in row.scores.items()
            if details or metric in board.results[task].shown
        ],
    }


def describe(board: Board, details: bool = True) -> dict[str, Any]:
    metrics = [
        {"task": task, "family": family_of(task), "metric": metric, "direction": scale.direction}
        | {"ranked": result.ranked and metric in result.headline}
        for task, result in board.results.items()
        for metric, scale in result.shown.items()
    ]
    summary = {name: getattr(board, name) for name in ("title", "tokens", "words", "families")}
    return summary | {"metrics": metrics, "rows": [describe_row(row, board, details) for row in board.rows]}


def as_json(boards: Sequence[Board]) -> str:
    return json.dumps(
        {"format": FORMAT, "rule": RULE, "boards": list(map(describe, boards))}, allow_nan=False
    )


def as_csv(boards: Sequence[Board]) -> str:
    """A line a row: its families, then each dataset's main scores."""
    lines = []
    for board in boards:
        for row in board.rows:
            record = row.newest
            line: dict[str, Any] = {"board": board.title, "method": row.label}
            line |= dict(zip(("rank", "rank_low", "rank_high"), map(int, row.rank or ()), strict=False))
            line |= {name: round(estimate.value, 4) for name, estimate in row.families.items()}
            line |= {
                "missing": len(row.missing),
                "coverage": round(row.coverage, 4),
                "words": record.words,
                "dim": record.dim,
            }
            line |= {
                "bytes_per_word": round(record.bytes_per_word, 1),
                "seconds": round(row.seconds, 1),
                "seeds": len(row.seeds),
            }
            line |= {"run_id": record.run_id, "command": row.command}
            shown = ((key, each) for key, each in row.scores.items() if key[1] in board.results[key[0]].shown)
            line |= {as_cell(" ".join(key)): round(pooled.estimate.value, 4) for key, pooled in shown}
            lines.append(
                {name: as_cell(value) if isinstance(value, str) else value for name, value in line.items()}
            )
    columns = dict.fromkeys(["board", "method", "rank", *(name for line in lines for name in line)])
    writer = csv.DictWriter(text := io.StringIO(), list(columns), lineterminator="\n")
    writer.writeheader()
    writer.writerows(lines)
    return text.getvalue()
