import math
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import rankdata

from harness import registry
from harness.embedding import Concept, Pole
from harness.lexicons import concepts
from harness.pipeline.selection import ReadyTask
from harness.pipeline.steps import score
from harness.task import ASSUMED_ORDER, FREQUENT
from harness.tasks.interpretability.concept_recall import share_in_top
from harness.tasks.interpretability.semcat import pole_scores

RECALL, IS = (registry.tasks()[f"interpretability/starter-{name}"] for name in ("concepts", "categories"))


@pytest.mark.parametrize(
    ("ranks", "expected"), [([1, 2, 3, 4], 0), ([1, 2, 3, 4, 30], 83.33), (range(1, 11), 100)]
)
def test_is_on_worked_examples(ranks, expected):
    category = np.array([*(rank - 1 for rank in ranks), *range(500, 520 - len(ranks))])
    scores = pole_scores(np.arange(1000.0, 0, -1)[:, None], np.arange(1000), [category], [5])
    assert scores.ravel() == pytest.approx([expected, 0], abs=0.01)


def test_ties_favour_neither_frequent_words_nor_rare_ones():
    scores = pole_scores(np.ones((5000, 1)), np.arange(5000), [np.arange(20), np.arange(4980, 5000)], [5])
    assert not scores.any()
    assert share_in_top(np.zeros(1), np.zeros(1000)) == 0.01


def test_recall_equals_a_slow_version(trained, values):
    held = np.array([concepts.is_held_out(word) for word in trained.words])
    poles = np.hstack([trained.vectors, -trained.vectors])
    ranks = np.zeros(poles.shape)
    ranks[held], ranks[~held] = rankdata(-poles[held], axis=0), rankdata(-poles[~held], axis=0)
    recalls = []
    for words in concepts.load("starter", trained.words, 600).groups.values():
        rows = trained.words.known(words)
        if held[rows].sum() >= 2:
            best = ranks[rows[~held[rows]]].mean(axis=0).argmin()
            recalls.append((ranks[rows[held[rows]], best] <= math.ceil(held.sum() / 100)).mean())
    assert values(trained, RECALL)["concept_recall"] == pytest.approx(100 * np.mean(recalls))


def test_shuffled_labels_fail_own_pole_recall(trained, values):
    groups = list(concepts.load("starter", trained.words, 600).groups.items())[-24:]
    vectors = trained.vectors.copy()
    for dim, (_, words) in enumerate(groups):
        vectors[trained.words.known(words), dim] += 10

    def own_pole(shift):
        labels = {Pole((dim + shift) % 24, 1): Concept(name, ()) for dim, (name, _) in enumerate(groups)}
        return values(trained.with_vectors(vectors, labels), RECALL)["concept_recall.own_pole"]

    assert own_pole(0) > 90 and own_pole(7) < 10


def test_undefined_scores_give_their_reason(trained):
    def reasons(embedding, task):
        return {each.metric: each.reason for each in score(embedding, ReadyTask.of(task)).absent}

    assert "no negative values" in reasons(trained.with_vectors(abs(trained.vectors)), IS)["is_neg"]
    assert "holdout was off" in reasons(replace(trained, holdout=False), RECALL)["concept_recall"]


def test_measures_say_when_they_assume_the_order(trained, noise):
    outside = replace(noise([*trained.words, *(f"w{n}" for n in range(FREQUENT))], 2), counted=False)
    assert all(score(outside, ReadyTask.of(task)).notes == [ASSUMED_ORDER] for task in (RECALL, IS))
