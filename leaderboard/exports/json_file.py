"""Rankings as JSON, with every score."""

import json
from collections.abc import Sequence
from typing import Any

from harness.results.boards import Board
from harness.stats.intervals import Estimate

from .. import sentences
from ..columns import tied_ranks
from ..rounding import STORED_DIGITS
from ..standing import Ranking, Standing

FORMAT = 2


def _numbers(estimate: Estimate) -> dict[str, float]:
    return {name: round(value, STORED_DIGITS) for name, value in estimate._asdict().items()}


def describe_row(standing: Standing, board: Board) -> dict[str, Any]:
    row, record = standing.row, standing.row.first
    scores = [
        {"task": board.tasks[task].task, "metric": metric}
        | _numbers(pooled.estimate)
        | {"coverage": round(pooled.coverage, STORED_DIGITS)}
        for (task, metric), pooled in standing.scores.items()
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
        "seeds_left_out": sentences.seeds_left_out(standing, board),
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
        "tied_ranks": tied_ranks(standing),
        "on_front": standing.on_front,
        "coverage": standing.coverage,
        "families": {name: _numbers(estimate) for name, estimate in standing.families.items()},
        "scores": scores,
        "undefined": [
            {"task": task, "metric": metric, "reason": why} for (task, metric), why in undefined.items()
        ],
    }


def describe(ranking: Ranking) -> dict[str, Any]:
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
        "verdict": sentences.verdict(ranking),
        "toy": board.is_toy,
        "earlier_rules": board.earlier,
        "tokens": board.reference.tokens,
        "words": board.reference.live_words,
        "families": ranking.families,
        "metrics": metrics,
        "rows": [describe_row(standing, board) for standing in ranking.standings],
    }


def as_json(rankings: Sequence[Ranking]) -> str:
    boards = [describe(ranking) for ranking in rankings]
    return json.dumps({"format": FORMAT, "rule": sentences.RULE, "boards": boards}, allow_nan=False)
