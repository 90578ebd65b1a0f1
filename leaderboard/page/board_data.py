"""What the page's scripts are given of one board."""

import re
from collections.abc import Sequence
from typing import Any

from harness import descriptions
from harness.io import cache
from harness.results.boards import Board
from harness.task import QUALITY, family_of

from .. import sentences
from ..columns import Column, fact_columns, leading_columns, points_columns, score_columns
from ..differences import paired_differences
from ..standing import Ranking
from .row_data import row_data, short_labels

SUMMARY_FACTS = ("tied_ranks", "dim", "seconds")


def board_data(ranking: Ranking) -> dict[str, Any]:
    board = ranking.board
    points, scores, facts = points_columns(ranking), score_columns(ranking), fact_columns(ranking)
    columns = [*leading_columns(ranking), *points, *scores, *facts]
    shorts = short_labels([standing.row for standing in ranking.standings])
    rows = []
    for index, standing in enumerate(ranking.standings):
        cells = {column.key: _fields(cell) for column in columns if (cell := column.cells[index])}
        rows.append(row_data(standing, board) | {"index": index, "short": shorts[index], "cells": cells})
    return {
        "id": _address(board),
        "title": board.title,
        "verdict": sentences.verdict(ranking),
        "basis": sentences.basis(ranking),
        "toy": sentences.TOY if board.is_toy else "",
        "columns": [_column_data(column) for column in columns],
        "views": _views(points, scores, facts),
        "datasets": {
            column.group: {
                "about": descriptions.of_dataset(column.group),
                "credit": descriptions.credit(column.group),
            }
            for column in scores
        },
        "rows": rows,
        "differences": paired_differences(ranking),
    }


def _address(board: Board) -> str:
    """Later runs can change a board's title and its place, but a link to it has to last."""
    tasks = {result.suite for result in board.tasks.values()} if board.is_standard else board.tasks
    source = board.reference.source if board.reference.trained else "vectors"
    name = re.sub(r"\W+", "-", source.partition(".")[0]).strip("-")
    return f"{name}-{cache.key(repr(board.scope), sorted(tasks), board.earlier)[:6]}"


def _fields(instance: object) -> dict[str, Any]:
    """Empty texts are left out, but for a spreadsheet's blank."""
    fields = vars(instance).items()
    return {name: value for name, value in fields if value is not None and (value != "" or name == "plain")}


def _column_data(column: Column) -> dict[str, Any]:
    data = _fields(column)
    del data["cells"]
    return data | {"part": column.key in QUALITY}


def _views(
    points: Sequence[Column], scores: Sequence[Column], facts: Sequence[Column]
) -> list[dict[str, Any]]:
    """The sets of columns that the table can show."""

    def view(key: str, name: str, about: str, columns: Sequence[Column]) -> dict[str, Any]:
        return {"key": key, "name": name, "about": about, "columns": [column.key for column in columns]}

    views = []
    if points:
        summary = [*points, *(column for column in facts if column.key in SUMMARY_FACTS)]
        views.append(view("summary", "summary", "Points are from 0 to 100, more being better.", summary))
    ranked_families = [column.key for column in points]
    families = dict.fromkeys(family_of(column.group) for column in scores)
    for family in sorted(families, key=lambda name: [*ranked_families, name].index(name)):
        own = [column for column in points if column.key == family]
        own += [column for column in scores if family_of(column.group) == family]
        views.append(view(family, family, descriptions.of_family(family), own))
    costs = [column for column in facts if column.key != "tied_ranks"]
    views.append(
        view("cost", "size and cost", "What each row holds, and what it took to make.", [*points[:1], *costs])
    )
    return views
