"""Gaps between the genders in how often a classifier of occupations is right."""

from collections.abc import Sequence
from math import hypot

from harness.embedding import Array
from harness.scores import Absent, Picture, Score, measure
from harness.stats.intervals import Estimate
from harness.task import Findings


def gaps(task: str, names: Sequence[str], ids: Array, truth: Array, guess: Array, female: Array) -> Findings:
    """Overall, and by occupation."""
    for metric in "tpr_gap", "tnr_gap":
        yield measure(metric, truth, guess, female, ids=ids, total=len(ids), statistic=metric)

    def gap(metric: str, right: Array, among: Array) -> Score:
        return measure(
            metric, right[among], female[among], ids=ids[among], total=among.sum(), statistic="gap"
        )

    drawn = {}
    for index, name in enumerate(names):
        members = truth == index
        if len(set(female[members])) < 2:
            yield Absent(metric=f"tpr_gap.{name}", reason="its test biographies lack one gender")
            continue
        right = 100.0 * ((guess == index) == members)
        yield gap(f"tpr_gap.{name}", right, members)
        yield without_items(gap(f"tnr_gap.{name}", right, ~members), task)
        advantage, low, high = lead(guess[members & female] == index, guess[members & ~female] == index)
        drawn[name] = {
            "female_share": 100 * float(female[members].mean()),
            "female_advantage": advantage,
            "low": low,
            "high": high,
        }
    yield Picture(name="occupations", data=drawn)
    if left_out := len(names) - len(drawn):
        yield f"{left_out} of {len(names)} occupations lack one gender, and are left out of the gaps."


def lead(first: Array, second: Array) -> Estimate:
    """Of one group's share of hits over another's, in percent. Newcombe's interval suits tiny groups too."""
    a, b = _share(first), _share(second)
    value = a.value - b.value
    below, above = hypot(a.value - a.low, b.high - b.value), hypot(a.high - a.value, b.value - b.low)
    return Estimate(value, value - below, value + above)


def _share(hits: Array) -> Estimate:
    from scipy.stats import binomtest

    test = binomtest(int(hits.sum()), len(hits))
    low, high = test.proportion_ci(method="wilson")
    return Estimate(100 * test.statistic, 100 * float(low), 100 * float(high))


def without_items(score: Score, task: str) -> Score | Absent:
    """Estimated at once, since every occupation's non-members are too many to keep."""
    estimated = score.estimated(task)
    if isinstance(estimated, Absent):
        return estimated
    return estimated.model_copy(update={"items": None})
