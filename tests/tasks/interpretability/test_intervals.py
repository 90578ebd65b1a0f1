"""Run this file as a module for the long simulation, with the number of worlds as its argument."""

import sys
from statistics import fmean

import pytest

from .worlds import INTRUSION, RECALL, world


def coverage(task, worlds, **shape):
    """The truth is the mean score of all worlds, each of which draws its own words and dimensions."""
    scores = [world(seed=seed, **shape).score(task) for seed in range(worlds)]
    truth = fmean(score.value for score in scores)
    return 100 * fmean(score.low <= truth <= score.high for score in scores)


@pytest.mark.parametrize("task", [INTRUSION, RECALL], ids=["intrusion", "recall"])
def test_the_interval_covers_the_truth(task):
    assert 88 <= coverage(task, 60, dim=50, words=2000) < 100  # 60 worlds can tell no more than this


if __name__ == "__main__":
    for shape in {"dim": 50, "words": 2000}, {"dim": 150, "words": 8000}, {"dim": 100, "one_sided": True}:
        print(shape, [coverage(task, int(sys.argv[1]), **shape) for task in (INTRUSION, RECALL)], flush=True)
