"""Finding groups of words that belong together, and turning axes towards them.

Points are rows of unit length about their mean, the most frequent word first.
"""

from collections.abc import Hashable
from typing import TypeVar

import numpy as np

from harness.embedding import Array, unit_rows

from .geometry import nearest_orthogonal

CLUSTERED_WORDS = 10_000  # rarer words have noisier vectors, and their tightest clusters are lists of names
NEIGHBOURS = 10
CORE = 15  # words
K_MEANS_STEPS = 3
BLOCK = 1000  # directions that are compared with all points at a time

Name = TypeVar("Name", bound=Hashable)


def as_points(vectors: Array) -> Array:
    return unit_rows(vectors - vectors.mean(axis=0))


def towards_clusters(points: Array) -> Array:
    """A rotation that points each pole at a cluster, as far as there are clusters to be had."""
    dims = points.shape[1]
    count = min(2 * dims, len(points) // 2)
    if count == 0:
        return np.eye(dims, dtype=np.float32)
    size = len(points) // count
    centres = k_means(points, densest_places(points, count, min(NEIGHBOURS, size)))
    # A cluster's mean is blurred by words that merely have no better one, so it moves to the core, twice.
    for _ in range(2):
        centres = unit_rows(mean_of_nearest(points, centres, min(CORE, size)))

    targets = np.zeros((dims, dims))
    for dim, pair in enumerate(pair_opposed(dict(enumerate(centres)), dims)):
        for sign, cluster in zip((1, -1), pair, strict=False):
            targets[:, dim] += sign * centres[cluster]
    return nearest_orthogonal(targets).astype(np.float32)


def mean_of_nearest(points: Array, directions: Array, count: int) -> Array:
    """For each direction, the mean of the `count` points that lie furthest along it."""
    count = min(count, len(points))
    means = np.empty_like(directions)
    for start in range(0, len(directions), BLOCK):
        cosines = directions[start : start + BLOCK] @ points.T
        means[start : start + BLOCK] = points[np.argpartition(cosines, -count)[:, -count:]].mean(axis=1)
    return means


def densest_places(points: Array, count: int, neighbours: int) -> Array:
    """The directions of tight neighbourhoods, each unlike those before it.

    Nothing is drawn at random, so vectors that are alike get clusters that are alike.
    """
    means = mean_of_nearest(points, points, neighbours)
    tightness, directions = np.linalg.norm(means, axis=1), unit_rows(means)
    likeness = np.zeros(len(points), np.float32)  # to the nearest place that is taken
    taken = []
    for _ in range(count):
        taken.append(np.argmax(tightness * (1 - likeness**2)))
        likeness = np.maximum(likeness, directions @ directions[taken[-1]])
    return directions[taken]


def k_means(points: Array, centres: Array) -> Array:
    """By cosine. scikit-learn's goes by distance, and so lets one loose cluster take all stray words."""
    for _ in range(K_MEANS_STEPS):
        sums = np.zeros_like(centres)
        np.add.at(sums, (points @ centres.T).argmax(axis=1), points)
        centres = np.where(sums.any(axis=1, keepdims=True), unit_rows(sums), centres)
    return centres


def pair_opposed(directions: dict[Name, Array], dims: int) -> list[tuple[Name, ...]]:
    """As few pairs as make them fit, the most opposed first."""
    names = list(directions)
    pairs_needed = len(names) - dims
    unpaired = [True] * len(names)
    pairs: list[tuple[Name, ...]] = []
    if pairs_needed > 0:
        matrix = np.array(list(directions.values()))
        first, second = np.triu_indices(len(names), 1)
        order = np.argsort((matrix @ matrix.T)[first, second], kind="stable")
        for a, b in zip(first[order].tolist(), second[order].tolist(), strict=True):
            if unpaired[a] and unpaired[b] and len(pairs) < pairs_needed:
                unpaired[a] = unpaired[b] = False
                # The best come first. Alternating keeps them from all going to positive poles.
                pairs.append((names[a], names[b]) if len(pairs) % 2 else (names[b], names[a]))
    return pairs + [(name,) for name, alone in zip(names, unpaired, strict=True) if alone]
