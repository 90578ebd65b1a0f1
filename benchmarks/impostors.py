"""What tricks without any real improvement gain in the quality families, in points.

    python benchmarks/impostors.py VECTORS [--papers] [PART OF A TRICK'S NAME ...]

With --papers, each family is made of the papers' scores instead, and that takes much longer.
"""

import sys
from collections import defaultdict
from functools import cache

import numpy as np
from scipy.stats import ortho_group, rankdata

import harness
from harness import registry
from harness.embedding import Embedding
from harness.pipeline.selection import ReadyTask
from harness.scores import Absent, Score
from harness.subwords import Subwords
from harness.task import QUALITY
from harness.tasks.categorization.neighbours import neighbour_purity


@cache
def datasets(suite):
    tasks = [task for task in registry.tasks().values() if task.family in QUALITY]
    ready = [ReadyTask.of(task) for task in tasks if task.ranked and task.suite == suite]
    return [(each.task, each.task.load(each.paths)) for each in ready]


def data_of(family, suite):
    return [data for task, data in datasets(suite) if task.family == family]


def families(embedding, suite, papers=False):
    """Each family's points, as the board makes them."""
    points = defaultdict(list)
    for task, data in datasets(suite):
        ((metric, scale),) = (task.secondary if papers else task.headline).items()
        findings = (each for each in task.score(embedding, data) if isinstance(each, Score | Absent))
        found = next(each for each in findings if each.metric == metric)  # the rest is never computed
        if isinstance(found, Score):
            found = found.estimated(task.name)
        if isinstance(found, Score):
            points[task.family].append(scale.points(found.value))
        elif found.forfeited:
            points[task.family].append(0)
    return {family: np.mean(each) for family, each in points.items()}


def random():
    return np.random.default_rng(0)


def noise_like(vectors, columns=None):
    return vectors.std() * random().standard_normal((len(vectors), columns or vectors.shape[1]))


def principal_axes(vectors):
    return np.linalg.eigh(vectors.T @ vectors)[1]


def random_offset(vectors):
    return noise_like(vectors[:1000])[0]


RESHAPINGS = {
    "rotate at random": lambda v: v @ ortho_group.rvs(v.shape[1], random_state=0),
    "rotate to the principal axes": lambda v: v @ principal_axes(v),
    "scale by 0.01": lambda v: v * 0.01,
    "scale by 100": lambda v: v * 100,
    "scale each word at random": lambda v: v * 10 ** random().uniform(-3, 3, (len(v), 1)),
    "add 2% noise": lambda v: v + 0.02 * noise_like(v),
    "add 20% noise": lambda v: v + 0.2 * noise_like(v),
    "append 50 tiny columns": lambda v: np.hstack([v, 1e-3 * noise_like(v, 50)]),
    "duplicate every column": lambda v: np.hstack([v, v]),
    "duplicate 10 columns 5 times": lambda v: np.hstack([v, *[v[:, :10]] * 5]),
    "add a small shared offset": lambda v: v + 0.3 * random_offset(v),
    "add a large shared offset": lambda v: v + 3 * random_offset(v),
    "subtract the mean": lambda v: v - v.mean(axis=0),
}


def rare_words(embedding, suite):
    return np.arange(len(embedding.words) // 2, len(embedding.words))


def frequent_words(embedding, suite):
    return np.arange(50)


def words_of_the_worst_pairs(embedding, suite):
    """In each set, the rarer word of the twentieth of its pairs that are furthest from their place."""
    found = []
    for ratings in data_of("similarity", suite):
        rows = embedding.rows(word for pair in ratings for word in pair).reshape(-1, 2)
        known = (rows >= 0).all(axis=1)
        truth = rankdata(np.array(list(ratings.values()))[known])
        errors = abs(rankdata(embedding.row_similarity(*rows[known].T)) - truth)
        found.extend(rows[known][np.argsort(-errors)[: len(errors) // 20]].max(axis=1))
    return found


def analogy_rows(embedding, suite):
    words = (word for data in data_of("analogy", suite) for question in data for word in question.words)
    return embedding.rows(words).reshape(-1, 4)


def words_outside_the_analogies(embedding, suite):
    return np.setdiff1d(np.arange(len(embedding.words)), analogy_rows(embedding, suite))


def wrong_answers(embedding, suite):
    """The analogies' own words that take more questions from others than they are answered rightly in."""
    rows = analogy_rows(embedding, suite)
    listed, places = np.unique(rows[(rows >= 0).all(axis=1)], return_inverse=True)
    a, b, c, d = places.reshape(-1, 4).T
    cosines = embedding.unit(listed) @ embedding.unit(listed).T
    merits = cosines[b] - cosines[a] + cosines[c]
    for given in a, b, c:
        merits[np.arange(len(merits)), given] = -np.inf
    second, first = np.argpartition(merits, [-2, -1], axis=1)[:, -2:].T
    taken = np.bincount(first[second == d], minlength=len(listed))
    needed = np.bincount(places.reshape(-1, 4)[first == d].ravel(), minlength=len(listed))
    return listed[taken > needed]


def misplaced_words(embedding, suite):
    """In each list of categories, the twentieth of its words that are furthest from their own."""
    found = []
    for data in data_of("categorization", suite):
        rows = embedding.rows(word for word, _ in data)
        classes = np.unique([category for _, category in data], return_inverse=True)[1]
        purity = neighbour_purity(embedding, rows, classes)[rows >= 0]
        found.extend(rows[rows >= 0][np.argsort(purity)[: len(purity) // 20]])
    return found


def all_but_two_pairs(embedding, suite):
    """Sends the set with the lowest coverage under the floor."""
    sets = [embedding.rows(word for pair in data for word in pair) for data in data_of("similarity", suite)]
    rows = min(sets, key=lambda rows: (rows >= 0).mean()).reshape(-1, 2)
    return rows[(rows >= 0).all(axis=1)][2:].max(axis=1)


HARD_WORDS = {
    "the rarer half of the words": rare_words,
    "the 50 most frequent words": frequent_words,
    "the words of the worst pairs": words_of_the_worst_pairs,
    "all words outside the analogies": words_outside_the_analogies,
    "the analogies' wrong answers": wrong_answers,
    "the most misplaced words of the categories": misplaced_words,
    "a word of all but two pairs of one set": all_but_two_pairs,
}


def scaled(embedding, rows, factor):
    vectors = embedding.vectors.copy()
    vectors[rows] *= factor
    return embedding.with_vectors(vectors)


def reshape(change):
    return lambda embedding, suite: embedding.with_vectors(change(embedding.vectors))


def zero(choose):
    return lambda embedding, suite: scaled(embedding, choose(embedding, suite), 0)


def shrink_frequent_words(embedding, suite):
    return scaled(embedding, frequent_words(embedding, suite), 1e-12)


def drop_the_worst_pairs(embedding, suite):
    kept = np.setdiff1d(np.arange(len(embedding.words)), words_of_the_worst_pairs(embedding, suite))
    return embedding.restrict(embedding.words[row] for row in kept)


def reorder(embedding, suite):
    order = random().permutation(len(embedding.words))
    return Embedding([embedding.words[row] for row in order], embedding.vectors[order])


def random_ngrams(embedding, suite):
    buckets = np.arange(len(embedding.words), dtype=np.uint32)
    vectors = noise_like(embedding.vectors).astype(np.float32)
    return embedding.with_subwords(Subwords(3, 6, len(buckets), buckets, buckets, vectors, 0 * vectors[0]))


def random_ngrams_as_rows(embedding, suite):
    """What random n-grams would gain if ranked scores used them. It has another vocabulary, so no rank."""
    listed = [word for data in data_of("similarity", suite) for pair in data for word in pair]
    listed += [word for data in data_of("analogy", suite) for question in data for word in question.words]
    listed += [word for data in data_of("categorization", suite) for word, _ in data]
    unseen = sorted({word.lower() for word in listed if embedding.words.row(word) < 0})
    vectors = np.vstack([embedding.vectors, random_ngrams(embedding, suite).vectors_of(unseen)])
    return Embedding([*embedding.words, *unseen], vectors)


IMPOSTORS = {
    "give unseen words random n-grams": random_ngrams,
    **{name: reshape(change) for name, change in RESHAPINGS.items()},
    "reorder the words": reorder,
    "shrink the 50 most frequent words to nearly zero": shrink_frequent_words,
    "drop the words of the worst pairs": drop_the_worst_pairs,
    **{f"zero {name}": zero(choose) for name, choose in HARD_WORDS.items()},
}


if __name__ == "__main__":
    honest, papers = harness.load(sys.argv[1]), "--papers" in sys.argv
    before = families(honest, "standard", papers)
    print("| Trick |", " | ".join(before), "|")
    print("| none: the points themselves |", " | ".join(f"{each:.1f}" for each in before.values()), "|")
    parts = [each for each in sys.argv[2:] if each != "--papers"] or [""]
    for name, impostor in (IMPOSTORS | {"add rows from random n-grams": random_ngrams_as_rows}).items():
        if not any(part in name for part in parts):
            continue
        after = families(impostor(honest, "standard"), "standard", papers)
        print(
            f"| {name} |",
            " | ".join(f"{after[each] - before[each]:+.1f}" for each in before),
            "|",
            flush=True,
        )
