import csv
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import harness
from harness.embedding import Concept, Embedding, Pole
from harness.io import outputs
from harness.io.escaping import as_cell, from_cell
from harness.tokens.rule import TokenRule
from harness.vectors import table

PLAIN = ["NA", "null", "007", "1e5", "TRUE", '"', 'a "b", c', "'s", " pad ", "two\nlines", "#tag", "word", ""]
FORMULAS = ["=sum", "+1", "-lrb-", "@me", "'=sum", " =1", "\tx"]
LABELS = {Pole(0, 1): Concept('=bird, "big"', ("NA",)), Pole(2, -1): Concept("1 2 3 4 5 6", ("007",))}


@pytest.mark.parametrize("name", ["a.csv", "a.CSV.gz"])
def test_all_comes_back_exactly(noise, tmp_path, monkeypatch, name):
    monkeypatch.setattr(table, "ROWS_AT_ONCE", 6)
    embedding = replace(noise([*FORMULAS, *PLAIN, "café"], 3), labels=LABELS, rule=TokenRule("given"))
    embedding.save(tmp_path / name)
    back = harness.load(tmp_path / name)
    assert (back.words, back.labels, back.rule) == (embedding.words, LABELS, embedding.rule)
    assert np.array_equal(back.vectors, embedding.vectors)
    assert outputs.is_output(tmp_path / name)  # so never read as a corpus


@pytest.mark.parametrize("vectors", [[[1], [2]], [[0, 1], [1, 0]], [[1e-40, -1e15], [0, 0]]])
def test_numbers_as_words_and_whole_numbers_are_not_guessed_at(tmp_path, vectors):
    embedding = Embedding(["0.5", "-1"], vectors)
    embedding.save(tmp_path / "a.csv")
    back = harness.load(tmp_path / "a.csv")
    assert back.words == embedding.words and np.array_equal(back.vectors, embedding.vectors)


def test_a_label_made_of_words_with_line_breaks_is_read_again(noise, tmp_path):
    labels = {Pole(0, 1): Concept("a/\n/b", ()), Pole(1, 1): Concept("\t/c/\r", ())}
    replace(noise(["a", "b"], 2), labels=labels).save(tmp_path / "a.csv")
    assert [each.name for each in harness.load(tmp_path / "a.csv").labels.values()] == ["a/ /b", "/c/"]


def test_pandas_reads_the_words_and_no_cell_is_a_formula(noise, tmp_path):
    embedding = replace(noise([*PLAIN, "café", *FORMULAS], 3), labels=LABELS)
    embedding.save(path := tmp_path / "a.csv")
    frame = pd.read_csv(path, index_col="word", dtype={"word": str}, keep_default_na=False)
    assert list(frame.index) == [*PLAIN, "café", *(f"'{word}" for word in FORMULAS)]
    assert list(frame.columns) == ['d0 +=bird, "big"', "d1", "d2 -1 2 3 4 5 6"]
    assert np.array_equal(frame.to_numpy(np.float32), embedding.vectors)
    assert path.read_text("utf-8").startswith('\ufeff"word"')


def test_the_mark_is_removed_from_our_table_saved_again_but_not_from_others(noise, tmp_path, write):
    noise(["=sum", "cat"], 2).save(tmp_path / "a.csv")
    with (tmp_path / "a.csv").open(newline="") as file:
        rows = [";".join(row).replace(".", ",") + "\r\n" for row in csv.reader(file)]
    assert harness.load(write("again.csv", "".join(rows))).words == ["=sum", "cat"]
    assert harness.load(write("other.csv", "".join(["word;x;y\n", *rows[1:]]))).words == ["'=sum", "cat"]
    with pytest.raises(harness.InputError, match="no words"):
        harness.load(write("empty.csv", "word,d0,d1\n,0.1,0.2\n,0.3,0.4\n"))


@given(st.text("'=- \ta", max_size=4))
def test_marking_a_cell_can_be_undone(text):
    assert from_cell(as_cell(text)) == text and not as_cell(text).lstrip().startswith(("=", "-"))
