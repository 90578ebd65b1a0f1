import gzip
import io
import json
import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from gensim.models import KeyedVectors, fasttext
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from safetensors.numpy import save_file

import harness
from harness import InputError, vectors
from harness.embedding import Concept, Embedding, Pole
from harness.io import sources
from harness.method import Context
from harness.methods import BinaryPpa
from harness.vectors import VectorFile, native, word2vec

ROWS = "the 0.5 -1e-2\ncat +1.0 2.5\n"
MATRIX = np.float32([[0.5, -0.01], [1, 2.5]])
BINARY = b"2 2\nthe " + MATRIX[0].tobytes() + b"\ncat " + MATRIX[1].tobytes() + b"\n"
FORMS = {
    "glove": ROWS,
    "header": f"2 2\n{ROWS}",
    "trailing spaces": f"2 2 \n{ROWS}".replace("\n", " \n"),
    "windows": f"\ufeff2 2\n{ROWS}\n".replace("\n", "\r\n"),
    "no last newline": ROWS.strip(),
    "blank lines": f"\n{ROWS}".replace("\n", "\n\n"),
    "tabs": ROWS.replace(" ", "\t"),
    "decimal commas": ROWS.replace(".", ","),
    "utf-16": ROWS.encode("utf-16"),
    "gzip": gzip.compress(ROWS.encode()),
    "binary": BINARY,
    "binary without newlines": BINARY.replace(b"\ncat", b"cat")[:-1],
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_vectors(write, form):
    embedding = harness.load(write("vectors.dat", FORMS[form]))
    assert list(embedding.words) == ["the", "cat"]
    assert np.array_equal(embedding.vectors, MATRIX)


@given(
    st.lists(
        st.text(st.characters(codec="utf-8", exclude_categories=["Cc", "Cf", "Z"]), min_size=1),
        min_size=4,
        max_size=4,
    ),
    arrays(np.float32, (4, 3), elements=st.floats(width=32, allow_nan=False, allow_infinity=False)),
    st.sampled_from(["{!r}", "{:.9e}", "{:.9G}", "binary"]),
)
def test_what_is_written_is_read_exactly(words, matrix, style):
    def numbers(row):
        return row.tobytes() if style == "binary" else " ".join(map(style.format, row.tolist())).encode()

    content = b"4 3\n" + b"".join(
        f"{word} ".encode() + numbers(row) + b"\n" for word, row in zip(words, matrix, strict=True)
    )
    found, read = word2vec.read(Path("x"), io.BytesIO(content))
    assert [word.decode() for word in found] == words
    assert np.array_equal(read, matrix)


def test_words_with_spaces_are_kept_whole_and_survive_saving_or_are_refused(write, tmp_path):
    embedding = harness.load(
        write("v.txt", ROWS + ". . . 0.1 0.2\nroute 66 0.3 0.4\na\u00a0b 1.0 1.0\n1984 2.0 2.0\n")
    )
    assert embedding.words[2:] == [". . .", "route 66", "a\u00a0b", "1984"]
    vectors.save(embedding, tmp_path / "v.emb")
    assert harness.load(tmp_path / "v.emb").words == embedding.words
    with pytest.raises(InputError, match="cannot hold the space"):
        vectors.save(embedding, tmp_path / "v.bin")
    assert not (tmp_path / "v.bin").exists()
    with pytest.raises(InputError, match="cannot hold the empty word"):
        harness.Embedding(["", "a"], np.eye(2)).save(tmp_path / "empty.txt")


def test_repeated_and_broken_words_are_reported(write):
    file = VectorFile.find(str(write("v.txt", ROWS.encode() + b"the 9 9\ncaf\xc3 1 1\n")))
    embedding = native.read(file.path)
    assert list(embedding.words) == ["the", "cat", "caf\\xc3"] and embedding.vectors[0, 0] == 0.5
    assert "1 (caf\\xc3)" in file.notes[0] and file.notes[1].endswith("kept: 1.")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f"3 2\n{ROWS}", "line 1: the header promises 3 words, but the file holds 2"),
        (f"1000000000000 2\n{ROWS}", "promises 1000000000000 words, but the file holds 2"),
        (f"2 300\n{ROWS}", "line 2: 2 numbers where 300"),
        (f"2 1000000000\n{ROWS}", "1,000,000,000 dimensions"),
        (f"{ROWS}dog 1.0", "line 3: 1 numbers where 2"),
        (f"{ROWS}dog 1.0 2.0 3.0\n", "line 3: 3 numbers where 2"),
        (f"{ROWS}dog nan 1\n", "line 3: .*NaN or infinity"),
        (f"{ROWS}dog 1e39 1\n", "line 3: .*NaN or infinity"),
        (BINARY[:-4], "word 2: the file is cut short: 1 numbers where 2"),
        (BINARY.replace(MATRIX[1, :1].tobytes(), np.float32("inf").tobytes()), "word 2: .*infinity"),
        (ROWS.replace("\n", "\r"), "bare carriage return"),
        ("<html>Not found</html>", "not a file of vectors"),
        ("", "not a file of vectors"),
    ],
)
def test_faulty_files_are_refused_with_the_place_and_the_counts(write, content, message):
    with pytest.raises(InputError, match=f"bad.vec.*{message}"):
        harness.load(write("bad.vec", content))


def test_a_pickle_is_opened_only_on_request(noise, tmp_path, write, monkeypatch):
    class Trap:
        def __reduce__(self):
            return Path.touch, (tmp_path / "sprung",)

    with pytest.raises(InputError, match="HARNESS_ALLOW_PICKLE"):
        harness.load(write("trap.bin", pickle.dumps(Trap())))
    assert not (tmp_path / "sprung").exists()
    vectors.save(noise(), tmp_path / "v.kv")
    monkeypatch.setenv("HARNESS_ALLOW_PICKLE", "1")
    assert np.array_equal(harness.load(tmp_path / "v.kv").vectors, noise().vectors)


@pytest.mark.parametrize("name", ["v.bin", "v.txt", "v.bin.gz", "v.kv"])
def test_saved_files_open_in_gensim_with_labels_beside_them(noise, tmp_path, name):
    embedding = replace(noise(), labels={Pole(3, -1): Concept("=1+1", ("w1", "w2"))})
    vectors.save(embedding, path := tmp_path / name)
    keyed = (
        KeyedVectors.load(str(path))
        if "kv" in name
        else KeyedVectors.load_word2vec_format(path, binary="bin" in name)
    )
    assert keyed.index_to_key == list(embedding.words) and np.array_equal(keyed.vectors, embedding.vectors)
    assert (tmp_path / f"{name}.labels.tsv").read_text().splitlines()[1] == "3\tnegative\t'=1+1\tw1 w2"


@pytest.mark.parametrize(("form", "most_bytes"), [("dense", 256), ("sparse", 40), ("bits", 12)])
def test_our_format_keeps_everything(noise, tmp_path, form, most_bytes):
    embedding = noise(1000, 64)
    if form == "sparse":
        embedding = Embedding(
            embedding.words, embedding.vectors * (embedding.vectors > 1.5), comparison="jensen-shannon"
        )
    if form == "bits":
        embedding = BinaryPpa().apply(embedding, Context())
    embedding = embedding.after_teaching({Pole(0, 1): Concept("a", ("w1",))}, holdout=True)
    vectors.save(embedding, path := tmp_path / "v.emb")
    read = harness.load(path)
    assert np.array_equal(read.vectors, embedding.vectors) and native.bytes_per_word(path) <= most_bytes
    for name in "words", "labels", "taught", "holdout", "comparison", "counted":
        assert getattr(read, name) == getattr(embedding, name)
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(InputError, match="cut short"):
        harness.load(path)


def test_fasttext_files_read_as_in_gensim():
    for name, load in (
        ("lee_fasttext.bin", fasttext.load_facebook_vectors),
        ("lee_fasttext.vec", KeyedVectors.load_word2vec_format),
    ):
        ours, theirs = (
            harness.load(sources.fetch(f"gensim:{name}")),
            load(str(sources.fetch(f"gensim:{name}"))),
        )
        assert list(ours.words) == theirs.index_to_key and np.array_equal(ours.vectors, theirs.vectors)


@pytest.mark.parametrize(
    "tokenizer",
    [
        {"model": {"continuing_subword_prefix": "##", "vocab": {"[CLS]": 0, "cat": 1, "##s": 2, "über": 3}}},
        {"model": {"vocab": {"cat": 0, "Ġcat": 1, "Ġ,": 2, "ĠÃ¼ber": 3}}, "decoder": {"type": "ByteLevel"}},
        {"model": {"vocab": [["<s>", 0], ["▁cat", -1], ["s", -2], ["▁über", -3]]}},
    ],
)
def test_a_hugging_face_model_gives_its_whole_words(tmp_path, write, tokenizer):
    write("tokenizer.json", json.dumps(tokenizer))
    matrix = np.arange(8, dtype=np.float32).reshape(4, 2)
    save_file({"bert.embeddings.word_embeddings.weight": matrix}, tmp_path / "model.safetensors")
    embedding = harness.load(f"hf:{tmp_path}")
    assert list(embedding.words) == ["cat", "über"] and np.array_equal(embedding.vectors, matrix[[1, 3]])


def test_words_are_looked_up_as_written_then_lower_then_by_frequency(noise):
    words = noise(["US", "Paris", "us", "PARIS"]).words
    assert words.rows(["US", "Us", "paris", "PARIS", "rome"]).tolist() == [0, 2, 1, 3, -1]


def test_rows_longer_than_the_first_look_are_read_whole(write):
    path = write("wide.txt", "".join(f"{word} {'0.125 ' * 50_000}\n" for word in "ab"))
    assert harness.load(path).vectors.shape == (2, 50_000)
