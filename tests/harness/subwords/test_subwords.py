import gzip
import json
import struct

import numpy as np
import pytest
from gensim.models import FastText
from gensim.models.fasttext import ft_ngram_hashes, load_facebook_vectors
from hypothesis import given
from hypothesis import strategies as st

import harness
from harness import InputError
from harness.embedding import Embedding, unit_rows
from harness.io import sources
from harness.method import Context
from harness.methods import Ppa
from harness.pipeline import steps
from harness.subwords.hashing import ngram_hashes
from harness.subwords.merging import merged
from harness.vectors import native, save
from harness.vectors.fasttext import ngram_table

UNSEEN = ["governmentish", "Zürichberg", "žluťoučký", "東京都", "q🙂"]
MODELS = ["lee_fasttext.bin", "lee_fasttext_new.bin", "non_ascii_fasttext.bin", "cp852_fasttext.bin"]


@pytest.fixture(scope="module")
def model():
    whole = harness.load(sources.fetch("gensim:lee_fasttext_new.bin"))
    return whole.restrict(whole.words[:50])


@given(st.lists(st.text(max_size=9), max_size=4), st.integers(1, 4), st.integers(0, 3))
def test_hashes_are_gensims(words, shortest, more):
    hashes, starts = ngram_hashes(words, shortest, shortest + more)
    for word, start, end in zip(words, starts[:-1], starts[1:], strict=True):
        assert hashes[start:end].tolist() == ft_ngram_hashes(word, shortest, shortest + more, 1 << 32)


@pytest.mark.parametrize("name", MODELS)
def test_a_fasttext_model_gives_seen_and_unseen_words_gensims_vectors(name):
    path = sources.fetch(f"gensim:{name}")
    ours, theirs = harness.load(path), load_facebook_vectors(str(path))
    assert list(ours.words) == theirs.index_to_key and np.array_equal(ours.vectors, theirs.vectors)
    spelled = UNSEEN if name.startswith("lee") else [word.lower() for word in UNSEEN]  # only Lee has capitals
    assert np.allclose(ours.vectors_of(UNSEEN), theirs[spelled], atol=1e-6)


def test_a_compressed_model_keeps_its_ngrams(model, write):
    packed = write("model.bin.gz", gzip.compress(sources.fetch("gensim:lee_fasttext_new.bin").read_bytes()))
    assert np.array_equal(harness.load(packed).vectors_of(UNSEEN), model.vectors_of(UNSEEN))


def test_a_model_whose_settings_do_not_fit_its_matrix_is_refused(write):
    content = bytearray(sources.fetch("gensim:lee_fasttext_new.bin").read_bytes())
    struct.pack_into("<i", content, 40, 999)
    with pytest.raises(InputError, match=r"wrong\.bin: the fastText model is damaged.* 999 buckets"):
        harness.load(write("wrong.bin", bytes(content)))


def test_gensims_own_models_keep_their_ngrams_if_they_have_any():
    text = [["the", "cat", "sat"]]
    theirs = FastText(text, vector_size=4, min_count=1, bucket=50, workers=1)
    ours, _ = harness.vectors.loading.as_embedding(theirs)
    assert np.allclose(ours.vectors_of(["cats", "CATS"]), theirs.wv[["cats", "cats"]])
    without = FastText(text, vector_size=4, min_count=1, max_n=0, workers=1)
    assert harness.vectors.loading.as_embedding(without)[0].subwords is None


@pytest.mark.parametrize("name", ["m.emb", "m.bin", "m.txt", "m.vec.gz", "m.kv"])
def test_saving_keeps_unseen_words(model, tmp_path, monkeypatch, name):
    monkeypatch.setenv("HARNESS_ALLOW_PICKLE", "1")
    staged = model.with_subwords(model.subwords.normalised().mapped(2 * np.eye(model.dim), 1).normalised())
    save(staged, tmp_path / name)
    assert np.array_equal(harness.load(tmp_path / name).vectors_of(UNSEEN), staged.vectors_of(UNSEEN))
    save(model.with_subwords(None), tmp_path / name)
    assert harness.load(tmp_path / name).subwords is None


def test_ngrams_beside_other_vectors_are_refused(model, tmp_path):
    save(model, tmp_path / "a.bin")
    save(model.with_vectors(-model.vectors), tmp_path / "b.bin")
    beside = (tmp_path / "a.bin.subwords").rename(tmp_path / "b.bin.subwords")
    whole = beside.read_bytes()
    for content, cause in (whole, "with other vectors"), (whole[:-9], "cut short"), (b"", "not a file of"):
        beside.write_bytes(content)
        with pytest.raises(InputError, match=rf"b\.bin\.subwords: .*{cause}"):
            harness.load(tmp_path / "b.bin")


def test_ngrams_are_refused_beside_short_vectors_whose_rarer_words_changed(model, tmp_path):
    short = model.with_lengths(1e-4)
    save(short, path := tmp_path / "a.bin")
    changed = short.with_vectors(np.vstack([short.vectors[:25], -short.vectors[25:]]))
    changed.to_gensim().save_word2vec_format(str(path), binary=True)
    with pytest.raises(InputError, match="with other vectors"):
        harness.load(path)


@pytest.mark.parametrize(
    ("whole", "damaged"),
    [
        (b'"longest": 6', b'"longest": 2'),
        (b'"buckets": 1000', b'"buckets": 0   '),
        (b'"subwords.vectors": ["<f4", [1000', b'"subwords.vectors": ["<f4", [100 '),
        (b'"subwords.rows"', b'"subwords.r0ws"'),
        (b'"words": ["the",', b'"words": [      '),
    ],
)
def test_a_damaged_header_is_refused(model, tmp_path, write, whole, damaged):
    save(model, tmp_path / "a.emb")
    with pytest.raises(InputError, match=r"b\.emb: the embedding file is damaged"):
        harness.load(write("b.emb", (tmp_path / "a.emb").read_bytes().replace(whole, damaged)))


@pytest.mark.parametrize("version", [1, 2])
def test_earlier_formats_open(write, version):
    header = {"format": version, "dim": 2, "arrays": {"vectors": ["<f4", [1, 2]]}, "comparison": "cosine"}
    header |= {"holdout": None, "counted": True, "labels": [], "taught": [], "words": ["cat"]}
    if version == 2:
        header["rule"] = {"keep_case": True}
    start = b"harness embedding\n" + json.dumps(header).encode() + b"\n"
    read = harness.load(write("old.emb", start + bytes(-len(start) % 64) + struct.pack("<2f", 1, 2)))
    assert read.vectors_of(["cat", "cats"]).tolist() == [[1, 2], [0, 0]]
    assert read.rule.keep_case == (version == 2)


def test_the_size_counts_the_ngrams(model, tmp_path):
    native.write(model, path := tmp_path / "m.emb")
    assert native.bytes_per_word(path, with_subwords=False) == 4 * model.dim
    assert native.bytes_per_word(path) > 4 * model.dim + model.subwords.vectors.nbytes / len(model.words)


def test_any_chain_of_maps_is_followed_exactly(model):
    random = np.random.default_rng(0)
    table, expected = model.subwords, model.subwords.compose(UNSEEN)
    for step in "msnmsmnnm":
        if step == "m":
            matrix, shift = random.normal(size=(table.dim, 7)), random.normal(size=7)
            table, expected = table.mapped(matrix, shift), expected @ matrix + shift
        elif step == "s":
            table, expected = table.scaled(0.5), expected / 2
        else:
            table, expected = table.normalised(), unit_rows(expected)
        assert np.allclose(table.compose(UNSEEN), expected, atol=1e-4)


def test_merging_keeps_what_seen_words_compose_and_averages_the_rest(noise, monkeypatch):
    words = ["cat", "cats", "scatter", "dog", "banana"]
    table = ngram_table(noise(5000).vectors, 3, 4)
    smaller = merged(table, words)
    users = [set(ft_ngram_hashes(word, 3, 4, 5000)) for word in words]
    unused = sorted(set(range(5000)).difference(*users))
    assert np.allclose(smaller.compose(words), table.compose(words), atol=1e-6)
    assert np.allclose(smaller.compose(["xyz"]), table.vectors[unused].mean(axis=0), atol=1e-6)

    embedding = Embedding(words, table.compose(words), subwords=table)
    assert len(steps.transform(Ppa(axes=1), embedding, Context()).subwords.vectors) == 5000
    monkeypatch.setattr(steps, "LARGE_TABLE", 1000)
    after = steps.transform(Ppa(axes=1), embedding, context := Context())
    assert len(after.subwords.vectors) < 12 and "5,000 rows became" in context.notes[0]
