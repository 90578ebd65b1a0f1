"""Multi-label scores on a real file: against scikit-learn, and how often their intervals hold.

python benchmarks/multi_label.py VECTORS LABELS
"""

import sys
import time
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.multiclass import OneVsRestClassifier

import harness
from harness.embedding import Array
from harness.scores import Score, measure
from harness.tasks.classification import multi_label, own_file
from harness.tasks.classification.protocols import FOLDS, SEED

SAMPLES = 200


def f1_scores(margins: Array, truth: Array) -> list[float]:
    cuts = -np.sort(-margins, axis=1)[np.arange(len(truth)), truth.sum(axis=1) - 1]
    return [100 * f1_score(truth, margins >= cuts[:, None], average=each) for each in ("micro", "macro")]


def against_scikit_learn(features: Array, truth: Array) -> Array:
    folds = PredefinedSplit(np.random.RandomState(SEED).permutation(len(truth)) % FOLDS)
    peer = OneVsRestClassifier(LogisticRegression(max_iter=1000))
    for name, fit in {
        "scikit-learn": lambda: cross_val_predict(
            peer, features, truth, cv=folds, method="decision_function"
        ),
        "harness": lambda: multi_label.logistic_margins(features.copy(), truth),
    }.items():
        start = time.process_time()
        margins = fit()
        seconds = time.process_time() - start
        micro, macro = f1_scores(margins, truth)
        print(f"{name}: micro F1 {micro:.2f}, macro F1 {macro:.2f}, {seconds:.1f} CPU seconds")
    return margins


def coverage(margins: Array, truth: Array, size: int) -> None:
    """The file's texts are the population, and their predictions are fixed."""
    wanted = f1_scores(margins, truth)
    random = np.random.default_rng(0)
    held = np.zeros(2)
    for _ in range(SAMPLES):
        sample = random.integers(len(truth), size=size)
        rows, labels = truth[sample].nonzero()
        guesses = multi_label.guesses(margins[sample], truth[sample])
        credit = 100 * (guesses == labels)
        for index, (statistic, more) in enumerate([("mean", []), ("macro_f1", [labels, guesses])]):
            score = measure("f1", credit, *more, ids=rows, total=len(rows), statistic=statistic, units=rows)
            found = score.estimated("classification")
            held[index] += isinstance(found, Score) and found.low <= wanted[index] <= found.high
    print(
        f"{size:,} texts: intervals hold for micro F1 {held[0] / SAMPLES:.1%}, macro {held[1] / SAMPLES:.1%}"
    )


if __name__ == "__main__":
    examples = own_file.read_multi_label(Path(sys.argv[2]))
    vectors = harness.load(sys.argv[1]).vectors_of(examples.texts[0])
    predicted = against_scikit_learn(vectors, examples.labels)
    for count in 300, 3000:
        coverage(predicted, examples.labels, count)
