"""Vectors as other tools save them and as they are downloaded."""

import bz2
import gzip
import io
import lzma
import pickle
import zipfile

import numpy as np
import pytest

import harness
from harness import InputError
from harness.io import sources
from harness.vectors import VectorFile, as_embedding, native, save

WORDS = ["cat", "null", "café"]
MATRIX = np.float32([[0.5, -0.25], [1, 2.5], [-0.75, 0.125]])
BINARY = b"3 2\n" + b"".join(
    f"{word} ".encode() + row.tobytes() for word, row in zip(WORDS, MATRIX, strict=True)
)
POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'4d' * 32}\nsize 12345\n"


def table(row="{word},{x},{y}", header="", words=WORDS):
    rows = [
        row.format(n=n, word=word, x=x, y=y)
        for n, (word, (x, y)) in enumerate(zip(words, MATRIX.tolist(), strict=True))
    ]
    return "".join(f"{line}\n" for line in ([header, *rows] if header else rows))


def glove(words=WORDS):
    return table("{word} {x} {y}", words=words)


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(zipfile.ZipInfo(name), member, zipfile.ZIP_DEFLATED)
    return content.getvalue()


FORMS = {
    "pandas": table(header=",0,1"),
    "pandas, named index": table(header="word,0,1"),
    "pandas, another name": table(header="Wort,0,1"),
    "pandas, no index label": table(header="0,1"),
    "header formatted as numbers": table(header=",0.00,1.00"),
    "pandas, no header": table(),
    "pandas, named columns": table(header="token,x,y"),
    "pandas, row numbers": table("{n},{word},{x},{y}", ",word,0,1"),
    "pandas, words last": table("{x},{y},{word}", "0,1,word"),
    "pandas, row numbers and words last": table("{n},{x},{y},{word}", ",0,1,word"),
    "pandas, lists": table('{word},"[{x}, {y}]"', "word,vector"),
    "pandas, arrays": table('{n},{word},"[ {x}\n {y}]"', ",word,vector"),
    "pandas, tabs": table("{word}\t{x}\t{y}", "\t0\t1"),
    "pandas, tabs and a name": table("{word}\t{x}\t{y}", "word\t0\t1"),
    "pandas, spaces": table("{word} {x} {y}", " 0 1"),
    "R, write.csv": table('"{word}",{x},{y}', '"","V1","V2"'),
    "R, write.csv2": table('"{word}";{x};{y}', '"";"V1";"V2"').replace(".", ","),
    "R, write.table": table('"{word}" {x} {y}', '"V1" "V2"'),
    "R, write.table without names": table('"{word}" {x} {y}'),
    "all quoted, decimal commas": table('"{word}","{x}","{y}"').replace(".", ","),
    "spaces after commas": table("{word}, {x}, {y}"),
    "excel": ("\ufeffsep=;\n" + table("{word};{x};{y};", ";0;1;") + ";;;\n").replace("\n", "\r\n"),
    "utf-16": table("{word}\t{x}\t{y}", "\t0\t1").replace("\n", "\r\n").encode("utf-16"),
    "gzip": gzip.compress(table(header=",0,1").encode()),
    "zip": zipped({"g.txt": glove()}),
    "zip with notes": zipped(
        {"README": "Version 1.2\nSee 3 4\n", "v/": "", "v/g.txt": glove(), "__MACOSX/v/._g.txt": glove()}
    ),
    "zip of a table": zipped({"v.csv": table(header=",0,1"), "counts.txt": "cat 9\nnull 5\n"}),
    "zip of a gzip": zipped({"LICENSE": "Free.", "v.bin.gz": gzip.compress(BINARY)}),
    "zip as NLPL's": zipped({"meta.json": '{"id": 6}', "model.bin": BINARY, "model.txt": f"3 2\n{glove()}"}),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_vectors(write, form):
    embedding = harness.load(write("vectors.dat", FORMS[form]))
    assert list(embedding.words) == WORDS
    assert np.array_equal(embedding.vectors, MATRIX)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (table(header=",0,1", words=['","', '""""', "route 66"]), [",", '"', "route 66"]),
        (table("{word}\t{x}\t{y}", "\t0\t1", ['"', "#", "1984"]), ['"', "#", "1984"]),
        (glove(['"', '"a"', ","]), ['"', '"a"', ","]),
        (glove(["<html>", "{", "version"]), ["<html>", "{", "version"]),
        (glove("012"), ["0", "1", "2"]),
        (glove(["250.00", "401.9", "272.4"]), ["250.00", "401.9", "272.4"]),
        ("3 2\n" + glove(["0.1", "0.2", "0.3"]), ["0.1", "0.2", "0.3"]),
        (table("{word}\t{x}\t{y}", words=["17", "3", "007"]), ["17", "3", "007"]),
        (table(header=",0,1", words="012"), ["0", "1", "2"]),
        (table("{n},{word},{x},{y}", ",node,0,1", "749"), ["7", "4", "9"]),
    ],
)
def test_words_that_look_like_syntax_or_numbers_are_words(write, content, words):
    embedding = harness.load(write("v.txt", content))
    assert list(embedding.words) == words
    assert np.array_equal(embedding.vectors, MATRIX)


def test_a_first_vector_that_counts_is_no_header(write):
    assert list(harness.load(write("v.txt", "cat 1 2 3\ndog 0.5 0.1 0.2\n")).words) == ["cat", "dog"]


def test_a_guessed_header_is_reported(write):
    _, notes = as_embedding(write("v.csv", table(header="Wort,0,1")))
    assert notes == ["Line 1 is taken for a header, and 'Wort' for the words' column."]


REFUSED = {
    "projector": (table("{x}\t{y}\t{y}"), "line 1: it has no words"),
    "savetxt": (table("{x:.18e} {y:.18e}"), "line 1: it has no words"),
    "no index": (table("{x},{y},{y}", "0,1,2"), "line 2: it has no words"),
    "empty words": (table(",{x},{y}", "word,0,1"), "line 2: it has no words"),
    "bits": ("0 1 1\n1 0 1\n0 0 1\n1 1 0\n", "it has no words"),
    "short row": (table(header=",0,1") + "dog,0.5\n", "line 5: 2 cells where a word and 2 numbers"),
    "missing number": (table() + "dog,,0.5\n", "line 4: '' stands where a finite number"),
    "too large": (table() + "dog,1e39,0.5\n", "line 4: '1e39' stands"),
    "open quote": (table() + '"dog,1,0.5\n', "line 4: a quote"),
    "two texts": (table("{word},noun,{x},{y}", "word,pos,0,1"), "columns 'word', 'pos'"),
    "two separators": (table("{word}\t{x},{y},{y}"), "one separator"),
    "half a character": (table().encode("utf-16")[:-1], "UTF-16 text is damaged or cut short"),
    "pointer": (POINTER, "a Git LFS pointer"),
    "page": ("\n<!DOCTYPE html>\n<title>404</title>", "a web page"),
    "json": ('{"cat": [0.5, 1.5, 2.5]}', "but JSON"),
    "numpy": (b"\x93NUMPY\x01\x00", "a NumPy array"),
    "zip cut short": (FORMS["zip"][:-30], "cut short"),
    "zip of notes": (zipped({"README": "Hello", "a.py": "pass"}), "no file of vectors.*README, a.py"),
    "zip of a bad file": (zipped({"g.txt": glove() + "dog 1\n"}), "#g.txt, line 4: 1 numbers"),
    "zip of a pickle": (zipped({"v.kv": pickle.dumps([])}), "is a pickle"),
    "workbook": (zipped({"[Content_Types].xml": ""}), "Save it as CSV"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_what_cannot_be_read_is_refused_as_what_it_is(write, case):
    content, message = REFUSED[case]
    with pytest.raises(InputError, match=f"bad.vec.*{message}"):
        harness.load(write("bad.vec", content))


def test_a_pointer_is_known_under_the_name_of_a_compressed_file(write):
    with pytest.raises(InputError, match="Git LFS pointer"):
        harness.load(write("v.bin.gz", POINTER))


def test_a_model_cloned_without_lfs_is_refused(write):
    write("tokenizer.json", "{}")
    with pytest.raises(InputError, match=r"model\.safetensors.*Git LFS pointer"):
        harness.load(f"hf:{write('model.safetensors', POINTER).parent}")


def test_one_of_several_files_in_a_zip_is_chosen_by_name(write):
    path = write("c#/g.zip", zipped({"g.50d.txt": glove(), "g.100d.txt": glove("abc")}))
    with pytest.raises(InputError, match=r"g\.50d\.txt, g\.100d\.txt\. Name one, as in g\.zip#g\.50d\.txt"):
        harness.load(path)
    with pytest.raises(InputError, match="holds no other"):
        harness.load(f"{path}#other.txt")
    first, second = VectorFile.find(f"{path}#g.50d.txt"), VectorFile.find(f"{path}#g.100d.txt")
    assert list(native.read(first.path).words) == WORDS
    assert list(native.read(second.path).words) == ["a", "b", "c"]
    assert first.checksum != second.checksum and VectorFile.find(second.origin) == second


@pytest.mark.parametrize("form", ["/c/en/{}", "en:{}", "eng_{}", "{}_NOUN", "{}|NOUN", "{}/NN", "{}-n"])
def test_a_prefix_or_tag_is_named_and_removed_on_request(write, form):
    words = [form.format(word) for word in WORDS]
    path = write("v.txt", glove(words))
    embedding, notes = as_embedding(path)
    assert list(embedding.words) == words
    assert f"({form.format('')})" in notes[0] and "#bare" in notes[0]
    embedding, notes = as_embedding(f"{path}#bare")
    assert list(embedding.words) == WORDS and np.array_equal(embedding.vectors, MATRIX)
    assert "removed" in notes[0]


def test_a_word_with_two_tags_keeps_its_first_vector(write):
    path = write("v.zip", zipped({"model.txt": glove(["run_VERB", "run_NOUN", "ice_cream_NOUN"])}))
    embedding, notes = as_embedding(f"{path}#bare")
    assert list(embedding.words) == ["run", "ice_cream"] and np.array_equal(embedding.vectors, MATRIX[[0, 2]])
    assert "2 of 3" in notes[0]
    assert list(harness.load(f"{path}#model.txt#VERB").words) == ["run"]
    assert list(harness.load(f"{path}#VERB").words) == ["run"]


def test_one_language_is_chosen_from_several(write):
    path = write("v.txt", glove(["/c/de/gift", "/c/en/gift", "/c/en/cat"]))
    assert "/c/en/, /c/de/" in as_embedding(path)[1][0]
    english = harness.load(f"{path}#en")
    assert list(english.words) == ["gift", "cat"] and np.array_equal(english.vectors, MATRIX[1:])
    for choice in "bare", "fr":
        with pytest.raises(InputError, match="#en, #de"):
            harness.load(f"{path}#{choice}")


def test_phrases_are_not_taken_for_tags(write):
    assert as_embedding(write("v.txt", glove(["new_york", "ice_cream", "vitamin_C"])))[1] == []


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress, lambda v: zipped({"v": v})])
def test_packed_models_give_the_plain_files_vectors(write, noise, tmp_path, pack):
    save(noise().after_teaching({}, holdout=True), tmp_path / "v.emb")
    for path in tmp_path / "v.emb", sources.fetch("gensim:toy-model.bin"):
        plain, packed = harness.load(path), harness.load(write("packed", pack(path.read_bytes())))
        assert packed.words == plain.words and packed.holdout == plain.holdout
        assert np.array_equal(packed.vectors, plain.vectors)
        with pytest.raises(InputError, match=r"cut\.dat.*cut short"):
            harness.load(write("cut.dat", pack(path.read_bytes()[:-9])))


@pytest.mark.parametrize("name", ["lee_fasttext.bin", "lee_fasttext_new.bin"])
@pytest.mark.parametrize("size", [20, 3007, 100_000, -1])
def test_a_fasttext_model_that_is_cut_short_is_refused(write, name, size):
    with pytest.raises(InputError, match=r"cut\.bin: the fastText model is cut short"):
        harness.load(write("cut.bin", sources.fetch(f"gensim:{name}").read_bytes()[:size]))


def test_a_fasttext_classifier_is_refused_as_one():
    with pytest.raises(InputError, match="supervised fastText model, a classifier of 2 labels"):
        harness.load(sources.fetch("gensim:pang_lee_polarity_fasttext.bin"))
