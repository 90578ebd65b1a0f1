"""Similarity, analogy and categorization."""

import numpy as np
import pytest
from gensim.models import KeyedVectors
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics.cluster import contingency_matrix

from harness import registry
from harness.embedding import Embedding
from harness.io import sources
from harness.tasks.analogy import search as analogies
from harness.tasks.categorization import Categorization, in_majority
from harness.tasks.similarity import Similarity


@pytest.fixture(scope="module")
def keyed(trained):
    keyed = KeyedVectors(trained.dim)
    keyed.add_vectors(list(trained.words), trained.vectors)
    return keyed


def test_similarity_equals_gensims(trained, keyed, values):
    peer = keyed.evaluate_word_pairs(sources.fetch("gensim:simlex999.txt"))[1].statistic
    assert values(trained, registry.tasks()["similarity/starter-simlex"])["spearman"] == pytest.approx(
        100 * peer, abs=0.01
    )


def test_a_pair_that_two_sets_share_is_resampled_once(write, noise):
    rows = [(f"w{n}", f"w{n + 50}", n * 7 % 50) for n in range(50)]
    one = write("one.tsv", "".join(f"{a}\t{b}\t{rating}\n" for a, b, rating in rows))
    turned = write("turned.tsv", "".join(f"{b}\t{a}\t{rating}\n" for a, b, rating in rows[::-1]))

    def resamples(name, *files):
        task = Similarity(name=f"similarity/{name}", files=files)
        (score,) = task.score(noise(100, 8), task.load(files))
        return score.items.resample(task.name)

    assert resamples("turned", turned) == pytest.approx(resamples("one", one))
    assert resamples("mean", one, turned) == pytest.approx(resamples("one", one))


def test_the_mean_is_that_of_the_13_sets(mirror, trained, values):
    *sets, mean = (
        task for task in registry.tasks().values() if task.family == "similarity" and task.suite == "standard"
    )
    assert len(sets) == 13
    assert values(trained, mean)["spearman"] == pytest.approx(
        np.mean([values(trained, task)["spearman"] for task in sets])
    )


def test_analogy_equals_gensims_in_every_section(trained, keyed, values):
    found = values(trained, registry.tasks()["analogy/starter-google"])
    total, sections = keyed.evaluate_word_analogies(sources.fetch("gensim:questions-words.txt"))
    assert found["accuracy"] == pytest.approx(100 * total)
    for section in sections[:-1]:
        right, wrong = len(section["correct"]), len(section["incorrect"])
        assert found[f"accuracy.{section['section']}"] == pytest.approx(100 * right / (right + wrong))


def test_3cosmul_equals_gensims(trained, keyed, monkeypatch):
    monkeypatch.setattr(analogies, "BLOCK_CELLS", 100_000)
    given = np.random.default_rng(0).choice(2000, (60, 3), replace=False)
    answers = [
        keyed.most_similar_cosmul([trained.words[b], trained.words[c]], [trained.words[a]], 2)
        for a, b, c in given
    ]
    for place, credit in (0, 1), (1, 0):
        questions = np.column_stack([given, trained.rows(each[place][0] for each in answers)])
        assert (analogies.solve(trained, questions, multiply=True) == credit).all()


def test_analogy_shares_ties_and_passes_over_spellings_and_zero_vectors():
    rows = {"a": [1, 0], "b": [0, 1], "c": [1, 0], "B": [0, 1], "zero": [0, 0], "x": [0, -1], "y": [0, -2]}
    embedding = Embedding(rows, np.array(list(rows.values())))
    assert analogies.solve(embedding, np.array([[0, 1, 2, 5], [0, 1, 2, 6]]), False).tolist() == [0.5, 0.5]


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 3)), min_size=1))
def test_purity_equals_the_contingency_tables(rows):
    clusters, classes = np.array(rows).T
    assert in_majority(clusters, classes).mean() == pytest.approx(
        100 * contingency_matrix(classes, clusters).max(axis=0).sum() / len(rows)
    )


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
