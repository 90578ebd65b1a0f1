from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.neighbors import NearestNeighbors

from harness.tasks.categorization import neighbours
from harness.tasks.categorization.task import Categorization, in_majority


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 3)), min_size=1))
def test_purity_counts_the_largest_class_of_each_cluster(rows):
    clusters, classes = np.array(rows).T
    largest = sum(max(Counter(classes[clusters == each]).values()) for each in set(clusters))
    assert in_majority(clusters, classes).mean() == pytest.approx(100 * largest / len(rows))


def test_neighbour_purity_equals_a_search_for_each_word(noise, monkeypatch):
    monkeypatch.setattr(neighbours, "WORDS_AT_ONCE", 4)
    embedding, classes = noise(40, 4), np.repeat([0, 1, 2], [5, 15, 20])
    nearest = NearestNeighbors(metric="cosine").fit(embedding.vectors).kneighbors(n_neighbors=39)[1]
    shares = [
        (classes[line[: (classes == own).sum() - 1]] == own).mean()
        for line, own in zip(nearest, classes, strict=True)
    ]
    found = neighbours.neighbour_purity(embedding, np.arange(40), classes)
    assert found.mean() == pytest.approx(100 * np.mean(shares))


def test_equal_vectors_score_chance_and_unknown_words_are_misses(noise):
    embedding, classes = noise(20), np.arange(20) % 2
    alike = embedding.with_vectors(np.ones((20, 3)))
    assert neighbours.neighbour_purity(alike, np.arange(20), classes) == pytest.approx(100 * 9 / 19)
    perfect, half = (
        embedding.with_vectors(np.eye(2)[classes]),
        np.where(np.arange(20) < 10, np.arange(20), -1),
    )
    assert neighbours.neighbour_purity(perfect, half, classes) == pytest.approx([100 * 4 / 9] * 10 + [0] * 10)


@pytest.mark.parametrize("co_clustering", [False, True])
def test_planted_categories_are_pure_and_noise_is_not(write, values, noise, co_clustering):
    path = write("c.csv", "".join(f"w{index},kind{index % 3}\n" for index in range(90)))
    task, chance = (
        Categorization(name="categorization:c", files=(path,), co_clustering=co_clustering),
        noise(90, 12),
    )
    planted = chance.with_vectors(np.tile(np.eye(3), (30, 4)) + chance.vectors / 20)
    assert values(planted, task)["purity"] == values(planted, task)["adjusted_rand"] == 100
    assert values(chance, task)["purity"] < 55
    assert values(planted, task)["neighbour_purity"] == 100 and values(chance, task)["neighbour_purity"] < 40
