import shlex

import numpy as np
import pytest

import harness
from harness import InputError, registry
from harness.corpus.language import apparent_language
from harness.pipeline.plan import make_plan
from harness.tasks.similarity import Similarity
from harness.tokens.rule import TokenRule
from harness.vectors.poles import Reader

GERMAN = """
Der alte Mann ging über die Straße und sah das kleine Haus. Seine Frau wartete schon lange am Fenster, weil
sie nicht wußte, wann er aus der Stadt zurückkommen würde. Die Kinder spielten im Garten mit dem Hund, während
der Regen langsam aufhörte. Am Abend saßen alle zusammen am Tisch und erzählten sich Geschichten von früher.
"""
KEYWORDS = """
patient treatment clinical study results showed significant increase blood pressure following weeks therapy
compared control group researchers measured heart rate weight sleep quality during hospital stay findings
suggest early screening improves outcomes among older women children
"""
WORDS = list(dict.fromkeys(GERMAN.lower().replace(",", " ").replace(".", " ").split()))


@pytest.fixture
def german(quick, write, monkeypatch):
    """Options for a run on German text. The one German dataset is a stand-in."""
    rows = (f"{a}\t{b}\t{rating}" for rating, (a, b) in enumerate(zip(WORDS, WORDS[7:], strict=False)))
    task = Similarity(name="similarity/de-toy", files=(write("de.tsv", "\n".join(rows)),), suite="de")
    english = {name: each for name, each in registry.tasks().items() if each.suite in ("starter", "standard")}
    monkeypatch.setattr(registry, "tasks", lambda: english | {task.name: task})
    return quick | {"corpus": write("roman.txt", GERMAN * 40), "set": {"dim": 8, "epochs": 1, "sample": 0}}


def test_a_vocabulary_shows_its_language_even_without_function_words():
    assert apparent_language(WORDS, TokenRule()) == "de"
    assert apparent_language(KEYWORDS.split(), TokenRule()) == "en"
    assert apparent_language(KEYWORDS.split(), TokenRule(language="fr")) == "fr"


def test_german_text_gets_no_english_task_or_lexicon_unless_it_is_called_english(german, boards):
    with pytest.raises(InputError, match=r"roman.txt does not look English.*add --language de"):
        harness.run("word2vec", "all", **german)
    with pytest.raises(InputError, match=r"does not look English.*--set concepts=FILE"):
        harness.run("biimp", "none", **german)
    assert harness.run("word2vec", "none", **german).records
    assert harness.run("word2vec", "similarity/starter-ws", **german, language="en").absent


def test_the_language_chooses_the_tasks_and_leaves_out_what_needs_english(german, boards):
    report = harness.run("word2vec,biimp,leace", "all", **german, language="de_DE")
    assert {each["task"] for each in report.results} == {"similarity/de-toy"} and report.exit_status == 0
    assert [each["method"] for each in report.left_out] == ["biimp", "leace"]
    assert "--set concepts=FILE" in report.left_out[0]["reason"]
    ((row,),) = (board["rows"] for board in boards())
    assert row["rank"]["value"] == 1 and "--language de " in row["command"]
    with pytest.raises(InputError, match="--set concepts=FILE"):
        harness.run("biimp", "all", **german, language="de")
    with pytest.raises(InputError, match="no public dataset for --language sw, only for de, en"):
        harness.run("word2vec", "all", **german, language="sw")


def test_own_concepts_are_taught_and_no_english_label_is_inferred(german, write, tmp_path):
    german["set"]["concepts"] = write("c.tsv", "familie\tMann Frau Kinder\nort\tHaus Garten Stadt")
    harness.run("biimp", "all", **german, language="de", save=tmp_path / "de.emb")
    embedding = harness.load(tmp_path / "de.emb")
    reader = Reader(embedding, "starter")
    assert embedding.rule.language == "de" and reader.groups == {}
    assert {reader.label(pole).name for pole in reader.poles} == {"familie", "ort", "no matching concept"}


def test_german_vectors_are_told_apart_too(german):
    vectors = WORDS, np.random.default_rng(0).normal(size=(len(WORDS), 5))
    with pytest.raises(InputError, match="add --language de"):
        harness.evaluate(vectors, "similarity", config="starter")
    assert harness.evaluate(vectors, "similarity", language="de").results[0]["task"] == "similarity/de-toy"


def test_the_stored_command_reads_the_corpus_in_the_same_way(german, write, boards, capsys):
    table = "id;a;b\n" + "".join(
        f"{n};Nichts davon zählt hier mit;{' '.join(WORDS).title()}\n" for n in range(9)
    )
    german["corpus"] = write("t.csv", table.encode("cp1252"))
    options = {"language": "de", "column": "b", "encoding": "cp1252", "keep_case": True, "tokens": r"\w+"}
    (record,) = harness.run("word2vec", "all", **german, **options).records
    assert record.words == len(WORDS) and "Der Alte Mann" in capsys.readouterr().err.replace(", ", " ")
    command = " ".join(shlex.split(boards()[0]["rows"][0]["command"]))
    assert r"--language de --tokens \w+ --keep-case --column b --encoding cp1252" in command
    other = make_plan("word2vec", "all", german | options | {"keep_case": False})
    assert other.jobs[0].row_key != record.row_key


@pytest.mark.parametrize(
    ("options", "message"),
    [({"language": "German"}, "two-letter code"), ({"language": "de", "corpus": None}, "add --corpus")],
)
def test_senseless_options_are_refused(german, options, message):
    with pytest.raises(InputError, match=message):
        make_plan("word2vec", "all", german | options)
