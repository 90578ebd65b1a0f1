"""The paired differences between a board's rows, for the page to show on demand."""

from collections import defaultdict
from collections.abc import Hashable
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from harness.embedding import Array
from harness.results import points
from harness.stats import intervals
from harness.task import QUALITY

from .columns import score_key
from .ranking import clear_sign
from .rounding import digits_for, rounded
from .standing import Ranking, Standing

COMPARED_ROWS = 50  # the best; the pairs grow with the square of this


class Drawn(NamedTuple):
    draws: Array
    data: Hashable  # two rows' draws are of the same thing if this is equal


def paired_differences(ranking: Ranking) -> dict[str, Any]:
    """For rows i < j, under "i-j", a line for each of `keys`: j less i, its interval, and its clear sign."""
    digits = dict.fromkeys(["overall", "quality", *ranking.families], 2)
    for result in ranking.board.tasks.values():
        digits |= {score_key(result, name): 1 + digits_for(scale) for name, scale in result.headline.items()}
    # Runs under earlier rules may have kept no resamples to pair.
    standings = [] if ranking.board.earlier else ranking.standings[:COMPARED_ROWS]
    drawn = [_drawn(each, ranking) for each in standings]
    pairs = {}
    for (i, a), (j, b) in combinations(enumerate(drawn), 2):
        found = _between(a, b, ranking.families)
        pairs[f"{i}-{j}"] = [
            [*(float(rounded(each, places)) for each in found[key]), clear_sign(found[key])]
            if key in found
            else None
            for key, places in digits.items()
        ]
    return {"keys": list(digits), "digits": list(digits.values()), "pairs": pairs}


def _drawn(standing: Standing, ranking: Ranking) -> dict[str, Drawn]:
    """Of each family, and of each dataset's main scores."""
    drawn = {}
    datasets = defaultdict(set)
    for task, results in standing.row.results.items():
        first = results[0]
        if first.ranked:
            datasets[first.family].add((task, first.checksum))
        for metric in first.headline:
            scores = [score for result in results if (score := result.score(metric))]
            if scores and all(score.deviations is not None for score in scores):
                key = score_key(ranking.board.tasks[task], metric)
                drawn[key] = Drawn(np.array([score.draws for score in scores]), first.checksum)
    return drawn | {name: Drawn(draws, frozenset(datasets[name])) for name, draws in standing.draws.items()}


def _between(a: dict[str, Drawn], b: dict[str, Drawn], families: list[str]) -> dict[str, intervals.Estimate]:
    sides = {key: (a[key].draws, b[key].draws) for key in a if key in b and a[key].data == b[key].data}
    shared = [name for name in families if name in a and name in b]
    for mean, parts in ("overall", shared), ("quality", [name for name in shared if name in QUALITY]):
        if all(name in sides for name in parts):
            left, right = (points.mean_of({name: row[name].draws for name in parts}, parts) for row in (a, b))
            if left is not None and right is not None:
                sides[mean] = left, right

    by_seeds = defaultdict(list)  # only draws of one shape can be stacked
    for key, (left, right) in sides.items():
        by_seeds[len(left), len(right)].append(key)
    found: dict[str, intervals.Estimate] = {}
    for keys in by_seeds.values():
        lefts, rights = (np.array([sides[key][side] for key in keys]) for side in (0, 1))
        found.update(zip(keys, intervals.differences(lefts, rights), strict=True))
    return found
