"""The leaderboard as one self-contained HTML file."""

import base64
import csv
from collections.abc import Sequence
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader

from harness.results.boards import Row
from harness.results.store import NO_RUNS, POLES, Store

from .exports import describe
from .ranking import RULE, Ranking

ASSETS = Path(__file__).with_name("assets")
EXPLORER_BYTES = 4_300_000  # with the chart library, this keeps a page under 10 MB
PICTURED_ROWS = 40
DRAWN = ("occupations", "co-clusters")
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


def render(rankings: Sequence[Ranking], store: Store) -> str:
    boards = [describe(ranking, details=False) for ranking in rankings]
    room = EXPLORER_BYTES
    # The best rows of every board come first, since there may not be room for all.
    for position in range(PICTURED_ROWS):
        for ranking, board in zip(rankings, boards, strict=True):
            if position < len(ranking.standings):
                row, shown = ranking.standings[position].row, board["rows"][position]
                shown["pictures"] = _pictures(row)
                poles = _poles(row, store) if room > 0 else ""
                room -= len(poles)
                if poles and room >= 0:
                    shown["poles"] = poles
    environment = Environment(loader=FileSystemLoader(ASSETS), autoescape=True, trim_blocks=True)
    plotly = (
        (files("plotly") / "package_data" / "plotly.min.js").read_text(encoding="utf-8") if boards else ""
    )
    return environment.get_template("index.html").render(
        boards=boards, rule=RULE, no_runs=NO_RUNS, published=published(), plotly=plotly
    )


def _pictures(row: Row) -> dict[str, Any]:
    """Those of its first seed."""
    pictures: dict[str, Any] = {}
    for first, *_ in row.results.values():
        for picture in first.pictures:
            if picture.name in DRAWN:
                pictures.setdefault(picture.name, {"task": first.task, "data": picture.data})
    return pictures


def _poles(row: Row, store: Store) -> str:
    """The explorer's data, from the run that scored the most, the likeliest to have read WordNet."""
    for record in sorted(row.records, key=lambda record: -len(record.results)):
        if record.has_poles:
            with suppress(OSError), store.artifact(record.run_id, POLES) as path:
                return base64.b64encode(path.read_bytes()).decode()
    return ""
