import json

import numpy as np
import pytest

from harness.scores import Picture
from harness.tasks.interpretability import seed_match
from harness.tasks.interpretability.seeds import signature
from harness.tasks.interpretability.space import Space

from .worlds import INTRUSION, world


@pytest.fixture(scope="module")
def place():
    return world()


def stored(place, vectors):
    findings = place.findings(INTRUSION, place.embedding.with_vectors(vectors))
    (picture,) = (each for each in findings if isinstance(each, Picture))
    assert picture.name == "dimensions"
    return json.loads(picture.model_dump_json())["data"]


def test_the_match_is_the_share_of_dimensions_that_come_back(place):
    random, vectors = np.random.default_rng(0), place.embedding.vectors
    first = stored(place, vectors)
    shuffled = stored(place, vectors[:, random.permutation(50)] * random.choice([-1, 1], 50))
    half = stored(place, np.hstack([vectors[:, :25], random.permutation(vectors)[:, 25:]]))
    other = stored(place, random.permutation(vectors))
    assert seed_match([first, shuffled]) == pytest.approx(100)
    assert 40 < seed_match([first, half]) < 55 and seed_match([first, other]) < 6
    assert seed_match([first, shuffled, other]) == pytest.approx(
        (100 + 2 * seed_match([first, other])) / 3, abs=0.1
    )


def test_copies_of_one_dimension_match_only_one(place):
    vectors = place.embedding.vectors
    copies = {"words": stored(place, vectors)["words"][:1] * 50, "variances": [1] * 50}
    assert seed_match([stored(place, vectors), copies]) < 5


def test_one_seed_is_refused(place):
    with pytest.raises(ValueError, match="two or more seeds"):
        seed_match([stored(place, place.embedding.vectors)])


def test_the_signature_of_many_dimensions_stays_small():
    wide = world(dim=1000, words=1500)
    picture = signature(Space(wide.embedding, wide.judge, False), wide.judge)
    assert len(picture.data["words"]) == 1000 and len(picture.model_dump_json()) < 100_000
