"""Rankings as LaTeX tables."""

from collections.abc import Sequence
from string import Template

from harness.io.escaping import as_latex
from harness.results.store import NO_RUNS

from .. import sentences
from ..columns import Cell, Column, leading_columns, points_columns
from ..standing import Ranking

# The page's export fills in the same frame.
FRAME = r"""% Needs \usepackage{booktabs}. With \usepackage{graphicx}, a wide table shrinks to fit.
\begin{table*}
\centering\footnotesize\setlength{\tabcolsep}{3pt}
\caption{$caption}
\providecommand{\resizebox}[3]{#3}\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%
\begin{tabular}{$alignments}
\toprule
$header
\midrule
$lines
\bottomrule
\end{tabular}}
\end{table*}
"""


def as_latex_tables(rankings: Sequence[Ranking]) -> str:
    if not rankings:
        return f"% {NO_RUNS}\n"
    return "\n".join(map(_table, rankings))


def _table(ranking: Ranking) -> str:
    columns = [*leading_columns(ranking), *points_columns(ranking)]
    caption = [f"{ranking.board.title}.", "Points are from 0 to 100, more being better.", sentences.SPREAD]
    if ranking.board.is_toy:
        caption.append(sentences.TOY)
    return Template(FRAME).substitute(
        caption=_text(" ".join(caption)),
        alignments="".join("l" if column.kind == "text" else "r" for column in columns),
        header=" & ".join(_text(column.name) for column in columns) + r" \\",
        lines="\n".join(_line(columns, index) for index in range(len(ranking.standings))),
    )


def _line(columns: Sequence[Column], index: int) -> str:
    return " & ".join(_cell(column.cells[index]) for column in columns) + r" \\"


def _cell(cell: Cell | None) -> str:
    if cell is None:
        return "--"
    return _text(cell.text) + (rf"\,{{\scriptsize {_text(cell.aside)}}}" if cell.aside else "")


def _text(text: str) -> str:
    return as_latex(text).replace("±", r"$\pm$")
