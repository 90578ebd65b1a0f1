"""Rankings as Markdown."""

from collections.abc import Sequence

from harness.io.escaping import as_markdown, markdown_table
from harness.results.store import NO_RUNS

from .. import sentences
from ..columns import Cell, fact_columns, leading_columns, points_columns
from ..standing import Ranking, Standing


def as_markdown_page(rankings: Sequence[Ranking]) -> str:
    parts = ["# Leaderboard\n", f"{sentences.RULE} {sentences.SPREAD}\n" if rankings else f"{NO_RUNS}\n"]
    for ranking in rankings:
        board = ranking.board
        about = [sentences.verdict(ranking), sentences.basis(ranking), sentences.TOY if board.is_toy else ""]
        parts += [f"## {as_markdown(board.title)}\n", as_markdown(" ".join(filter(None, about))) + "\n"]
        parts.append(_table(ranking))
        parts += [as_markdown(note) + "\n" for note in _methods_notes(ranking.standings)]
        for standing in ranking.standings:
            if standing.remedy and not board.earlier:
                label, remedy = as_markdown(standing.row.label), as_markdown(standing.remedy)
                parts.append(f"{label} is {standing.unranked}. To rank it: {remedy}\n")
            if note := sentences.seeds_left_out(standing, board):
                parts.append(as_markdown(f"{standing.row.label}: {note}") + "\n")
    return "\n".join(parts)


def _table(ranking: Ranking) -> str:
    columns = [*leading_columns(ranking), *points_columns(ranking), *fact_columns(ranking)]
    lines = [
        [*(_text(column.cells[index]) for column in columns), standing.row.first.run_id[:8]]
        for index, standing in enumerate(ranking.standings)
    ]
    return markdown_table([*(column.name for column in columns), "run"], lines, left=2)


def _text(cell: Cell | None) -> str:
    return f"{cell.text} {cell.aside}".strip() if cell else "-"


def _methods_notes(standings: Sequence[Standing]) -> list[str]:
    """What methods said of their vectors, each note once, after the rows that it concerns."""
    labels: dict[str, list[str]] = {}
    for standing in standings:
        for note in standing.row.first.embedding.notes:
            labels.setdefault(note, []).append(standing.row.label)
    return [f"{'; '.join(rows)}: {note}" for note, rows in labels.items()]
