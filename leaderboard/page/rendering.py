"""Putting the page together."""

import base64
import gzip
import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader

from harness.results.boards import Row
from harness.results.store import NO_RUNS, POLES, Store

from .. import sentences
from ..exports import latex
from ..standing import Ranking
from .board_data import board_data
from .papers import published_tables

ASSETS = Path(__file__).parents[1] / "assets"
DATA_BYTES = 9_600_000  # with the scripts and the papers' tables, this keeps a page under 10 MB
SEPARATORS = (",", ":")
PICTURED_ROWS = 40
DRAWN = ("occupations", "co-clusters")


def render(rankings: Sequence[Ranking], store: Store) -> str:
    boards = [board_data(ranking) for ranking in rankings]
    plotly = _packed_plotly() if boards else ""
    pictured = list(_best_rows(rankings, boards))
    for row, shown in pictured:
        shown["pictures"] = _pictures(row)
    room = DATA_BYTES - len(plotly) - len(json.dumps(boards, separators=SEPARATORS))
    for row, shown in pictured:
        if room > 0 and (poles := _poles(row, store)):
            room -= len(poles["packed"])
            if room >= 0:
                shown["poles"] = poles
    data = {
        "boards": boards,
        "papers": published_tables(ASSETS),
        "marks": sentences.MARKS,
        "spread": sentences.SPREAD,
        "latex": latex.FRAME,
    }
    environment = Environment(loader=FileSystemLoader(ASSETS), autoescape=True, trim_blocks=True)
    environment.policies["json.dumps_kwargs"] = {"separators": SEPARATORS, "allow_nan": False}
    return environment.get_template("index.html").render(
        data=data,
        rule=sentences.RULE,
        no_runs=NO_RUNS,
        styles=_joined("styles/*.css"),
        scripts=_joined("scripts/*.js"),
        plotly=plotly,
    )


def _best_rows(
    rankings: Sequence[Ranking], boards: Sequence[dict[str, Any]]
) -> Iterator[tuple[Row, dict[str, Any]]]:
    """Each with its data on the page. Every board's best come first, as there may not be room for all."""
    for position in range(PICTURED_ROWS):
        for ranking, board in zip(rankings, boards, strict=True):
            if position < len(ranking.standings):
                yield ranking.standings[position].row, board["rows"][position]


def _joined(pattern: str) -> str:
    return "\n".join(path.read_text(encoding="utf-8") for path in sorted(ASSETS.glob(pattern)))


@cache
def _packed_plotly() -> str:
    """Under half the size, and a browser need not parse it until a chart comes into view."""
    source = (files("plotly") / "package_data" / "plotly.min.js").read_bytes()
    return base64.b64encode(gzip.compress(source, 2, mtime=0)).decode()


def _pictures(row: Row) -> dict[str, Any]:
    """Those of its first seed."""
    pictures: dict[str, Any] = {}
    for first, *_ in row.results.values():
        for picture in first.pictures:
            if picture.name in DRAWN and picture.data:
                pictures.setdefault(picture.name, {"task": first.task, "data": picture.data})
    return pictures


def _poles(row: Row, store: Store) -> dict[str, Any] | None:
    """The explorer's data, from the run that scored the most, the likeliest to have read WordNet."""
    for record in sorted(row.records, key=lambda record: -len(record.results)):
        if record.has_poles:
            with suppress(OSError), store.artifact(record.run_id, POLES) as path:
                packed = base64.b64encode(path.read_bytes()).decode()
                return {"run": record.run_id[:8], "seed": record.seed, "packed": packed}
    return None
