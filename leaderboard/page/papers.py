"""The papers' own tables, which the page shows for reference."""

import csv
import tomllib
from collections import defaultdict
from pathlib import Path
from typing import Any

from harness import descriptions

DEVIATION = ".deviation_over_k"


def published_tables(folder: Path) -> list[dict[str, Any]]:
    """In the shape of a board's table. Figures are as printed, under this project's names for them."""
    figures = defaultdict(list)
    with (folder / "published.csv").open(encoding="utf-8") as file:
        for figure in csv.DictReader(file):
            figures[figure["paper"], figure["table"]].append(figure)
    papers = tomllib.loads((folder / "published.toml").read_text(encoding="utf-8"))
    return [
        {"paper": paper, "corpus": papers[paper]["corpus"], "number": number}
        | papers[paper]["tables"][number]
        | _table(own)
        for (paper, number), own in figures.items()
    ]


def _table(figures: list[dict[str, str]]) -> dict[str, Any]:
    columns: dict[str, dict[str, Any]] = {
        "embedding": {"key": "embedding", "name": "embedding", "kind": "text"}
    }
    rows: dict[str, dict[str, dict[str, str]]] = {}
    for figure in figures:
        task, metric = figure["task"], figure["metric"].removesuffix(DEVIATION)
        key = f"{task} {metric}".strip()
        about = descriptions.of_metric(task, metric)
        columns[key] = {"key": key, "name": metric, "group": task, "about": about, "kind": "score"}
        cells = rows.setdefault(figure["embedding"], {"embedding": {"text": figure["embedding"]}})
        is_deviation = figure["metric"].endswith(DEVIATION)
        cells.setdefault(key, {}).update(
            {"aside": f"±{figure['value']}"} if is_deviation else {"text": figure["value"]}
        )
    return {"columns": list(columns.values()), "rows": [{"cells": cells} for cells in rows.values()]}
