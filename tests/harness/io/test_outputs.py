"""Our outputs destroy no input, and never become one."""

from dataclasses import replace

import pytest

import harness
from harness import InputError, vectors
from harness.corpus import Corpus

WS = "similarity/starter-ws"


@pytest.mark.parametrize("target", ["text/a.txt", "link.txt", "pairs.txt", "words.txt", "mine.txt"])
def test_saving_onto_an_input_is_refused(quick, write, pairs, lee, tmp_path, monkeypatch, target):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "link.txt").hardlink_to(write("text/a.txt", lee.read_bytes()))
    pairs("pairs.txt"), write("words.txt", "police\narmy\n"), write("mine.txt", "force\tpolice army\n")
    before = (tmp_path / target).read_bytes()
    options = quick | {"corpus": "text", "vocabulary": "words.txt", "set": {"concepts": "mine.txt"}}
    with pytest.raises(InputError, match="an input of this run"):
        harness.run("biimp", "similarity:pairs.txt", save=target, **options)
    assert (tmp_path / target).read_bytes() == before


def test_saving_onto_the_vectors_is_refused(quick, tmp_path):
    harness.run("word2vec", "none", save=tmp_path / "v.bin", **quick)
    with pytest.raises(InputError, match="an input of this run"):
        harness.run("ppa", "none", vectors=tmp_path / "v.bin", save=tmp_path / "v.bin", out=quick["out"])


@pytest.mark.parametrize("inside", ["results", "."])
def test_outputs_in_the_corpus_folder_are_not_trained_on(quick, write, lee, monkeypatch, inside):
    text = write("text/a.txt", lee.read_bytes())
    edges = write("text/numbers.txt", "3 2\n1 2 3\n")
    monkeypatch.chdir(text.parent)
    monkeypatch.setenv("HARNESS_CACHE", inside)
    options = quick | {"corpus": ".", "out": inside}
    for name in "v.emb", "v.txt", "v.bin.gz", "v.kv", "vectors":
        harness.run("biimp", WS, save=name, **options)
    harness.check("baseline.json", "word2vec", "none", update=True, **options)
    for name in ".", "**/*", "*":
        assert list(Corpus.find([name]).files) == [text, edges]
    with pytest.raises(InputError, match="not text to train on"):
        Corpus.find(["v.txt"])


def test_a_store_cannot_take_over_a_folder_of_the_corpus(quick, write):
    folder = write("text/tuning/guitar.txt", "six strings").parents[1]
    with pytest.raises(InputError, match="holds text of the corpus"):
        harness.run("word2vec", "none", **quick | {"corpus": folder, "out": folder})


def test_a_file_is_read_once_however_it_is_named(write, tmp_path):
    text = write("text/a.txt", "some words")
    assert list(Corpus.find([str(text.parent), f"{tmp_path}/text/../text/a.txt"]).files) == [text]


@pytest.mark.parametrize(
    "traits", [{"comparison": "jensen-shannon"}, {"taught": ["w1"], "holdout": False}, {"taught": ["w2"]}, {}]
)
def test_a_plain_format_keeps_all_that_a_score_depends_on(noise, tmp_path, traits):
    embedding = replace(noise(), **traits)
    vectors.save(embedding, tmp_path / "v.bin")
    loaded = harness.load(tmp_path / "v.bin")
    for name in "comparison", "taught", "holdout":
        assert getattr(loaded, name) == getattr(embedding, name)
    assert len(list(tmp_path.glob("v.bin*"))) == (2 if traits else 1)


def test_labels_are_read_from_beside_a_saved_file(quick, tmp_path, write):
    concepts = write("mine.tsv", "=force\tpolice army\ntime\tyear week\n")
    quick["set"]["concepts"] = concepts
    for name in "v.emb", "v.bin":
        harness.run("biimp", "none", save=tmp_path / name, **quick)
    whole, beside = harness.load(tmp_path / "v.emb"), harness.load(tmp_path / "v.bin")
    assert len(whole.labels) == 2 and (beside.labels, beside.taught) == (whole.labels, whole.taught)
    write("v.bin.labels.tsv", "dimension\tpole\tlabel\ttaught words\n99\tpositive\tfar\t\n")
    with pytest.raises(InputError, match="line 2: the vectors have no dimension 99"):
        harness.load(tmp_path / "v.bin")
