"""A board as a table: the columns that every form of the leaderboard chooses from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from harness import descriptions
from harness.results.records import Result
from harness.stats.intervals import Estimate
from harness.task import QUALITY

from .rounding import STORED_DIGITS, digits_for, rounded
from .standing import Ranking, Standing


@dataclass(frozen=True)
class Cell:
    text: str
    value: float | None = None  # to sort by
    aside: str = ""  # its interval, in short
    low: str = ""
    high: str = ""
    plain: str | None = None  # what a spreadsheet gets, if not the text


@dataclass(frozen=True)
class Column:
    key: str  # its name in addresses and in CSV
    name: str
    about: str
    kind: Literal["text", "points", "score", "fact"]
    direction: int  # 1 if more comes first
    cells: list[Cell | None]  # for each standing
    group: str = ""  # the dataset of a score
    ranked: bool = True
    span: float = 100  # from the worst score to the best


def score_key(result: Result, metric: str) -> str:
    return f"{result.task} {metric}"


def leading_columns(ranking: Ranking) -> list[Column]:
    about_rank = (
        "One more than the number of rows that are ahead overall. In brackets are the ranks that the noise "
        "leaves open."
    )
    about_method = "A method, with any parameters that were changed. A row pools its seeds."
    ranks = [_rank_cell(each) for each in ranking.standings]
    return [
        Column("rank", "rank", about_rank, "text", -1, [*ranks]),
        Column(
            "method", "method", about_method, "text", -1, [Cell(each.row.label) for each in ranking.standings]
        ),
    ]


def _rank_cell(standing: Standing) -> Cell:
    if (rank := standing.rank) is None:
        return Cell(standing.unranked, plain="")
    text, low, high = (f"{each:.0f}" for each in rank)
    return Cell(text, rank.value, "" if low == high else f"({low} to {high})", low, high)


def points_columns(ranking: Ranking) -> list[Column]:
    """The means and the families that stand alone come before the parts of quality."""
    parts = [name for name in ranking.families if name in QUALITY]
    names = ["overall", "quality", *(name for name in ranking.families if name not in parts), *parts]
    columns = []
    for name in names:
        cells = [_score_cell(each.families.get(name), 1) for each in ranking.standings]
        columns.append(Column(name, name, descriptions.of_family(name), "points", 1, cells))
    return _filled(columns)


def score_columns(ranking: Ranking) -> list[Column]:
    columns = []
    for task, result in ranking.board.tasks.items():
        for metric, scale in result.shown.items():
            scores = [each.scores.get((task, metric)) for each in ranking.standings]
            column = Column(
                key=score_key(result, metric),
                name=metric,
                about=descriptions.of_metric(result.task, metric, scale),
                kind="score",
                direction=scale.direction,
                cells=[_score_cell(each and each.estimate, digits_for(scale)) for each in scores],
                group=result.task,
                ranked=result.ranked and metric in result.headline,
                span=abs(scale.best - scale.worst),
            )
            columns.append(column)
    return _filled(columns)


def _score_cell(estimate: Estimate | None, digits: int) -> Cell | None:
    if estimate is None:
        return None
    text, low, high = (rounded(each, digits) for each in estimate)
    spread = rounded((estimate.high - estimate.low) / 2, digits)
    return Cell(text, round(estimate.value, STORED_DIGITS), f"±{spread}", low, high)


def fact_columns(ranking: Ranking) -> list[Column]:
    def fact(
        key: str, name: str, about: str, direction: int, cell: Callable[[Standing], Cell | None]
    ) -> Column:
        return Column(key, name, about, "fact", direction, [cell(each) for each in ranking.standings])

    return _filled(
        [
            fact(
                "tied_ranks",
                "tied with ranks",
                "The rows that it cannot be told apart from: their paired difference overall may be 0.",
                1,
                lambda each: Cell(tied_ranks(each), len(each.tied_with)) if each.tied_with else None,
            ),
            fact(
                "coverage",
                "coverage",
                "The share of the ranked datasets' items whose words it knows.",
                1,
                _coverage_cell,
            ),
            fact(
                "words",
                "words",
                "The words that have a vector.",
                1,
                lambda each: _count(each.row.first.live_words),
            ),
            fact("dim", "dim", "The number of dimensions.", -1, lambda each: _count(each.row.first.dim)),
            fact(
                "bytes_per_word",
                "bytes a word",
                "The size of one word's vector, as it is stored.",
                -1,
                lambda each: _count(each.row.first.bytes_per_word),
            ),
            fact(
                "seconds",
                "train seconds",
                "The time that training and transforming took for one seed, on the machine that ran it.",
                -1,
                lambda each: _count(each.row.seconds, digits=1) if each.row.seconds else None,
            ),
            fact(
                "seeds", "seeds", "How many seeds the row pools.", 1, lambda each: _count(len(each.row.seeds))
            ),
            fact(
                "seed_match",
                "seed match",
                "The share of their top words that its dimensions keep from seed to seed.",
                1,
                _seed_match_cell,
            ),
            fact(
                "tuned",
                "tuned",
                "Whether harness tune chose its parameters.",
                1,
                lambda each: Cell("yes", 1) if each.row.tuned else None,
            ),
        ]
    )


def _count(value: float, digits: int = 0) -> Cell:
    return Cell(f"{value:,.{digits}f}", value, plain=f"{value:.{digits}f}")


def _coverage_cell(standing: Standing) -> Cell | None:
    if not standing.draws:
        return None
    percent = round(100 * standing.coverage)
    return Cell(f"{percent}%", standing.coverage, plain=f"{percent / 100:.2f}")


def _seed_match_cell(standing: Standing) -> Cell | None:
    match = standing.seed_match
    return None if match is None else Cell(f"{match:.0f}%", match, plain=f"{match:.0f}")


def tied_ranks(standing: Standing) -> str:
    """The ranks of the rows that it cannot be told from: `2-4, 7`."""
    ranks = sorted({int(each.rank.value) for each in standing.tied_with if each.rank})
    spans = []
    for _, group in groupby(enumerate(ranks), lambda pair: pair[1] - pair[0]):
        first, *rest = (rank for _, rank in group)
        spans.append(f"{first}-{rest[-1]}" if rest else str(first))
    return ", ".join(spans)


def _filled(columns: Sequence[Column]) -> list[Column]:
    return [column for column in columns if any(column.cells)]
