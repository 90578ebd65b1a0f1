"""The texts of the shapes benchmark. Each function gives lines of tokens, the same ones on every call.

Synthetic items are letters and digits only, so that the tokeniser keeps them whole.
"""

import os
from itertools import islice
from pathlib import Path

import numpy as np

from harness.corpus import Corpus
from harness.io import sources

ENGLISH, GERMAN = "corpora/enwiki-2015-part2.txt.xz", "corpora/de-novels.txt.xz"
EDGES = "graphs/BlogCatalog.edg"


def dataset(name):
    """The graph and the German files are not among those that the harness downloads."""
    if name in sources.catalogue():
        return sources.fetch(name)
    path = Path(os.environ.get("HARNESS_DATA", "")).expanduser() / name
    if not path.is_file():
        raise FileNotFoundError(f"This shape needs {name} in the folder that HARNESS_DATA names")
    return path


def prose(source, tokens):
    """The start of a real corpus. Line ends count as tokens."""
    corpus = Corpus.find([str(dataset(source))])
    spellings = np.array([*corpus.words(), "\n"], object)
    return filter(None, map(str.split, " ".join(spellings[corpus.ids(0, tokens)]).split("\n")))


def cut_prose(source, tokens):
    """Prose cut into lines of up to 20 tokens and shuffled: a tweet's length, but not its language."""
    random, lines = np.random.default_rng(0), []
    for line in map(iter, prose(source, tokens)):
        while piece := list(islice(line, random.integers(4, 21))):
            lines.append(piece)
    random.shuffle(lines)
    return lines


def category_of(item):
    return int(item[1:].partition("i")[0])


def baskets(size, lines, items, categories, loyalty, every_item=False):
    """Synthetic. A line has a category, and each item is of it with chance `loyalty`, or else of any.

    Item `c7i0` is the most frequent of category 7. Frequencies follow Zipf's law, both among the
    categories and within each. `every_item` adds lines that hold each item once.
    """
    random, members = np.random.default_rng(0), items // categories
    chosen = np.where(
        random.random((lines, size)) < loyalty,
        _zipf(random, categories, (lines, 1)),
        _zipf(random, categories, (lines, size)),
    )
    ids = chosen * members + _zipf(random, members, (lines, size))
    if every_item:
        each = random.permuted(np.arange(items).reshape(categories, members), axis=1)
        ids = random.permutation(np.vstack([ids, each.reshape(-1, size)]))
    return np.array([f"c{item // members}i{item % members}" for item in range(items)], object)[ids]


def _zipf(random, count, shape):
    weights = 1 / np.arange(1, count + 1)
    return random.choice(count, shape, p=weights / weights.sum())


def planted_cosines(states):
    """Of random directions in eight dimensions, one for each state of `chain`."""
    places = np.random.default_rng(1).standard_normal((states, 8))
    places /= np.linalg.norm(places, axis=1, keepdims=True)
    return places @ places.T


def chain(states, lines, length):
    """Synthetic. A Markov chain over `s0`, `s1`, ..., which prefers states that are frequent or near."""
    random = np.random.default_rng(0)
    weights = np.exp(2 * planted_cosines(states)) / np.arange(1, states + 1)
    thresholds = (weights.cumsum(axis=1) / weights.sum(axis=1, keepdims=True))[:, :-1]
    steps = [random.integers(states, size=lines)]
    while len(steps) < length:
        steps.append((random.random((lines, 1)) > thresholds[steps[-1]]).sum(axis=1))
    return np.array([f"s{state}" for state in range(states)], object)[np.transpose(steps)]


def walks(per_node, length):
    """Uniform random walks over BlogCatalog, as DeepWalk takes them. Node 7 is `n7`."""
    random, edges = np.random.default_rng(0), np.loadtxt(dataset(EDGES), int)
    edges = np.unique(np.vstack([edges, edges[:, ::-1]]), axis=0)
    degrees = np.bincount(edges[:, 0])
    first_edges = degrees.cumsum() - degrees
    steps = [np.concatenate([random.permutation(np.flatnonzero(degrees)) for _ in range(per_node)])]
    while len(steps) < length:
        steps.append(edges[first_edges[steps[-1]] + random.integers(degrees[steps[-1]]), 1])
    return np.array([f"n{node}" for node in range(len(degrees))], object)[np.transpose(steps)]
