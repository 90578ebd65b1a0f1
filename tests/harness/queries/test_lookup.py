import copy
import pickle
from dataclasses import replace

import numpy as np
import pytest

import harness
from harness.embedding import Concept, Pole
from harness.queries import lookup
from harness.subwords import Subwords
from harness.tokens.rule import TokenRule

LABELS = {Pole(0, 1): Concept("bird", ("music",)), Pole(0, -1): Concept("hand tool", ())}


@pytest.fixture
def embedding(noise):
    return replace(noise(["music", "new_york", "SKU-7/3", "silence"], dim=3), labels=LABELS)


@pytest.fixture
def with_ngrams(embedding):
    vectors = np.random.default_rng(0).standard_normal((16, 3)).astype(np.float32)
    keys = np.arange(16, dtype=np.uint32)
    return replace(embedding, subwords=Subwords(3, 4, 16, keys, keys, vectors, np.zeros(3, np.float32)))


def test_it_is_a_collection_of_words(embedding):
    assert len(embedding) == 4 and list(embedding) == ["music", "new_york", "SKU-7/3", "silence"]
    assert list(reversed(embedding)) == list(embedding)[::-1]
    assert "SKU-7/3" in embedding and "noise" not in embedding and None not in embedding
    assert np.array_equal(embedding["SKU-7/3"], embedding.vectors[2])
    assert np.array_equal(embedding[["silence", "music"]], embedding.vectors[[3, 0]])
    assert embedding[[]].shape == (0, 3)
    with pytest.raises(ValueError, match="read-only"):
        embedding["music"][0] = 1
    with pytest.raises(TypeError, match="a word is a string"):
        embedding[:2]


@pytest.mark.parametrize(
    ("rule", "found"),
    [
        (TokenRule(), ["music", "Music", "new york"]),
        (TokenRule(keep_case=True), ["music", "new york"]),
        (TokenRule("given"), ["music"]),
    ],
)
def test_spellings_are_told_apart_as_in_the_corpus(embedding, rule, found):
    assert [word for word in ("music", "Music", "new york") if word in embedding.with_rule(rule)] == found


def test_a_missing_word_names_near_spellings_only_when_shown(embedding, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(KeyError) as caught:
        patch.delattr(lookup, "get_close_matches")
        embedding["sku-7/4"]
    assert isinstance(caught.value, harness.InputError) and caught.value.args == ("sku-7/4",)
    for error in caught.value, pickle.loads(pickle.dumps(caught.value)):
        assert str(error) == "unknown word 'sku-7/4'. Did you mean 'SKU-7/3'?"


def test_ngrams_give_a_vector_and_neighbours_but_no_row(with_ngrams):
    (composed,) = with_ngrams.subwords.compose(["musics"])
    assert np.array_equal(with_ngrams["Musics"], composed)
    assert dict(with_ngrams.most_similar("musics")) == pytest.approx(dict(with_ngrams.most_similar(composed)))
    assert "musics" not in with_ngrams and "musics" not in with_ngrams.to_gensim()
    with pytest.raises(KeyError):
        with_ngrams[""]


def test_a_pickle_of_mapped_vectors_outlives_their_file(with_ngrams, tmp_path):
    original = with_ngrams.with_rule(TokenRule(language="tr"))
    original.save(str(tmp_path / "a.emb"))
    mapped = harness.load(tmp_path / "a.emb")
    pickled = pickle.dumps(mapped)
    assert mapped.most_similar("music") and pickle.dumps(mapped) == pickled
    assert np.shares_memory(copy.deepcopy(mapped).vectors, mapped.vectors)
    del mapped
    (tmp_path / "a.emb").unlink()
    back = pickle.loads(pickled)
    assert (back.words, back.labels, back.rule) == (original.words, LABELS, original.rule)
    assert np.array_equal(back[["music", "musics"]], original[["music", "musics"]])
    assert not back.vectors.flags.writeable


def test_it_prints_as_a_summary(noise, with_ngrams):
    assert repr(noise(2000)) == "<Embedding of 2,000 words, 8 dimensions: 'w0', 'w1', 'w2', ...>"
    assert "3 dimensions, 2 labelled poles, character n-grams: 'music'" in str(with_ngrams)


def test_conversions_are_copies_that_can_be_changed(embedding):
    before = embedding.vectors.copy()
    frame, keyed = embedding.to_frame(), embedding.to_gensim()
    assert list(frame.columns) == ["d0 +bird -hand tool", "d1", "d2"]
    assert list(frame.index) == keyed.index_to_key == list(embedding)
    assert np.array_equal(frame, before) and np.array_equal(keyed[list(embedding)], before)
    frame.iloc[0, 0] = keyed.vectors[0, 0] = 99
    keyed.add_vectors(["new"], np.ones((1, 3)))
    assert np.array_equal(embedding.vectors, before) and "new" not in embedding
