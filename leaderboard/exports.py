"""Rankings as Markdown, CSV and JSON."""

import csv
import io
import json
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from harness.io.escaping import as_cell, as_markdown, markdown_table
from harness.results.boards import Board
from harness.results.store import NO_RUNS
from harness.stats.intervals import Estimate

from .ranking import RULE, Ranking, Standing

FORMAT = 2


def rank_text(standing: Standing) -> str:
    if (rank := standing.rank) is None:
        return standing.unranked
    if rank.low == rank.high:
        return f"{rank.value:.0f}"
    return f"{rank.value:.0f} ({rank.low:.0f} to {rank.high:.0f})"


def ties_text(standing: Standing) -> str:
    """The ranks of the rows that it cannot be told from: `2-4, 7`."""
    ranks = sorted({int(each.rank.value) for each in standing.tied_with if each.rank})
    spans = []
    for _, group in groupby(enumerate(ranks), lambda pair: pair[1] - pair[0]):
        first, *rest = (rank for _, rank in group)
        spans.append(f"{first}-{rest[-1]}" if rest else str(first))
    return ", ".join(spans)


def left_out_text(standing: Standing, board: Board) -> str:
    if not (seeds := standing.row.seeds_left_out):
        return ""
    listed = ", ".join(map(str, seeds))
    command = board.command(standing.row, seeds)
    return f"Seeds that lack some of its tasks are left out: {listed}. To pool them: {command}"


def as_markdown_page(rankings: Sequence[Ranking]) -> str:
    parts = ["# Leaderboard\n", f"{RULE if rankings else NO_RUNS}\n"]
    for ranking in rankings:
        reference = ranking.board.reference
        tokens = f"{reference.tokens:,} tokens. " if reference.tokens else ""
        about = f"{tokens}Ranked rows share {reference.live_words:,} words. {as_markdown(ranking.verdict)}"
        parts += [f"## {as_markdown(ranking.board.title)}\n", f"{about.strip()}\n"]
        lines = [_markdown_cells(standing, ranking.families) for standing in ranking.standings]
        parts.append(markdown_table(list(lines[0]), [list(line.values()) for line in lines], left=2))
        parts += [as_markdown(note) + "\n" for note in _methods_notes(ranking.standings)]
        for standing in ranking.standings:
            if standing.remedy and not ranking.board.earlier:
                label, remedy = as_markdown(standing.row.label), as_markdown(standing.remedy)
                parts.append(f"{label} is {standing.unranked}. To rank it: {remedy}\n")
            if note := left_out_text(standing, ranking.board):
                parts.append(as_markdown(f"{standing.row.label}: {note}") + "\n")
    return "\n".join(parts)


def _methods_notes(standings: Sequence[Standing]) -> list[str]:
    """What methods said of their vectors, each note once, after the rows that it concerns."""
    labels: dict[str, list[str]] = {}
    for standing in standings:
        for note in standing.row.first.embedding.notes:
            labels.setdefault(note, []).append(standing.row.label)
    return [f"{'; '.join(rows)}: {note}" for note, rows in labels.items()]


def _markdown_cells(standing: Standing, families: Sequence[str]) -> dict[str, str]:
    row, record = standing.row, standing.row.first
    cells = {"rank": rank_text(standing), "method": row.label}
    for name in "overall", *families:
        value = standing.points(name)
        cells[name] = "-" if value is None else f"{value:.1f}"
    return cells | {
        "tied with ranks": ties_text(standing),
        "coverage": f"{standing.coverage:.0%}",
        "words": f"{record.live_words:,}",
        "dim": str(record.dim),
        "bytes a word": f"{record.bytes_per_word:.0f}",
        "train seconds": f"{row.seconds:.0f}",
        "tuned": "yes" if row.tuned else "no",
        "seeds": str(len(row.seeds)),
        "seed match": "" if standing.seed_match is None else f"{standing.seed_match:.0f}%",
        "run": record.run_id[:8],
    }


def _numbers(estimate: Estimate) -> dict[str, float]:
    return {name: round(value, 4) for name, value in estimate._asdict().items()}


def describe_row(standing: Standing, board: Board, details: bool) -> dict[str, Any]:
    row, record = standing.row, standing.row.first
    scores = [
        {"task": board.tasks[task].task, "metric": metric}
        | _numbers(pooled.estimate)
        | {"coverage": round(pooled.coverage, 4)}
        for (task, metric), pooled in standing.scores.items()
        if details or metric in board.tasks[task].shown
    ]
    undefined = {
        (board.tasks[task].task, absent.metric): absent.reason
        for task, results in row.results.items()
        for absent in results[0].absent
        if (task, absent.metric) not in standing.scores
    }
    return {
        "label": row.label,
        "method": record.method,
        "params": record.params,
        "notes": record.embedding.notes,
        "command": board.command(row),
        "run_ids": [each.run_id for each in row.records],
        "seeds": row.seeds,
        "seeds_left_out": left_out_text(standing, board),
        "seed_match": standing.seed_match,
        "words": record.live_words,
        "dim": record.dim,
        "bytes_per_word": record.bytes_per_word,
        "seconds": row.seconds,
        "tuned": row.tuned,
        "rank": standing.rank and {name: int(value) for name, value in standing.rank._asdict().items()},
        "unranked": standing.unranked,
        "remedy": standing.remedy,
        "missing": standing.missing,
        "tied_with": [each.row.label for each in standing.tied_with],
        "tied_ranks": ties_text(standing),
        "on_front": standing.on_front,
        "coverage": standing.coverage,
        "families": {name: _numbers(estimate) for name, estimate in standing.families.items()},
        "scores": scores,
        "undefined": [
            {"task": task, "metric": metric, "reason": why} for (task, metric), why in undefined.items()
        ],
    }


def describe(ranking: Ranking, details: bool = True) -> dict[str, Any]:
    board = ranking.board
    metrics = [
        {
            "task": result.task,
            "family": result.family,
            "metric": metric,
            "direction": scale.direction,
            "ranked": result.ranked and metric in result.headline,
        }
        for result in board.tasks.values()
        for metric, scale in result.shown.items()
    ]
    return {
        "title": board.title,
        "verdict": ranking.verdict,
        "earlier_rules": board.earlier,
        "tokens": board.reference.tokens,
        "words": board.reference.live_words,
        "families": ranking.families,
        "metrics": metrics,
        "rows": [describe_row(standing, board, details) for standing in ranking.standings],
    }


def as_json(rankings: Sequence[Ranking]) -> str:
    boards = [describe(ranking) for ranking in rankings]
    return json.dumps({"format": FORMAT, "rule": RULE, "boards": boards}, allow_nan=False)


def as_csv(rankings: Sequence[Ranking]) -> str:
    """A line a row: its families, then each dataset's main scores."""
    lines = [_csv_cells(standing, ranking.board) for ranking in rankings for standing in ranking.standings]
    columns = dict.fromkeys(["board", "method", "rank", *(name for line in lines for name in line)])
    text = io.StringIO()
    writer = csv.DictWriter(text, list(columns), lineterminator="\n")
    writer.writeheader()
    writer.writerows(lines)
    return text.getvalue()


def _csv_cells(standing: Standing, board: Board) -> dict[str, Any]:
    row, record = standing.row, standing.row.first
    cells: dict[str, Any] = {"board": board.title, "method": row.label}
    if rank := standing.rank:
        cells |= {"rank": int(rank.value), "rank_low": int(rank.low), "rank_high": int(rank.high)}
    cells |= {name: round(estimate.value, 4) for name, estimate in standing.families.items()}
    cells |= {
        "unranked": standing.unranked,
        "tied_with": "; ".join(each.row.label for each in standing.tied_with),
        "missing": len(standing.missing),
        "coverage": round(standing.coverage, 4),
        "words": record.live_words,
        "dim": record.dim,
        "bytes_per_word": round(record.bytes_per_word, 1),
        "seconds": round(row.seconds, 1),
        "tuned": row.tuned,
        "seeds": len(row.seeds),
        "seed_match": standing.seed_match and round(standing.seed_match, 1),
        "run_id": record.run_id,
        "command": board.command(row),
    }
    for (task, metric), pooled in standing.scores.items():
        if metric in board.tasks[task].shown:
            cells[f"{board.tasks[task].task} {metric}"] = round(pooled.estimate.value, 4)
    return {
        as_cell(name): as_cell(value) if isinstance(value, str) else value for name, value in cells.items()
    }
