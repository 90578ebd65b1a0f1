import csv
import io
import json

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import f1_score
from sklearn.model_selection import LeaveOneOut, PredefinedSplit, cross_val_predict
from sklearn.multiclass import OneVsRestClassifier

import harness
from harness.embedding import Embedding
from harness.stats import bootstrap
from harness.tasks.classification import multi_label, own_file

NAMES = np.array(["arts", "food & drink", "new york", "sport", "tech"])


@pytest.fixture(scope="module")
def nodes():
    """Vectors, and which labels each has: one or more, the first far more often than the last."""
    random = np.random.default_rng(0)
    vectors = random.normal(size=(150, 6))
    leanings = vectors[:, :5] + random.normal(size=(150, 5)) - np.linspace(0.3, 1.8, 5)
    truth = (leanings > 0) | (leanings == leanings.max(axis=1, keepdims=True))
    return Embedding([f"n{row:03}" for row in range(150)], vectors), truth


def table(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def saved(nodes, cells, header=("text", "labels"), separator=","):
    embedding, truth = nodes
    labelled = zip(embedding.words, truth, strict=True)
    rows = [(word, cell) for word, row in labelled for cell in cells(NAMES[row].tolist())]
    return table([header, *rows] if header else rows, separator)


def scores(embedding, task):
    return {row["metric"]: row for row in harness.evaluate(embedding, task).results}


def top_labels(margins, truth):
    guessed = np.zeros_like(truth)
    for row, count in enumerate(truth.sum(axis=1)):
        guessed[row, np.argsort(-margins[row])[:count]] = True
    return guessed


def test_micro_and_macro_f1_are_scikit_learns(nodes, write):
    embedding, truth = nodes
    found = scores(embedding, f"classification:{write('nodes.csv', saved(nodes, list))}")
    units = embedding.unit()
    ridge = cross_val_predict(Ridge(alpha=units.var(axis=0).sum()), units, 1.0 * truth, cv=LeaveOneOut())
    folds = PredefinedSplit(np.random.RandomState(1111).permutation(150) % 5)
    peer = OneVsRestClassifier(LogisticRegression(tol=1e-8))
    logistic = cross_val_predict(peer, embedding.vectors, truth, cv=folds, method="decision_function")
    assert len(found) == 4
    for prefix, margins in ("ridge_", ridge), ("", logistic):
        for average in "micro", "macro":
            score = found[f"{prefix}{average}_f1"]
            expected = 100 * f1_score(truth, top_labels(margins, truth), average=average)
            assert score["value"] == pytest.approx(expected)
            assert expected - 15 < score["low"] < expected < score["high"] < expected + 15


def test_each_resample_is_scikit_learns_with_its_weights(nodes):
    truth = nodes[1]
    margins = truth + np.random.default_rng(1).normal(size=truth.shape)
    rows, labels = truth.nonzero()
    guesses = multi_label.guesses(margins, truth)
    found = bootstrap.macro_f1(rows, 100.0 * (guesses == labels), labels, guesses)
    for column, weights in enumerate(bootstrap._weights(np.arange(150)).T[:4]):
        expected = f1_score(truth, top_labels(margins, truth), average="macro", sample_weight=weights)
        assert found[column] == pytest.approx(100 * expected)


def test_losing_nodes_costs_the_ranked_scores_and_scaling_moves_nothing(nodes, write):
    embedding = nodes[0]
    task = f"classification:{write('nodes.csv', saved(nodes, list))}"
    whole, fewer = scores(embedding, task), scores(embedding.restrict(embedding.words[:75]), task)
    scaled = scores(embedding.with_vectors(embedding.vectors / 64), task)
    for metric in "ridge_micro_f1", "ridge_macro_f1":
        assert fewer[metric]["value"] < 0.7 * whole[metric]["value"] and fewer[metric]["coverage"] == 0.5
        assert scaled[metric]["value"] == whole[metric]["value"]


CELLS = {
    "a row for each": list,
    "commas": lambda labels: [", ".join(labels)],
    "semicolons": lambda labels: [";".join(labels)],
    "bars": lambda labels: ["|".join(labels).title()],
    "lines": lambda labels: ["\n".join(labels)],
    "python": lambda labels: [str(labels)],
    "tuple": lambda labels: [str(tuple(labels))],
    "numpy": lambda labels: [str(np.array(labels))],
    "json": lambda labels: [json.dumps(labels)],
    "sql": lambda labels: ["{" + ",".join(f'"{each}"' if " " in each else each for each in labels) + "}"],
    "r": lambda labels: [f"c({json.dumps(labels)[1:-1]})" if labels[1:] else labels[0]],
}


@pytest.mark.parametrize("separator", ",\t")
@pytest.mark.parametrize("form", CELLS)
def test_every_way_of_listing_labels_is_read_alike(form, separator, nodes, write):
    unlabelled = f"n900{separator}\nn901{separator}NA\n"
    path = write("nodes.csv", saved(nodes, CELLS[form], separator=separator) + unlabelled)
    found = own_file.read_multi_label(path)
    assert own_file.is_multi_label(path) and found.names == NAMES.tolist()
    assert np.array_equal(found.labels, nodes[1]) and found.texts == [list(nodes[0].words)]


@pytest.mark.parametrize("line", ["{} {}", "{}\t{}", "{},[{}]"])
def test_numbered_nodes_need_no_header(line, nodes, write):
    lists = [" ".join(map(str, np.flatnonzero(row))) for row in nodes[1]]
    path = write("nodes.txt", "\n".join(line.format(*each) for each in enumerate(lists, 100)))
    assert own_file.is_multi_label(path) and np.array_equal(own_file.read_multi_label(path).labels, nodes[1])


def rows_of(labels):
    return [(f"n{row:03}", labels[row % len(labels)]) for row in range(150)]


SINGLE = {
    "commas in names": rows_of(["food, drink", "arts", "sport"]),
    "a hierarchy": rows_of(["arts|film", "arts|music", "sport|golf", "sport|polo"]),
    "half stars": rows_of(["1", "1,5", "2", "2,5", "3", "3,5"]),
    "degrees": rows_of(["very good", "good", "bad", "very bad"]),
    "lists of one": rows_of(["['arts']", "['food, drink']", "['sport']"]),
    "a slip": [*rows_of("abc"), ("n000", "b")],
    "crossed names": rows_of([f"{who}, {what}" for who in ("men", "women", "kids") for what in "xyz"]),
    "a hierarchy with shared leaves": rows_of(["arts", "arts|film", "arts|other", "sport", "sport|other"]),
    "grades": rows_of(["1", "1,3", "1,7", "2", "2,3", "2,7", "3", "3,3"]),
    "ranges": rows_of(["(0, 1)", "(1, 2)", "(2, 3)"]),
    "a slip in a cell": [*rows_of("abc"), ("n900", "a, b")],
    "conflicting duplicates": rows_of("abc") + rows_of("bca")[:9],
    "two judges who disagree": rows_of("abc") + rows_of("bca"),
    "two classes": rows_of("ab") + rows_of("ba")[:20],
    "several judges": rows_of("abc") + rows_of("abcabcabb"),
}


@pytest.mark.parametrize("kind", SINGLE)
def test_single_label_files_stay_so(kind, write):
    assert not own_file.is_multi_label(write("own.csv", table([("text", "label"), *SINGLE[kind]])))


def test_a_note_says_how_a_file_was_read_and_a_suffix_overrules_that(nodes, write):
    def report(path, suffix=""):
        found = harness.evaluate(nodes[0], f"classification:{path}{suffix}")
        return found.results[0]["metric"], " ".join(found.notes)

    path = write("nodes.csv", saved(nodes, list))
    metric, notes = report(path)
    assert metric == "ridge_micro_f1" and "150 texts, 5 labels" in notes and "#single-label" in notes
    assert report(path, "#single-label")[0] == "ridge_accuracy"

    path = write("tree.csv", table([("text", "label"), *SINGLE["a hierarchy"]]))
    metric, notes = report(path)
    assert metric == "ridge_accuracy" and "'arts|film' is taken for one label" in notes
    assert "6 labels" in report(path, "#multi-label")[1]


def test_blogcatalog_is_multi_label(mirror):
    path = mirror / "graphs/BlogCatalog.labels.tsv"
    if not path.exists():
        pytest.skip("needs BlogCatalog in the mirror")
    found, pairs = own_file.read_multi_label(path), np.loadtxt(path, int)
    assert own_file.is_multi_label(path) and found.labels.sum() == len(pairs)
    assert found.labels.shape == (len(set(pairs[:, 0])), len(set(pairs[:, 1])))
