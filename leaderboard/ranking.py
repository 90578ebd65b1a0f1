"""From a board's rows to their standings."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean

from harness.embedding import Array
from harness.results import points
from harness.results.boards import Board, Row
from harness.results.commands import command
from harness.results.points import Pooled
from harness.stats import intervals
from harness.stats.intervals import Estimate
from harness.stats.pareto import undominated
from harness.task import QUALITY

ORDER = (*QUALITY, "interpretability", "fairness")
RULE = (
    "Each ranked score becomes 0 to 100 points, more being better. A family is the mean of its datasets, and "
    "overall is the mean of the families. Quality is the mean of similarity, analogy, classification and "
    "categorization. A score that is undefined for a method is left out, and two rows are compared on the "
    "families that both have. Intervals are 95%, over items, paired across rows, and over seeds."
)


@dataclass(eq=False)
class Standing:
    """A row's points come from its own results alone. Only its rank and ties depend on other rows."""

    row: Row
    scores: dict[tuple[str, str], Pooled]  # by task id and metric
    draws: dict[str, Array]  # by family
    families: dict[str, Estimate]  # with "overall" and "quality"
    coverage: float
    seed_match: float | None
    missing: list[str]  # ranked tasks that it was not scored on
    unranked: str  # why, or empty
    remedy: str  # the command that would have it ranked, if there is one
    rank: Estimate | None = None
    tied_with: list["Standing"] = field(default_factory=list)
    on_front: bool = False

    def points(self, family: str) -> float | None:
        return self.families[family].value if family in self.families else None


@dataclass
class Ranking:
    board: Board
    standings: list[Standing]  # best first
    families: list[str]

    @property
    def verdict(self) -> str:
        """What leads, and what cannot be told from it."""
        if self.board.earlier:
            return (
                "These runs were scored under earlier rules. `harness rescore` brings them into the ranking."
            )
        ranked = [each for each in self.standings if each.rank]
        if len(ranked) < 2:
            return ""
        leader = ranked[0]
        if not leader.tied_with:
            return f"{leader.row.label} leads every other row by more than the noise."
        others = "; ".join(each.row.label for each in leader.tied_with)
        return f"{leader.row.label} comes first, but cannot be told apart from: {others}."


def rank(board: Board) -> Ranking:
    standings = [_standing(row, board) for row in board.rows]
    ranked = [each for each in standings if not each.unranked]
    if ranked:
        for standing, place in zip(ranked, intervals.ranks([each.draws for each in ranked]), strict=True):
            standing.rank = place
    standings.sort(key=_order)
    ranked.sort(key=_order)
    _mark_ties(ranked)
    _mark_front(ranked)
    found = {family for each in standings for family in each.draws}
    families = [name for name in ORDER if name in found] + sorted(found.difference(ORDER))
    return Ranking(board, standings, families)


def _order(standing: Standing) -> tuple[bool, float, float, str]:
    place = standing.rank.value if standing.rank else 0
    return standing.rank is None, place, -(standing.points("overall") or 0), standing.row.label


def _standing(row: Row, board: Board) -> Standing:
    scores = {
        (task, metric): pooled
        for task, results in row.results.items()
        for metric, pooled in points.pooled_scores(results).items()
    }
    counted = {task: results for task, results in row.results.items() if results[0].ranked}
    draws = points.family_points(counted.values())
    coverages = [
        pooled.coverage
        for (task, metric), pooled in scores.items()
        if task in counted and metric in counted[task][0].headline
    ]
    missing = board.missing(row)
    remedy = ""
    if board.earlier:
        unranked, remedy = "scored under earlier rules", "harness rescore"
    elif row.superseded:
        unranked, remedy = "made by earlier code", board.command(row)
    elif row.first.vocabulary != board.vocabulary:
        unranked = "another vocabulary"
    elif any(each[0].checksum != board.tasks[task].checksum for task, each in counted.items()):
        unranked = "another copy of a dataset"
    elif missing:
        unranked, remedy = "incomplete", command(row.first, row.seeds, missing)
    else:
        unranked = "" if draws else "no ranked score"
    return Standing(
        row=row,
        scores=scores,
        draws=draws,
        families=points.summarise(draws),
        coverage=fmean(coverages) if coverages else 0,
        seed_match=points.seed_match(row.results.values()),
        missing=[result.task for result in missing],
        unranked=unranked,
        remedy=remedy,
    )


def _mark_ties(ranked: Sequence[Standing]) -> None:
    for index, better in enumerate(ranked):
        for worse in ranked[index + 1 :]:
            if _cannot_be_told_apart(better, worse):
                better.tied_with.append(worse)
                worse.tied_with.append(better)


def _cannot_be_told_apart(a: Standing, b: Standing) -> bool:
    first, second = a.families["overall"], b.families["overall"]
    widths = first.high - first.low + second.high - second.low
    if a.draws.keys() == b.draws.keys() and abs(first.value - second.value) > widths:
        return False  # no pairing widens an interval this much, and most pairs of a large board end here
    shared = a.draws.keys() & b.draws.keys()
    left, right = points.mean_of(a.draws, shared), points.mean_of(b.draws, shared)
    if left is None or right is None:
        return True
    difference = intervals.difference(left, right)
    return round(difference.low, 9) <= 0 <= round(difference.high, 9)


def _mark_front(ranked: Sequence[Standing]) -> None:
    both = [each for each in ranked if {"quality", "interpretability"} <= each.families.keys()]
    pairs = [(each.families["quality"].value, each.families["interpretability"].value) for each in both]
    for index in undominated(pairs):
        both[index].on_front = True
