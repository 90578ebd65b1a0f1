# ruff: noqa: RUF001  (the look-alike letters are the point)
import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import harness
from harness import InputError
from harness.embedding import Concept, Embedding, Pole
from harness.texts import encode
from harness.tokens.rule import TokenRule
from harness.tokens.vocabulary import Vocabulary
from harness.vectors import save

TURKISH = TokenRule(language="tr")
COMPOSED, DECOMPOSED = "\u095b\u092e\u0940\u0928", "\u091c\u093c\u092e\u0940\u0928"


def embedding_of(words, rule=None):
    return Embedding(words, np.eye(len(words)), rule=rule or TokenRule())


@pytest.mark.parametrize(
    ("words", "asked", "row"),
    [
        ([COMPOSED], DECOMPOSED, 0),
        ([DECOMPOSED], COMPOSED, 0),
        ([DECOMPOSED, COMPOSED], COMPOSED, 1),
        (["caf\u00e9", "Cafe\u0301"], "Caf\u00e9", 1),
        (["CAF\u00c9", "cafe\u0301"], "Caf\u00e9", 1),
        (["Cafe\u0301", "CAF\u00c9"], "caf\u00e9", 0),
        (["ice", "ice_cream"], "ice cream", 1),
        (["New_York"], "new york", 0),
        (["new york"], "New_York", 0),
        (["м’ясо"], "Мʼясо", 0),
        (["government"], "govern\u00adment", 0),
        (["insan"], "İnsan", 0),
        (["ışık"], "Işık", -1),
        (["''"], "``", -1),
    ],
)
def test_a_word_is_found_in_any_of_its_spellings(words, asked, row):
    assert Vocabulary(words).row(asked) == row


def test_look_ups_follow_the_embeddings_case_rules():
    embedding = embedding_of(["ılık", "ilik", "Işık"])
    assert embedding.rows(["ILIK", "İLİK", "ışık"]).tolist() == [1, 1, -1]
    assert embedding.with_rule(TURKISH).rows(["ILIK", "İLİK", "ışık"]).tolist() == [0, 1, 2]


def test_the_rule_outlasts_every_change():
    embedding = embedding_of(["ılık", "ilik"]).with_rule(TURKISH)
    changed = embedding.with_vectors(np.ones((2, 3))), embedding.restrict(["ılık"]), replace(embedding)
    assert all(each.rule == TURKISH and each.words.row("ILIK") == 0 for each in changed)


def test_restricting_minds_case_but_not_the_normal_form():
    assert embedding_of(["Cat", "dog", COMPOSED]).restrict(["cat", DECOMPOSED]).words == [COMPOSED]


@pytest.mark.parametrize("name", ["a.emb", "a.txt", "a.bin.gz"])
def test_a_saved_embedding_keeps_its_rule(tmp_path, name):
    for rule in TokenRule(r"[^\s,]+", True, "tr"), TokenRule():
        save(embedding_of(["a", "b"], rule), tmp_path / name)
        assert harness.load(tmp_path / name).rule == rule
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_a_file_of_format_1_opens_whole(write):
    header = (
        b'harness embedding\n{"format": 1, "dim": 2, "arrays": {"vectors": ["<f4", [2, 2]]}, '
        b'"comparison": "jensen-shannon", "holdout": true, "counted": false, '
        b'"labels": [[1, -1, "pets", ["cat"]]], "taught": ["cat"], "words": ["cat", "caf\\u00e9"]}\n'
    )
    found = harness.load(write("old.emb", header.ljust(256, b"\0") + np.arange(4, dtype="<f4").tobytes()))
    assert found.words == ["cat", "caf\u00e9"] and found.vectors.tolist() == [[0, 1], [2, 3]]
    assert found.labels == {Pole(1, -1): Concept("pets", ("cat",))} and found.taught == {"cat"}
    assert (found.comparison, found.holdout, found.counted) == ("jensen-shannon", True, False)
    assert found.rule == TokenRule()


def test_a_damaged_rule_is_refused_with_its_file(tmp_path):
    for name in "a.emb", "a.txt":
        save(embedding_of(["a", "b"], TokenRule("[a]+")), tmp_path / name)
    for name, damaged in ("a.emb", "a.emb"), ("a.txt", "a.txt.traits.json"):
        content = (tmp_path / damaged).read_bytes()
        (tmp_path / damaged).write_bytes(content.replace(json.dumps("[a]+").encode(), b'"[a-+"'))
        with pytest.raises(InputError, match=f"{damaged}.*not a regular expression"):
            harness.load(tmp_path / name)


@pytest.mark.parametrize(
    ("rule", "words", "text", "counts", "known"),
    [
        (TokenRule(), ["new_york", "new", "dog"], "New_York's (new_dog)", [1, 1, 1], 3 / 4),
        (TokenRule(), ["м'ясо", "ясо", "government"], "«М’ясо» govern\u00adment.", [1, 0, 1], 1),
        (TURKISH, ["ılık", "ilik"], "ILIK!", [1, 0], 1),
        (TokenRule(keep_case=True), ["essen", "Essen"], "Essen, Essen, essen.", [1, 2], 1),
        (TokenRule("spaces"), ["A-1", "A", "+"], "A-1 A-2 + +", [1, 0, 2], 3 / 4),
        (TokenRule(r"\w[^,]*"), ["new york", "new"], "New York, new jersey", [1, 0], 1 / 2),
    ],
)
def test_text_is_encoded_as_it_was_trained(rule, words, text, counts, known):
    found = encode(embedding_of(words, rule), [text])
    assert np.allclose(found.means[0], np.divide(counts, sum(counts))) and found.known[0] == known


def test_an_embedding_needs_none_of_the_tokenisers_libraries():
    code = (
        "import sys, harness.embedding; print({'regex', 'numba', 'harness.corpus.corpus'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
