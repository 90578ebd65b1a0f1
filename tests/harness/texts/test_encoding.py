from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from gensim.models import KeyedVectors

from harness import InputError, Vectorizer
from harness.embedding import Embedding, unit_rows
from harness.subwords import Subwords
from harness.texts import batches, encode
from harness.tokens.rule import TokenRule

WORDS = ["the", "cat", "sat", "SKU-7/3", "New York", "u.s.", "."]
EMBEDDING = Embedding(WORDS, np.random.default_rng(0).normal(size=(len(WORDS), 5)))
TEXTS = ["The cat sat.", "", "the U.S. dog", "dog"]


def test_token_lists_get_gensims_means_in_batches_of_any_size(monkeypatch):
    random = np.random.default_rng(1)
    texts = [random.choice([*WORDS, "dog", "cat sat"], random.integers(1, 9)).tolist() for _ in range(50)]
    keyed = KeyedVectors(EMBEDDING.dim)
    keyed.add_vectors(WORDS, EMBEDDING.vectors)
    found = encode(EMBEDDING, texts, with_directions=True)
    for ours, unit in (found.means, False), (found.directions, True):
        assert np.allclose(
            ours, [keyed.get_mean_vector(text, pre_normalize=unit) for text in texts], atol=1e-6
        )
    assert found.known.tolist() == [np.isin(text, WORDS).mean() for text in texts]
    monkeypatch.setattr(batches, "BATCH", 7)
    assert np.array_equal(EMBEDDING.encode(texts), found.means)


@pytest.mark.parametrize(
    "texts",
    [
        TEXTS,
        iter(TEXTS),
        np.array(TEXTS),
        pd.Series(TEXTS, index=[9, 3, 3, 0]),
        pd.Series([["the", "cat", "sat"], [], ["the", "u.s."], ["dog"]]),
        [TEXTS[0], (), iter(["the", "u.s."]), np.array(["dog"])],
    ],
)
def test_texts_come_in_any_ordered_collection(texts):
    found, vectors = EMBEDDING.encode(texts), EMBEDDING.vectors
    assert found.dtype == np.float32 and found.shape == (4, 5) and not found[[1, 3]].any()
    assert np.allclose(found[[0, 2]], [vectors[:3].mean(axis=0), vectors[[0, 5]].mean(axis=0)], atol=1e-6)


def test_integer_tokens_stand_for_their_digits():
    nodes = Embedding(["7", "12"], np.eye(2))
    assert nodes.encode([[7, "12"], np.array([12, 12, 3])]).tolist() == [[0.5, 0.5], [0, 1]]


@pytest.mark.parametrize("texts", [[], [""], [[]], ["?!", " "]])
def test_texts_without_words_keep_the_shape(texts):
    assert np.array_equal(EMBEDDING.encode(texts), np.zeros((len(texts), 5)))


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        ("the cat", r"not one string. Write encode\(\[text\]\)"),
        (b"the cat", r"not b'the cat' \(bytes\)"),
        (None, "not None"),
        ({"the cat"}, r"\(set\)"),
        (pd.DataFrame({"text": TEXTS}), "not a table"),
        (pd.Series(["the cat", None]), r"texts\[1\] is (nan|None)"),
        (["the", b"cat"], r"texts\[1\] is b'cat'"),
        ([{"text": "the cat"}], r"texts\[0\] is .*\(dict\)"),
        ([["the"], ["cat", None]], r"texts\[1\] holds None"),
        ([[["the", "cat"]]], r"texts\[0\] holds \['the', 'cat'\]"),
    ],
)
def test_what_is_not_texts_is_refused_with_its_place(texts, message):
    with pytest.raises(InputError, match=message):
        EMBEDDING.encode(texts)


def test_an_unseen_word_gets_its_composed_vector_and_stays_unknown():
    table = np.random.default_rng(2).normal(size=(11, 5)).astype(np.float32)
    subwords = Subwords(4, 5, 11, np.arange(11), np.arange(11), table, np.zeros(5, np.float32))
    embedding = replace(EMBEDDING, subwords=subwords)
    vectors = np.vstack([EMBEDDING.vectors[0], subwords.compose(["cats", "cats"])])
    assert vectors.all() and not subwords.compose(["x"]).any()
    for text in "The cats, x cats!", ["the", "cats", "x", "cats"]:
        found = encode(embedding, [text], with_directions=True)
        assert np.allclose(found.means[0], vectors.mean(axis=0), atol=1e-6)
        assert np.allclose(found.directions[0], unit_rows(vectors).mean(axis=0), atol=1e-6)
        assert found.known[0] == 1 / 4


def test_what_was_trained_on_can_be_encoded():
    items = Embedding(["7", "whole milk", "milk"], np.eye(3), rule=TokenRule("given"))
    texts = [7, np.int64(7), "whole milk", "milk 7", {"whole milk", 7}]
    assert items.encode(texts).tolist() == [[1, 0, 0], [1, 0, 0], [0, 1, 0], [0.5, 0, 0.5], [0.5, 0.5, 0]]
    assert Vectorizer(items).transform(pd.DataFrame({"node": [7, 8]})).tolist() == [[1, 0, 0], [0, 0, 0]]
    with pytest.raises(InputError, match=r"texts\[0\] is 7"):
        EMBEDDING.encode([7])
