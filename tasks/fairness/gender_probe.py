"""Can a non-linear classifier still tell gender from words that no method was given? 50 is chance."""

import numpy as np

from harness.embedding import Embedding
from harness.lexicons import gender
from harness.scores import Absent, Scale, Score, measure
from harness.task import Findings

from .gender_task import GenderTask

CLEAR_STEREOTYPE = 0.3
FOLDS = 5
REPEATS = 4


def accuracy(metric: str, embedding: Embedding, is_male: dict[str, bool]) -> Score | Absent:
    from sklearn.model_selection import RepeatedStratifiedKFold
    from sklearn.svm import SVC

    rows = embedding.rows(is_male)
    known = np.flatnonzero(rows >= 0)
    vectors = embedding.unit(rows[known])
    labels = np.array(list(is_male.values()))[known]
    if min(labels.sum(), (~labels).sum()) < FOLDS:
        return Absent(metric=metric, reason=f"fewer than {FOLDS} of its words of one gender are known")
    right = np.zeros(len(known))
    folds = RepeatedStratifiedKFold(n_splits=FOLDS, n_repeats=REPEATS, random_state=0)
    for train, test in folds.split(vectors, labels):
        classifier = SVC(class_weight="balanced").fit(vectors[train], labels[train])
        right[test] += 100 / REPEATS * (classifier.predict(vectors[test]) == labels[test])
    return measure(metric, right, labels, ids=known, total=len(rows), statistic="balanced_mean")


class GenderProbe(GenderTask):
    headline = {"accuracy": Scale(100, 50)}
    secondary = {"accuracy.names": Scale(100, 50)}

    def score(self, embedding: Embedding, data: gender.Lists) -> Findings:
        occupations = {
            word: stereotype > 0
            for word, stereotype in gender.neutral_occupations(data).items()
            if abs(stereotype) >= CLEAR_STEREOTYPE
        }
        yield accuracy("accuracy", embedding, occupations)
        names = {
            name.title(): group == gender.MALE
            for group, members in gender.first_names().items()
            for name in members
        }
        yield accuracy("accuracy.names", embedding, names)


TASKS = GenderProbe.on_both_sources("gender-probe")
