"""Pairs of opposite words."""

from pathlib import Path

from ..io import sources
from ..io.tables import Column, read_table

PUBLISHED = sources.names_under("lexicons/polar/")
COLUMNS = (
    Column("word", ("word", "word1", "positive")),
    Column("word", ("antonym", "word2", "opposite", "negative")),
)


def files(source: str) -> list[str | Path]:
    if source == "polar":
        return list(PUBLISHED)
    return ["bundled:antonyms.tsv" if source == "starter" else Path(source).expanduser()]


def load(source: str) -> list[tuple[str, str]]:
    """Distinct pairs, each in alphabetical order."""
    paths = [sources.fetch(file) for file in files(source)]
    if source == "polar":
        rows = [line.split("\t") for path in paths for line in path.read_text(encoding="utf-8").splitlines()]
        pairs = [[word.rpartition("-")[0] for word in row[:2]] for row in rows if row[3] == "antonym"]
    else:
        pairs = [pair for _, pair in read_table(paths[0], COLUMNS)]
    return sorted({(min(pair), max(pair)) for pair in pairs})
