"""One row of the leaderboard as a column in the terminal."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from ..results import points
from ..results.boards import Row
from ..results.records import Record
from ..stats.intervals import Estimate

Line = tuple[str, str]  # a task and a metric


@dataclass
class Column:
    label: str
    scores: dict[Line, Estimate | None] = field(default_factory=dict)  # None where it is undefined
    coverages: dict[Line, float] = field(default_factory=dict)
    facts: dict[Line, str] = field(default_factory=dict)

    def in_short(self, line: Line) -> str:
        if line not in self.scores:
            return self.facts.get(line, "")
        score = self.scores[line]
        return "undefined" if score is None else f"{score.value:.1f} ±{(score.high - score.low) / 2:4.1f}"

    def in_full(self, line: Line) -> list[str]:
        if (score := self.scores.get(line)) is None:
            return [self.in_short(line)]
        coverage = f"{self.coverages[line]:.0%}" if line in self.coverages else ""
        return [f"{score.value:.2f}", f"{score.low:.1f} to {score.high:.1f}", coverage]


def columns_of(records: Sequence[Record]) -> list[Column]:
    groups = defaultdict(list)
    for record in records:
        groups[record.row_key, record.restriction].append(record)
    return [_column(Row(group)) for group in groups.values()]


def _column(row: Row) -> Column:
    record = row.first
    column = Column(record.label)
    for results in row.results.values():
        pooled = points.pooled_scores(results)
        undefined = {absent.metric for result in results for absent in result.absent}
        for metric, scale in results[0].shown.items():
            line = results[0].task, metric if scale.direction > 0 else f"{metric} ↓"
            if metric in pooled:
                column.scores[line], column.coverages[line] = pooled[metric]
            elif metric in undefined:
                column.scores[line] = None
    ranked = [results for results in row.results.values() if results[0].ranked]
    if len(ranked) > 1:
        for name, estimate in points.summarise(points.family_points(ranked)).items():
            column.scores["points", name] = estimate
    column.facts = {
        ("size", "words x dim"): f"{record.words:,} x {record.dim}",
        ("", "bytes a word"): f"{record.bytes_per_word:,.0f}",
        ("training", "seconds"): f"{row.seconds:.1f}",
        ("", "peak MB"): f"{max(each.embedding.peak_mb for each in row.records):,.0f}",
        ("", "seeds"): ",".join(map(str, row.seeds)),
        ("MLflow", "run"): " ".join(each.run_id[:8] for each in row.records),
    }
    if (match := points.seed_match(row.results.values())) is not None:
        column.facts["dimensions", "seed match"] = f"{match:.0f}%"
    return column
