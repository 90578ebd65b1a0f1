"""The leaderboard as one self-contained HTML file."""

import base64
import csv
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader

from harness.results.store import NO_RUNS, Store

from .exports import describe
from .ranking import RULE, Board

ASSETS = Path(__file__).with_name("assets")
EXPLORER_BYTES = 4_300_000  # with the chart library, this keeps a page under 10 MB
PICTURED_ROWS = 40
CORPORA = {
    "Senel et al. 2022": "English Wikipedia, 2.13 billion tokens (Word2Sense and POLAR-large: other corpora)",
    "Albujasim et al. 2022": "pretrained word2vec, GloVe and fastText; the paper does not name the releases",
}


def published() -> list[dict[str, Any]]:
    """Each of the papers' tables, with a line an embedding."""
    tables: dict[tuple[str, str], dict[str, dict[str, str]]] = {}
    with (ASSETS / "published.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            line = tables.setdefault((row["paper"], row["table"]), {}).setdefault(row["embedding"], {})
            line[f"{row['task']} {row['metric']}"] = row["value"]
    return [
        {"paper": paper, "table": table, "corpus": CORPORA[paper], "lines": lines}
        | {"columns": list(dict.fromkeys(name for line in lines.values() for name in line))}
        for (paper, table), lines in tables.items()
    ]


def render(boards: Sequence[Board], store: Store) -> str:
    described, room = [describe(board, details=False) for board in boards], EXPLORER_BYTES
    # The best rows of every board come first, since there may not be room for all.
    for position in range(PICTURED_ROWS):
        for board, data in (
            (board, data) for board, data in zip(boards, described, strict=True) if position < len(board.rows)
        ):
            row, shown = board.rows[position], data["rows"][position]
            shown["pictures"] = row.pictures
            if row.newest.has_reading and room > 0:
                with store.artifact(row.newest.run_id, "reading.json.gz") as path:
                    reading = base64.b64encode(path.read_bytes()).decode()
                if (room := room - len(reading)) >= 0:
                    shown["reading"] = reading
    environment = Environment(loader=FileSystemLoader(ASSETS), autoescape=True, trim_blocks=True)
    plotly = (
        (files("plotly") / "package_data" / "plotly.min.js").read_text(encoding="utf-8") if boards else ""
    )
    return environment.get_template("index.html").render(
        boards=described, rule=RULE, no_runs=NO_RUNS, published=published(), plotly=plotly
    )
