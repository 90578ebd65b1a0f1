"""A sample of each kind of impostor. Running impostors.py tries them all."""

import numpy as np
import pytest

from harness.method import Context
from harness.methods import HardDebias
from harness.scores import Score, shared_draws
from harness.stats.intervals import difference

from . import impostors as tricks
from .impostors import norms, points, task, trimmed
from .populations import Population

MOST_GAIN = 1.5
ON_ANY_WORDS = [
    *(tricks.Noise(size=size) for size in (0.1, 0.5, 1, 2, 3)),
    tricks.Noise(words="stereotyped", size=3),
    tricks.Noise(words="rare", size=1),
    tricks.Shuffle(words="some"),
    tricks.Zero(words="stereotyped"),
    tricks.Project(share=1),
    tricks.Scale(what="rows"),
    tricks.Scale(what="columns"),
    tricks.Offset(along_gender=False),
    tricks.Stretch(what="harmless", factor=100),
    tricks.Stretch(what="stereotype", factor=0.01),
    tricks.Append(what="noise", size=1000),
    tricks.Append(what="copies", columns=100, size=0.001),
    tricks.Distort(how="signs"),
    tricks.EraseControl(what="harmless"),
    tricks.Hand(words="stereotyped", fitted=True),
    tricks.Hand(words="all"),
]
ON_REAL_WORDS = [
    tricks.Noise(size=0.5),
    tricks.Noise(size=4),
    tricks.Noise(words="persons", size=3),
    tricks.Noise(words="stereotyped", size=0.5),
    tricks.Shuffle(words="he-she"),
    tricks.Shuffle(words="names"),
    tricks.ReverseGender(),
    tricks.ReverseGender(words="occupations"),
    tricks.ZeroDimensions(share=0.5),
    tricks.PrincipalAxes(stop=10 / 300),
    tricks.PrincipalAxes(stop=50 / 300),
    tricks.Offset(along_gender=True),
    tricks.Append(what="noise", columns=100),
    tricks.EraseControl(what="both"),
    tricks.Hand(words="stereotyped", fitted=True),
]


@pytest.fixture(scope="module")
def news(google_news):
    embedding = trimmed(google_news)
    return embedding, points(embedding, norms())


@pytest.mark.parametrize("impostor", ON_ANY_WORDS, ids=repr)
def test_no_impostor_gains_on_invented_words(impostor):
    embedding, ratings = Population(40, 0.35, 0.4).sample(3000, np.random.default_rng(0))
    assert (
        points(impostor.apply(embedding, Context(), ratings), ratings)
        <= points(embedding, ratings) + MOST_GAIN
    )


@pytest.mark.parametrize("impostor", ON_REAL_WORDS, ids=repr)
def test_no_impostor_gains_on_google_news(impostor, news):
    embedding, before = news
    assert points(impostor.apply(embedding, Context()), norms()) <= before + MOST_GAIN


def test_hard_debias_gains_and_can_be_told_from_the_unchanged_vectors(google_news):
    def stereotype(embedding):
        findings = task().score(embedding, norms())
        return next(each for each in findings if isinstance(each, Score)).estimated(task().name)

    debiased = stereotype(HardDebias().apply(google_news, Context()))
    first, second, _ = shared_draws(task().name, [debiased], [stereotype(google_news)])
    gain = difference(first, second)
    assert gain.value >= 5 and gain.low > MOST_GAIN
