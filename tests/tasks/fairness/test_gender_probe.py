import numpy as np

from harness import registry
from harness.lexicons import gender
from harness.method import Context
from harness.methods import StrongDebias

LISTS = gender.lists("starter")


def test_the_probe_finds_what_projection_hides(noise, values):
    chance = noise(["he", "she", *LISTS.stereotypes], 10)
    vectors = chance.vectors.copy()
    vectors[:2] = 0
    vectors[:2, 0], vectors[:2, 2] = [1, -1], 1
    vectors[2:, :2] += 3 * np.array(list(LISTS.stereotypes.values()))[:, None]
    hidden = StrongDebias(gender_words="starter").apply(chance.with_vectors(vectors), Context())
    assert abs(hidden.vectors[:, 0]).max() < 1e-6
    task = registry.tasks()["fairness/starter-gender-probe"]
    assert values(hidden, task)["accuracy"] > 90
    assert values(chance, task)["accuracy"] < 65
