"""From scores to points: a row's seeds pooled, and its tasks averaged into families."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from ..embedding import Array
from ..stats import intervals
from ..stats.bootstrap import RESAMPLES
from ..stats.intervals import Estimate
from ..task import QUALITY
from .records import Result

MATCHED_SEEDS = 5  # every pair of them is matched

BySeed = Sequence[Result]  # of one task


class Pooled(NamedTuple):
    """One score over a row's seeds."""

    estimate: Estimate
    coverage: float


def pooled_scores(results: BySeed) -> dict[str, Pooled]:
    """By metric, over the seeds for which it is defined."""
    by_metric = defaultdict(list)
    for result in results:
        for score in result.scores:
            by_metric[score.metric].append(score)
    pooled = {}
    for metric, scores in by_metric.items():
        if len(scores) == 1:
            estimate = Estimate(scores[0].value, scores[0].low, scores[0].high)
        else:
            estimate = intervals.estimate(np.array([score.draws for score in scores]))
        pooled[metric] = Pooled(estimate, fmean(score.coverage for score in scores))
    return pooled


def family_points(tasks: Iterable[BySeed]) -> dict[str, Array]:
    """Each family's draws, a line a seed. An undefined score is left out, unless it was forfeited."""
    families = defaultdict(list)
    scored = set()
    for results in tasks:
        metrics = [_points(results, metric) for metric in results[0].headline]
        if defined := [draws for draws in metrics if draws is not None]:
            families[results[0].family].append(np.mean(defined, axis=0))
        if any(result.score(metric) for result in results for metric in result.headline):
            scored.add(results[0].family)
    return {family: np.mean(draws, axis=0) for family, draws in families.items() if family in scored}


def _points(results: BySeed, metric: str) -> Array | None:
    """A seed for which the score is undefined is given the mean of the others."""
    lines = [_seed_points(result, metric) for result in results]
    if not (defined := [line for line in lines if line is not None]):
        return None
    return np.array([np.mean(defined, axis=0) if line is None else line for line in lines])


def _seed_points(result: Result, metric: str) -> Array | None:
    if score := result.score(metric):
        return result.headline[metric].points(score.draws)
    if any(absent.forfeited for absent in result.absent if absent.metric == metric):
        return np.zeros(1 + RESAMPLES)
    return None


def mean_of(families: Mapping[str, Array], names: Collection[str]) -> Array | None:
    """Of those of these families that are there."""
    found = [draws for name, draws in families.items() if name in names]
    return np.mean(found, axis=0) if found else None


def summarise(families: Mapping[str, Array]) -> dict[str, Estimate]:
    """Each family, and the two means of them: "overall" and "quality"."""
    means = {"overall": mean_of(families, families), "quality": mean_of(families, QUALITY)}
    estimates = {}
    for name, draws in {**families, **means}.items():
        if draws is not None:
            value, low, high = intervals.estimate(draws)
            estimates[name] = Estimate(value, max(low, 0.0), min(high, 100.0))
    return estimates


def seed_match(tasks: Iterable[BySeed]) -> float | None:
    """How well a row's dimensions match from seed to seed, where several seeds have described them."""
    from harness.tasks.interpretability import seeds

    for results in tasks:
        found = [each.data for result in results for each in result.pictures if each.name == seeds.PICTURE]
        if len(found) > 1:
            return seeds.seed_match(found[:MATCHED_SEEDS])
    return None
