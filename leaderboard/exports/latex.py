"""Rankings as LaTeX tables."""

from collections.abc import Sequence

from harness.io.escaping import as_latex
from harness.results.store import NO_RUNS

from .. import sentences
from ..columns import Cell, Column, leading_columns, points_columns
from ..standing import Ranking

PACKAGES = r"% Needs \usepackage{booktabs}. With \usepackage{graphicx}, a wide table shrinks to fit."
FIT = r"\providecommand{\resizebox}[3]{#3}\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"


def as_latex_tables(rankings: Sequence[Ranking]) -> str:
    if not rankings:
        return f"% {NO_RUNS}\n"
    return "\n".join([PACKAGES + "\n", *map(_table, rankings)])


def _table(ranking: Ranking) -> str:
    columns = [*leading_columns(ranking), *points_columns(ranking)]
    caption = [f"{ranking.board.title}.", "Points are from 0 to 100, more being better.", sentences.SPREAD]
    if ranking.board.is_toy:
        caption.append(sentences.TOY)
    alignments = "".join("l" if column.kind == "text" else "r" for column in columns)
    lines = [
        r"\begin{table*}",
        r"\centering\footnotesize\setlength{\tabcolsep}{3pt}",
        rf"\caption{{{_text(' '.join(caption))}}}",
        FIT,
        rf"\begin{{tabular}}{{{alignments}}}",
        r"\toprule",
        " & ".join(_text(column.name) for column in columns) + r" \\",
        r"\midrule",
        *(_line(columns, index) for index in range(len(ranking.standings))),
        r"\bottomrule",
        r"\end{tabular}}",
        r"\end{table*}",
    ]
    return "\n".join(lines) + "\n"


def _line(columns: Sequence[Column], index: int) -> str:
    return " & ".join(_cell(column.cells[index]) for column in columns) + r" \\"


def _cell(cell: Cell | None) -> str:
    if cell is None:
        return "--"
    return _text(cell.text) + (rf"\,{{\scriptsize {_text(cell.aside)}}}" if cell.aside else "")


def _text(text: str) -> str:
    return as_latex(text).replace("±", r"$\pm$")
