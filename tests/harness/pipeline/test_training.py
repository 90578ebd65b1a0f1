import os
import subprocess
import sys
import tempfile
import tracemalloc
from collections import Counter
from itertools import chain
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import harness
from harness import InputError
from harness.corpus import token_lists
from harness.io import cache
from harness.pipeline import steps
from harness.pipeline.plan import make_plan
from harness.runtime import terminal
from harness.vectors import native, save

ODD = ["SKU-1", "sku-1", "New York", "New_York", "two\nlines", "\r", "", " ", "café", "cafe\u0301", "\udc80"]
QUICK = {"dim": 8, "min_count": 1, "threads": 1}


def lists_of(words, count=200):
    random = np.random.default_rng(0)
    return [[words[at] for at in random.integers(len(words), size=12)] for _ in range(count)]


@given(
    st.lists(st.lists(st.sampled_from(ODD) | st.text("aA1 -", max_size=2) | st.integers(-1, 3))).filter(any)
)
def test_the_corpus_holds_the_very_tokens_in_their_lists(lists):
    texts = [list(map(str, tokens)) for tokens in lists]
    with pytest.MonkeyPatch.context() as patch, cache.temporary():
        patch.setattr(token_lists, "BLOCK_TOKENS", 3)
        corpus = token_lists.TokenLists.of(iter(tokens) for tokens in lists)
        spellings = [*corpus.words(), None]
        found = [spellings[each] for each in corpus.ids(0, len(corpus))]
        assert found == [token for tokens in texts for token in [*tokens, None]]
        assert list(zip(corpus.words(), corpus.counts(), strict=True)) == Counter(chain(*texts)).most_common()


@pytest.mark.parametrize("method", ["word2vec", "glove+normalize", "gensim"])
def test_given_tokens_are_looked_up_exactly_also_after_saving(method, tmp_path):
    embedding = harness.train(lists_of(ODD), method, epochs=2, **QUICK)
    save(embedding, tmp_path / "items.emb")
    for words in embedding.words, harness.load(tmp_path / "items.emb").words:
        assert [words[row] for row in words.rows(ODD)] == ODD
        assert (words.rows(["Sku-1", "new york", "CAFÉ"]) == -1).all()


def test_a_file_without_our_header_stays_exact(tmp_path):
    save(harness.train(lists_of(["SKU-1", "b"]), "random", **QUICK), tmp_path / "items.bin")
    words = harness.load(tmp_path / "items.bin").words
    assert words.row("SKU-1") >= 0 and words.row("sku-1") == -1


def test_every_form_of_the_same_walks_gives_the_same_bytes(write):
    walks = np.random.default_rng(0).integers(50, size=(300, 10))

    def reusing_one_list():
        buffer = []
        for walk in walks:
            buffer[:] = walk
            yield buffer

    file = write("walks.txt", "".join(" ".join(map(str, walk)) + "\n" for walk in walks))
    expected = harness.train(file, tokens="spaces", epochs=2, **QUICK)
    for corpus in walks, walks.astype(str), walks.tolist(), reusing_one_list():
        found = harness.train(corpus, epochs=2, **QUICK)
        assert found.words == expected.words and np.array_equal(found.vectors, expected.vectors)


def test_paths_give_what_a_run_makes(lee):
    settings = {"dim": 8, "epochs": 1}
    (job,) = make_plan("word2vec+normalize", "none", {"corpus": lee, "set": settings, "seed": 3}).jobs
    expected = native.read(steps.build(job).path)
    found = harness.train(iter([lee]), ["word2vec", "normalize"], seed=3, **settings)
    assert found.words == expected.words and np.array_equal(found.vectors, expected.vectors)


def test_public_tasks_find_their_words_in_any_case(lee):
    embedding = harness.train(map(str.split, lee.read_text().lower().splitlines()), "random", **QUICK)
    outside = (embedding.words, embedding.vectors)
    ours, theirs = (
        harness.evaluate(each, "similarity/starter-ws", config="starter").results
        for each in (embedding, outside)
    )
    assert ours and [row["coverage"] for row in ours] == [row["coverage"] for row in theirs]


def test_nothing_is_left_behind_even_by_a_failure(fresh_cache, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    harness.train(lists_of(ODD), "glove", epochs=1, **QUICK)
    with pytest.raises(ZeroDivisionError):
        harness.train(([1 // number] for number in (1, 0)), **QUICK)
    assert not os.listdir(tmp_path)


def test_a_generators_tokens_are_not_held(monkeypatch):
    monkeypatch.setattr(token_lists, "BLOCK_TOKENS", 1000)
    monkeypatch.setattr("harness.corpus.ids.RENUMBER_TOKENS", 1000)
    walk, walks = list(range(1000)), 300
    with cache.temporary():
        tracemalloc.start()
        counts = token_lists.TokenLists.of(list(walk) for _ in range(walks)).counts()
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
    assert counts.sum() == walks * len(walk) and peak < 2 * counts.sum()  # half of their ids


def test_mlflow_is_not_imported():
    code = (
        "import sys, harness; harness.train([['a']], 'random', min_count=1); print('mlflow' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-P", "-c", code], text=True) == "False\n"


@pytest.mark.parametrize(
    ("corpus", "settings", "message"),
    [
        ("the cat sat " * 100, {}, "the string 'the cat sat.*no such file.*lists of tokens"),
        (["the cat sat " * 100], {}, r"corpus\[0\] is the string 'the cat.*a list of tokens belongs"),
        ([".", "a cat"], {}, r"corpus\[1\] is the string 'a cat'"),
        ([["a"], "b c"], {}, r"corpus\[1\] is the string 'b c', where a list of tokens belongs"),
        ([], {}, "the corpus is empty"),
        (iter([]), {}, "empty. A generator can be read only once"),
        ([[], []], {}, "empty: none of its 2 lists"),
        ([["a"], ["b", float("nan")]], {}, r"corpus\[1\] holds nan, of type float"),
        ([[["a"]]], {}, r"corpus\[0\] holds another container"),
        ([{"text": "a b"}], {}, r"corpus\[0\] is \{'text'.*list of tokens"),
        (np.arange(3), {}, r"corpus\[0\] is 0, of type int, where a list"),
        ({"basket": ["a"]}, {}, r"corpus\.values\(\)"),
        (None, {}, "the corpus is None"),
        ([["a", "b"]], {}, "no word is left after min_count=5"),
        ([["a"]], {"vector_size": 8}, "'vector_size'.*dim"),
        ([["a"]], {"alpha": 0.1}, "'alpha'.*learning_rate"),
        ([["a"]], {"workers": 2}, "'workers'.*threads"),
        ([["a"]], {"windw": 2}, "unknown keyword 'windw'. Did you mean window"),
        ([["a"]], {"dim": 0}, "dim=0"),
        ([["a"]], {"method": "fasttext", "min_n": 5, "max_n": 2}, "^fasttext: min_n=5 is above"),
        ([["a"]], {"seed": [1, 2]}, "one seed"),
        ([["a"]], {"keep_case": True}, "keep_case= is for files"),
        ([["a"]], {"method": "glove,word2vec"}, "one method"),
        ([["a"]], {"method": "biimp", "language": "de"}, "needs concepts"),
    ],
)
def test_bad_input_is_named(corpus, settings, message):
    with pytest.raises(InputError, match=message):
        harness.train(corpus, **settings)


def test_numpys_integers_are_options_too():
    lists = lists_of(["a", "b"], 2)
    expected = harness.train(lists, "random", seed=4, **QUICK)
    found = harness.train(lists, "random", seed=np.int64(4), **QUICK | {"threads": np.int64(1)})
    assert np.array_equal(found.vectors, expected.vectors)


@pytest.mark.parametrize("method", ["word2vec", "blend"])
def test_subsampling_that_starves_a_small_vocabulary_is_named(method, capsys):
    with pytest.raises(harness.HarnessError, match="sample=0"):
        harness.train([["cat", "dog"]], method, epochs=1, **QUICK)
    for settings, is_noted in ({}, True), ({"sample": 0}, False):
        harness.train(lists_of(range(50)), method, epochs=1, **settings, **QUICK)
        assert ("subsampling keeps only" in capsys.readouterr().err) == is_noted


def test_a_notebook_can_complete_every_name():
    assert set(harness.__all__) <= set(dir(harness))


def test_a_run_sends_token_lists_to_train():
    with pytest.raises(InputError, match=r"use harness\.train"):
        harness.run("word2vec", corpus=[["a"] * 500])


def test_a_notebook_gets_one_bar_that_is_drawn_again_unless_quiet(monkeypatch):
    drawn = []

    def display(forms, **_):
        drawn.append(("new", forms["text/html"]))
        return SimpleNamespace(update=lambda forms, **_: drawn.append(("again", forms["text/html"])))

    monkeypatch.setitem(sys.modules, "IPython.display", SimpleNamespace(display=display))
    monkeypatch.setattr(terminal.stderr, "is_jupyter", True)
    monkeypatch.setattr(terminal, "NOTEBOOK_SECONDS", -1)
    for is_quiet in False, True:
        with terminal.silenced(is_quiet):
            list(terminal.rounds("<b>", 2))
    assert [kind for kind, _ in drawn] == ["new", "again", "again"] and drawn[2][1] == ""
    assert 'value="50.0"' in drawn[0][1] and "&lt;b&gt;" in drawn[0][1]
