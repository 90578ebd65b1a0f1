"""How often each kind of 95% interval covers a known truth.

    python benchmarks/intervals.py [TRIALS [PART OF A NAME ...]]

A case draws a dataset from a population, and returns its interval and the population's true score. Where no
truth is given, the score depends on the size of the set, and the truth is its mean over sets of that size.
"""

import sys
from itertools import permutations
from math import asin, pi, sqrt
from statistics import NormalDist

import numpy as np

from harness.embedding import Embedding
from harness.scores import Score, measure
from harness.stats import intervals
from harness.stats.concordance import comparisons
from harness.tasks.categorization import task as categorization

NORMAL = NormalDist()


def new_ids(random, count):
    return random.choice(1 << 40, count, replace=False)


def scored(statistic, ids, *columns, units=None):
    score = measure("m", *columns, ids=ids, total=len(ids), statistic=statistic, units=units)
    return score.estimated("task")


def accuracy(random, size, truth):
    return scored("mean", new_ids(random, size), 100 * (random.random(size) < truth / 100)), truth


def graded(random, size, a, b):
    return scored("mean", new_ids(random, size), 100 * random.beta(a, b, size)), 100 * a / (a + b)


def repeated_texts(random, size):
    texts = np.repeat(np.arange(size), random.geometric(0.4, size))
    right = 100 * (random.random(size) < 0.8)[texts]
    return scored("mean", new_ids(random, len(texts)), right, units=new_ids(random, size)[texts]), 80


def weighted(random, size):
    weights = random.exponential(size=size)
    return scored("weighted_mean", new_ids(random, size), 100 * random.beta(2, 3, size), weights), 40


def balanced(random, size):
    group = np.arange(size) % 3 == 0
    right = 100 * (random.random(size) < np.where(group, 0.6, 0.8))
    return scored("balanced_mean", new_ids(random, size), right, group), 70


def f1(random, size):
    truth = random.random(size) < 2 / 3
    guess = random.random(size) < np.where(truth, 0.9, 0.6)
    return scored("f1", new_ids(random, size), truth, guess), 100 * 1.2 / 1.4667


def effect_size(random, size, shift):
    second = np.arange(size) % 2
    values = random.normal(size=size) - shift * second
    return scored("effect_size", new_ids(random, size), values, second), shift / sqrt(1 + shift**2 / 4)


def mean_effect_size(random, size):
    shifts = np.arange(10) / 5
    test, second = np.repeat(np.arange(10), size), np.arange(10 * size) % 2
    values = random.normal(size=10 * size) - shifts[test] * second
    score = scored("mean_effect_size", new_ids(random, 10 * size), values, second, test)
    return score, np.mean(shifts / np.sqrt(1 + shifts**2 / 4))


def gap(random, size, truth):
    second = np.arange(size) % 2
    right = 100 * (random.random(size) < 0.7 + second * truth / 100)
    return scored("gap", new_ids(random, size), right, second), truth


def tpr_gap(random, size, largest):
    gaps = np.linspace(-largest, largest, 28)
    job, female = random.integers(28, size=size), random.integers(2, size=size)
    right = random.random(size) < 0.7 + female * gaps[job] / 100
    guess = np.where(right, job, (job + 1) % 28)
    score = scored("tpr_gap", new_ids(random, size), job, guess, female)
    return score, abs(gaps).mean()


def crossed(random, pairs, share):
    """Standard normal noise for each pair of units, of whose variance they explain this share."""
    effects = random.normal(size=pairs.max() + 1)
    return sqrt(share / 2) * effects[pairs].sum(axis=1) + sqrt(1 - share) * random.normal(size=len(pairs))


def word_pairs(random, size, words):
    """Without a number of words, none recurs."""
    if words is None:
        return np.arange(2 * size).reshape(-1, 2)
    first = random.integers(words, size=size)
    return np.column_stack([first, (first + random.integers(1, words, size)) % words])


def true_correlation(statistic, rho):
    return (
        100
        * {"pearson": rho, "spearman": 6 / pi * asin(rho / 2), "concordance": 0.5 + asin(rho) / pi}[statistic]
    )


def correlations(random, statistic, size, rhos, words, unknown):
    """One score for each of `rhos`, on the same ratings and with much the same errors."""
    pairs = word_pairs(random, size, words)
    ids, units = new_ids(random, size), new_ids(random, pairs.max() + 1)[pairs]
    known = (random.random(pairs.max() + 1) >= unknown)[pairs].all(axis=1)
    ratings, common = crossed(random, pairs, 0.4), crossed(random, pairs, 0.4)
    for rho in rhos:
        errors = sqrt(0.8) * common + sqrt(0.2) * crossed(random, pairs, 0.4)
        columns = rho * ratings + sqrt(1 - rho**2) * errors, ratings
        if statistic == "concordance":
            columns = comparisons(*columns, known)
        yield (
            scored(statistic, ids, *columns, units=units),
            true_correlation(statistic, rho) * (1 - unknown) ** 4,
        )


def correlation(random, statistic, size, rho, words=None, unknown=0):
    return next(correlations(random, statistic, size, [rho], words, unknown))


def between(rows):
    (a, first), (b, second) = rows
    return intervals.difference(a.draws[None], b.draws[None]), second - first


def correlation_difference(random, statistic, size, words, unknown=0):
    return between(correlations(random, statistic, size, [0.6, 0.65], words, unknown))


def analogies(random, sections, size, truths):
    """Each section crosses every two of its pairs of words."""
    one = np.array(list(permutations(range(size), 2)))
    pairs = np.vstack([one + size * section for section in range(sections)])
    units, common = new_ids(random, sections * size)[pairs], crossed(random, pairs, 0.6)
    for truth in truths:
        hardness = sqrt(0.8) * common + sqrt(0.2) * crossed(random, pairs, 0.6)
        right = 100 * (hardness < NORMAL.inv_cdf(truth / 100))
        yield scored("mean", np.arange(len(pairs)), right, units=units), truth


def analogy(random, sections, size, truth):
    return next(analogies(random, sections, size, [truth]))


def analogy_difference(random, sections, size):
    return between(analogies(random, sections, size, [60, 63]))


def accuracy_difference(random, size, truths):
    ids, common = new_ids(random, size), random.normal(size=size)
    rows = []
    for truth in truths:
        hardness = sqrt(0.8) * common + sqrt(0.2) * random.normal(size=size)
        rows.append((scored("mean", ids, 100 * (hardness < NORMAL.inv_cdf(truth / 100))), truth))
    return between(rows)


def clustering(random, metric, categories, size):
    fixed = np.random.default_rng(0)
    centres = fixed.normal(size=(categories, 30)) * fixed.uniform(0.3, 0.8, (categories, 1))
    classes = np.repeat(np.arange(categories), size)
    words = [f"w{index}" for index in range(len(classes))]
    embedding = Embedding(words, centres[classes] + random.normal(size=(len(classes), 30)))
    task = categorization.Categorization(name="categorization/simulated")
    data = list(zip(words, map(str, classes), strict=True))
    if metric == "purity":
        score = next(task.score(embedding, data))
    else:
        score = categorization.neighbours("neighbour_purity", embedding, data)
    return score.estimated(f"task{random.integers(1 << 30)}"), None


ITEMS = 60


def seeded_row(random, ids, items, truth, seeds, noise, per_item):
    """A seed moves all items alike by `noise`, and each item on its own by `per_item`."""
    shifts = noise * random.normal(size=(seeds, 1))
    outcomes = truth + shifts + sqrt(ITEMS) * (items + per_item * random.normal(size=(seeds, ITEMS)))
    return np.array([scored("mean", ids, each).draws for each in outcomes])


def over_seeds(random, seeds, noise):
    """The items give the score a standard error of 1, and `noise` is the deviation of a seed's own shift."""
    row = seeded_row(random, new_ids(random, ITEMS), random.normal(size=ITEMS), 50, seeds, noise, 0.4)
    return intervals.estimate(row), 50


def seeded_difference(random, seeds, noise):
    ids, common = new_ids(random, ITEMS), random.normal(size=ITEMS)
    a, b = (
        seeded_row(random, ids, common + sqrt(0.5) * random.normal(size=ITEMS), truth, count, noise, 0.3)
        for truth, count in zip((50, 52), seeds, strict=True)
    )
    return intervals.difference(a, b), 2


def family(random, seeds):
    """A mean of unlike sets. The seeds of a row differ only item by item."""
    sets = [("concordance", 65, 49), ("spearman", 130, 147), ("concordance", 350, 437)]
    rows = [list(correlations(random, name, size, [0.6] * seeds, words, 0)) for name, size, words in sets]
    draws = np.mean([[score.draws for score, _ in row] for row in rows], axis=0)
    return intervals.estimate(draws), np.mean([row[0][1] for row in rows])


def rank(random, seeds, step, place):
    """Eight rows, each `step` standard errors behind the one before. Their draws are exactly normal."""
    rows = []
    for behind in range(8):
        values = -step * behind + random.normal() + (seeds > 1) * random.normal(size=(seeds, 1))
        rows.append({"family": values + np.append(0, random.normal(size=500))})
    return intervals.ranks(rows)[place - 1], place


def case(function, *arguments):
    name = f"{function.__name__}({', '.join(map(str, arguments))})"
    return name, lambda random: function(random, *arguments)


CASES = dict(
    [
        *(case(accuracy, size, truth) for size in (10, 200, 2000) for truth in (50, 80, 97)),
        case(accuracy, 500, 1),
        *(case(graded, size, *shape) for size in (10, 300) for shape in ((4, 4), (0.5, 5))),
        *(case(function, size) for function in (repeated_texts, weighted, f1) for size in (15, 1700)),
        *(case(balanced, size) for size in (20, 150)),
        *(case(correlation, name, 10, rho) for name in ("spearman", "concordance") for rho in (0, 0.6, 0.9)),
        *(
            case(correlation, name, size, 0.7, words)
            for name in ("spearman", "concordance")
            for size, words in ((30, 39), (65, 49), (353, 437))
        ),
        case(correlation, "concordance", 353, 0.7, 437, 0.1),
        *(case(correlation, "pearson", size, 0.7, words) for size, words in ((10, None), (1379, 2552))),
        *(case(analogy, *shape) for shape in ((1, 10, 60), (1, 30, 60))),
        *(case(clustering, "neighbours", *shape) for shape in ((2, 5), (9, 5), (17, 12))),
        *(case(effect_size, size, shift) for size in (16, 50) for shift in (0, 1.5)),
        case(mean_effect_size, 16),
        *(case(gap, size, truth) for size in (40, 1000) for truth in (0, 5, 20)),
        *(case(accuracy_difference, size, truths) for size in (50, 1000) for truths in ((70, 72), (96, 98))),
        *(
            case(correlation_difference, name, *shape)
            for name in ("spearman", "concordance")
            for shape in ((65, 49), (353, 437))
        ),
        case(correlation_difference, "concordance", 353, 437, 0.1),
        *(case(over_seeds, seeds, noise) for seeds in (2, 3, 5, 10) for noise in (0.2, 1, 5)),
        *(case(seeded_difference, (seeds, seeds), noise) for seeds in (2, 3, 5) for noise in (0.2, 1, 5)),
        case(seeded_difference, (2, 5), 1),
        *(case(family, seeds) for seeds in (1, 3)),
        *(case(rank, seeds, step, place) for seeds in (1, 2) for step in (0.01, 1) for place in (1, 4)),
    ]
)
LARGE = dict(  # these get a quarter of the trials
    [
        case(accuracy, 10_000, 99.9),
        *(case(correlation, name, 3000, 0.7, 751) for name in ("spearman", "concordance")),
        case(correlation_difference, "concordance", 3000, 751),
        *(case(analogy, 14, 38, truth) for truth in (75, 3)),
        case(analogy_difference, 14, 38),
        *(case(clustering, "purity", *shape) for shape in ((9, 5), (17, 12))),
        *(case(tpr_gap, *shape) for shape in ((3000, 0), (3000, 20), (100_000, 20))),
    ]
)
CASES |= LARGE


def coverage(name, trials):
    """The percentage of intervals that hold the truth, among the trials that give a score."""
    random = np.random.default_rng(list(name.encode()))
    found = [CASES[name](random) for _ in range(trials)]
    found = [(each, truth) for each, truth in found if isinstance(each, Score | intervals.Estimate)]
    expected = np.mean([each.value for each, _ in found])
    return 100 * np.mean(
        [each.low <= (expected if truth is None else truth) <= each.high for each, truth in found]
    )


if __name__ == "__main__":
    trials = int(sys.argv[1]) if len(sys.argv) > 1 else 1000
    for name in CASES:
        if any(part in name for part in sys.argv[2:] or [""]):
            print(f"{coverage(name, trials // 4 if name in LARGE else trials):5.1f}  {name}", flush=True)
