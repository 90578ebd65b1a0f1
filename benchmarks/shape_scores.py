"""The scores of the shapes benchmark: points out of 100, on vectors that are not centred.

A scorer maps an embedding to its scores by measure. The first is the shape's own, and any others are
development sets. Questions with an unknown word are left out, as both trainers know the same words.
"""

import numpy as np
from scipy.stats import spearmanr
from shape_corpora import category_of, dataset, planted_cosines
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.multiclass import OneVsRestClassifier

ENGLISH_SETS = [
    f"similarity/EN-{name}.txt" for name in ("MEN-TR-3k", "MTurk-771", "SIMLEX-999", "WS-353-ALL")
]
GERMAN_SETS = [
    *(f"languages/similarities/de-{name}.tsv" for name in ("gur350", "schm280", "zg222")),
    *(f"languages/leviant/{name}-german.txt" for name in ("simlex", "ws-353/wordsim353")),
]
LABELS = "graphs/BlogCatalog.labels.tsv"
ANALOGY_CANDIDATES = 30_000
NEIGHBOURS, QUERIES = 10, 10_000
BLOCK = 500  # queries in one matrix product


def english(embedding):
    rows, units = _rows(embedding), _units(embedding.vectors)
    return {
        "similarity": _similarity(rows, units, ENGLISH_SETS),
        "SimVerb-3500": _similarity(rows, units, ["similarity/EN-SimVerb-3500.txt"]),
        "MSR": _analogy(rows, units[:ANALOGY_CANDIDATES], "analogy/msr.csv"),
    }


def german(embedding):
    """Old novels know few pairs of the smaller sets, so a set weighs as much as its known pairs."""
    rows, units = _rows(embedding), _units(embedding.vectors)
    return {"similarity": _similarity(rows, units, GERMAN_SETS, weighted=True)}


def purity(embedding, most_frequent=50_000):
    """The share of an item's nearest neighbours that are of its category. Rare items count equally."""
    units = _units(embedding.vectors[:most_frequent])
    categories = np.array([category_of(item) for item in list(embedding.words)[:most_frequent]])
    queries, hits = np.random.default_rng(0).permutation(len(units))[:QUERIES], 0
    for start in range(0, len(queries), BLOCK):
        block = queries[start : start + BLOCK]
        cosines = units[block] @ units.T
        cosines[np.arange(len(block)), block] = -np.inf
        nearest = np.argpartition(cosines, -NEIGHBOURS)[:, -NEIGHBOURS:]
        hits += int((categories[nearest] == categories[block, None]).sum())
    return {"neighbour purity": 100 * hits / (NEIGHBOURS * len(queries))}


def planted_similarity(embedding):
    """Spearman's correlation with the cosines that the chain was made from, over all pairs of states."""
    units = _units(embedding.vectors)[np.argsort([int(state[1:]) for state in embedding.words])]
    pairs = np.triu_indices(len(units), 1)
    return {"planted similarity": _spearman((units @ units.T)[pairs], planted_cosines(len(units))[pairs])}


def node_classification(embedding):
    """Micro-F1 over two folds. As in DeepWalk, a node is given as many labels as it truly has."""
    rows, (nodes, labels) = _rows(embedding), np.loadtxt(dataset(LABELS), int).T
    _, labels = np.unique(labels, return_inverse=True)
    truth = np.zeros((len(rows), labels.max() + 1), bool)
    truth[[rows[f"n{node}"] for node in nodes], labels] = True
    model, folds = (
        OneVsRestClassifier(LogisticRegression(max_iter=500)),
        KFold(2, shuffle=True, random_state=0),
    )
    odds = cross_val_predict(model, embedding.vectors, truth, cv=folds, method="predict_proba")
    given = (-odds).argsort().argsort() < truth.sum(axis=1, keepdims=True)
    return {"micro-F1": float(100 * (given & truth).sum() / truth.sum())}


def _rows(embedding):
    return {word: row for row, word in enumerate(embedding.words)}


def _units(vectors):
    vectors = vectors.astype(np.float64)  # a short run's cosines all lie close to 1
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def _spearman(found, expected):
    return float(100 * spearmanr(found, expected).statistic)


def _records(name, separator):
    lines = dataset(name).read_text(encoding="utf-8").lower().splitlines()
    return [line.split(separator) for line in lines if line and not line.startswith("#")]


def _similarity(rows, units, names, weighted=False):
    """The mean of the sets' Spearman correlations. A header is dropped as a pair of unknown words."""
    scores, weights = [], []
    for name in names:
        known = [pair for pair in _records(name, "\t") if pair[0] in rows and pair[1] in rows]
        cosines = [units[rows[pair[0]]] @ units[rows[pair[1]]] for pair in known]
        scores.append(_spearman(cosines, [float(pair[2]) for pair in known]))
        weights.append(len(known) if weighted else 1)
    return float(np.average(scores, weights=weights))


def _analogy(rows, units, name):
    """The accuracy of 3CosAdd."""
    questions = np.array([[rows.get(word, len(units)) for word in line[2:]] for line in _records(name, ",")])
    questions, right = questions[(questions < len(units)).all(axis=1)], 0
    for start in range(0, len(questions), BLOCK):
        a, b, c, answers = questions[start : start + BLOCK].T
        cosines = (units[b] - units[a] + units[c]) @ units.T
        cosines[np.arange(len(a)), [a, b, c]] = -np.inf
        right += int((cosines.argmax(axis=1) == answers).sum())
    return 100 * right / len(questions)
