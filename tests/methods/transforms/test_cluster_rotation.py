from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import ortho_group

from harness import registry
from harness.cli.inspect import _poles_of
from harness.embedding import Embedding, Pole
from harness.method import Context, EmbeddingSchema
from harness.methods import ClusterRotation, ConceptRotation, Drop, Ica
from harness.methods.core.clusters import pair_opposed
from harness.subwords import Subwords
from harness.vectors import sidecars
from harness.vectors.poles import Reader


def rotate(embedding, seed=1):
    return ClusterRotation().apply(embedding, Context(seed))


def planted(seed):
    """Node `n` is in community `n % 16`. The seed changes the noise and the axes, as in training."""
    vectors = np.vstack([np.eye(8), -np.eye(8)])[np.arange(800) % 16]
    vectors += np.random.default_rng(seed).normal(0, 0.1, vectors.shape)
    return Embedding(map(str, range(800)), vectors @ ortho_group.rvs(8, random_state=seed))


@pytest.fixture(scope="module")
def rotated(trained):
    return rotate(trained)


@pytest.mark.parametrize("seed", [1, 2])
def test_each_planted_community_gets_a_pole_that_its_members_name(seed):
    found = rotate(planted(seed))
    communities = []
    for (dim, sign), label in found.labels.items():
        top = np.argsort(-sign * found.vectors[:, dim])[:50]
        assert label.name == "/".join(map(str, top[:3]))
        communities += set(top % 16)
    assert sorted(communities) == list(range(16))


@given(st.integers(1, 40), st.integers(1, 12), st.integers(1, 40), st.booleans())
def test_every_product_is_kept_on_any_small_vocabulary(words, dim, distinct, has_zero):
    vectors = np.random.default_rng(words).normal(size=(distinct, dim))[np.arange(words) % distinct]
    if has_zero:
        vectors = np.vstack([np.zeros(dim), vectors])
    found = rotate(Embedding(map(str, range(len(vectors))), vectors)).vectors
    assert np.allclose(found @ found.T, vectors @ vectors.T, atol=1e-4)


def test_neither_the_seed_nor_the_inputs_axes_matter():
    before = planted(1)
    turned = before.mapped(ortho_group.rvs(8, random_state=0))
    assert np.allclose(rotate(before).vectors, rotate(turned, seed=2).vectors, atol=1e-4)


def test_the_most_opposed_directions_share_a_dimension():
    directions = dict(zip("abcd", np.array([[1, 0], [0, 1], [-1, 0], [0.6, -0.8]]), strict=True))
    assert [set(pair) for pair in pair_opposed(directions, 3)] == [{"a", "c"}, {"b"}, {"d"}]


def test_it_teaches_nothing_and_forgets_no_earlier_teaching(rotated):
    assert not rotated.taught and rotated.holdout is None
    after = rotate(replace(planted(1), taught={"7"}, holdout=False))
    assert after.taught == {"7"} and after.holdout is False


@pytest.mark.parametrize("name", ["starter-concepts", "starter-intrusion", "starter-recall"])
def test_its_labels_move_no_score(rotated, values, name):
    task = registry.tasks()[f"interpretability/{name}"]
    scores = values(rotated, task)
    assert scores and scores == values(replace(rotated, labels={}), task)


def test_its_labels_can_be_saved_looked_up_and_dropped(rotated, tmp_path):
    sidecars.write(rotated, tmp_path / "v.txt")
    read = Embedding(rotated.words, rotated.vectors)
    for path in filter(lambda path: path.exists(), sidecars.paths_beside(tmp_path / "v.txt")):
        read = sidecars.attach(read, path)
    assert (read.labels, read.taught, read.holdout) == (rotated.labels, frozenset(), None)

    name, reader = rotated.labels[Pole(3, -1)].name, Reader(rotated, "starter")
    assert Pole(3, -1) in _poles_of(name.split("/")[1], reader, "starter")
    assert not any(taught for _, taught in reader.top_words(Pole(3, -1), 10))

    drop = Drop(concept=name)
    assert drop.outline(ClusterRotation().outline(EmbeddingSchema(24))).dim == 23
    assert np.array_equal(drop.apply(rotated, Context()).vectors, np.delete(rotated.vectors, 3, axis=1))


@pytest.mark.parametrize(
    "method", [ClusterRotation(), ConceptRotation(concepts="starter"), Ica(iterations=3)], ids=repr
)
def test_an_unseen_word_keeps_its_place_among_the_seen(trained, method):
    # Every n-gram has the vector of word 5, so an unseen word has to follow that word.
    only = np.zeros(1, np.uint32)
    subwords = Subwords(3, 3, 1, only, only.astype(int), trained.vectors[5:6], np.zeros(24, np.float32))
    found = method.apply(replace(trained, subwords=subwords), Context())
    unseen = found.vectors_of(["zzyzx"])[0]
    assert np.allclose(unseen / np.linalg.norm(unseen), found.unit()[5], atol=1e-4)
