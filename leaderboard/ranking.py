"""From a board's rows to their standings."""

from collections.abc import Collection, Sequence
from statistics import fmean

from harness.results import points
from harness.results.boards import Board, Row
from harness.results.commands import command
from harness.stats import intervals
from harness.stats.pareto import undominated
from harness.task import QUALITY

from .standing import Ranking, Standing

ORDER = (*QUALITY, "interpretability", "fairness")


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
    return _clear_lead(a, b, a.draws.keys()) == 0


def _clear_lead(a: Standing, b: Standing, families: Collection[str]) -> int:
    """1 if b is clearly ahead on the mean of those of these families that both have, and -1 if a is."""
    shared = a.draws.keys() & b.draws.keys() & set(families)
    left, right = points.mean_of(a.draws, shared), points.mean_of(b.draws, shared)
    return 0 if left is None or right is None else clear_sign(intervals.difference(left, right))


def clear_sign(difference: intervals.Estimate) -> int:
    """0 where its interval holds 0, or where it prints as 0, as the rounding errors of a rotation do."""
    if round(difference.value, 2) == 0:
        return 0
    return (round(difference.low, 9) > 0) - (round(difference.high, 9) < 0)


def _mark_front(ranked: Sequence[Standing]) -> None:
    """The Pareto front, less any row whose lead is within the noise while its lag is not."""
    both = [each for each in ranked if {"quality", "interpretability"} <= each.families.keys()]
    pairs = [(each.families["quality"].value, each.families["interpretability"].value) for each in both]
    front = [both[index] for index in undominated(pairs)]
    for standing in front:
        standing.on_front = not any(_beats(rival, standing) for rival in front if rival is not standing)


def _beats(rival: Standing, standing: Standing) -> bool:
    return _clear_lead(standing, rival, QUALITY) + _clear_lead(standing, rival, ["interpretability"]) > 0
