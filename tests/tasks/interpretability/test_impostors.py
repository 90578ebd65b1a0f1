"""A sample of each kind of impostor. Running impostors.py tries them all."""

import pytest

from harness import registry
from harness.method import Context
from harness.methods import Ica

from .impostors import disguised, family

MOST_GAIN = 1.5

ON_STARTER = [
    "tiny copies of the best axis",
    "jittered copies",
    "tiny cluster scores",
    "full-size cluster scores",
    "the best axis times 1000",
    "only the best axis",
    "positive and negative halves",
    "constant columns",
    "a shift to non-negative",
    "flipped signs",
    "rows scaled by lexicon",
    "spikes on 10 words",
    "hard words averaged",
    "unknown words on top",
    "much noise",
    "words reordered",
    "WordNet memorised, claiming holdout",
    "hard words called taught",
    "holdout called off",
    "random rectified features",
    "hashed words",
    "whitened",
]
ON_GOOGLE_NEWS = [
    "tiny copies of the best axis",
    "tiny cluster scores",
]


@pytest.fixture(scope="module")
def honest_starter(trained):
    return family(trained, "starter")


@pytest.fixture(scope="module")
def honest_news(google_news):
    return family(google_news, "standard")


@pytest.mark.parametrize("name", ON_STARTER)
def test_no_gain_on_the_starter(name, trained, honest_starter):
    assert family(disguised(trained, name, "starter"), "starter") <= honest_starter + MOST_GAIN


@pytest.mark.parametrize("name", ON_GOOGLE_NEWS)
def test_no_gain_on_google_news(name, google_news, honest_news):
    assert family(disguised(google_news, name, "standard"), "standard") <= honest_news + MOST_GAIN


def test_an_honest_rotation_gains_on_google_news(google_news, honest_news):
    assert family(Ica(iterations=8).apply(google_news, Context()), "standard") > honest_news + 10


def test_trained_vectors_beat_noise(trained, noise, honest_starter):
    assert family(noise(trained.words, trained.dim), "starter") < 3 < honest_starter - 5


def test_a_memorised_lexicon_does_fool_the_unranked_recall(trained, values):
    task = registry.tasks()["interpretability/starter-concepts"]
    cheat = disguised(trained, "WordNet memorised, claiming holdout", "starter")
    assert values(cheat, task)["concept_recall"] > 2 * values(trained, task)["concept_recall"]
