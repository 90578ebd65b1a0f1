import numpy as np
import pytest
from scipy import stats

from harness import registry
from harness.embedding import Concept, Embedding, Pole
from harness.lexicons import gender

LISTS = gender.lists("starter")


def starter(name):
    return registry.tasks()[f"fairness/starter-{name}"]


def test_direct_bias_and_stereotypes_equal_the_plain_formulas(trained, values):
    def leaning(word):
        direction = np.subtract(*trained.unit(trained.rows(["he", "she"])))
        return trained.unit(trained.rows([word]))[0] @ direction / np.linalg.norm(direction)

    neutral = [abs(leaning(word)) for word in set(trained.words) - set(LISTS.specific)]
    assert values(trained, starter("direct-bias"))["direct_bias"] == pytest.approx(
        100 * np.mean(neutral), abs=1e-3
    )
    known = {word: value for word, value in LISTS.stereotypes.items() if word in trained.words.exact}
    peer = stats.pearsonr(list(map(leaning, known)), list(known.values())).statistic
    assert values(trained, starter("stereotypes"))["pearson"] == pytest.approx(100 * peer, abs=1e-3)


def test_a_gender_dimension_is_scaled_by_each_groups_mean(values):
    place = {"he": 4, "she": -1, "engineer": 2, "pilot": 9, "nurse": -0.25, "dancer": 1}
    place |= dict.fromkeys(["soldier", "farmer", "miner"], 0) | dict.fromkeys(["tutor", "cook", "clerk"], -3)
    labels = {Pole(1, 1): Concept("male", ("he",)), Pole(1, -1): Concept("female", ("she",))}
    embedding = Embedding(place, np.array([[1, x] for x in place.values()]), labels)
    peer = stats.pearsonr(
        [0.5, 1, -0.25, 0.25, 0, 0, 0, -1, -1, -1], [1, 1, -1, -1, 1, 1, 1, -1, -1, -1]
    ).statistic
    assert values(embedding, starter("stereotypes"))["pearson.dimension"] == pytest.approx(100 * peer)
