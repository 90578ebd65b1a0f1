"""Plain concept recall: whether a concept's held-out words lead the pole that its other words chose."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from harness.embedding import Array, Embedding, Pole
from harness.lexicons import concepts
from harness.scores import HIGHER, Absent, Score, measure
from harness.stats.bootstrap import ids_of
from harness.task import ASSUMED_ORDER, FREQUENT, Findings, Task

from .lexicon_task import LexiconTask
from .split import is_shown, is_tested

COLUMNS_AT_ONCE = 64


class Members(NamedTuple):
    """A concept's rows."""

    shown: Array
    tested: Array


def share_in_top(values: Array, among: Array) -> Array:
    """Whether each value is in the top 1% of `among`. Those that tie at the edge share what room is left."""
    ordered = np.sort(among)
    below = np.searchsorted(ordered, values, "left")
    up_to = np.searchsorted(ordered, values, "right")
    room_left = math.ceil(len(among) / 100) - (len(among) - up_to)
    return np.clip(room_left / (up_to - below), 0, 1)


def best_poles(vectors: Array, rows: Array, groups: list[Array]) -> list[Pole]:
    """For each group, the pole on which it has the best mean rank among `rows`."""
    places = np.searchsorted(rows, np.concatenate(groups))
    group_of = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
    leads = np.zeros((len(groups), vectors.shape[1]))  # summed ranks, about the middle one
    for start in range(0, vectors.shape[1], COLUMNS_AT_ONCE):
        columns = vectors[rows, start : start + COLUMNS_AT_ONCE].T.copy()
        for dim, column in enumerate(columns, start):
            ordered = np.sort(column)
            below = np.searchsorted(ordered, column[places], "left")
            above = len(rows) - np.searchsorted(ordered, column[places], "right")
            leads[:, dim] = np.bincount(group_of, below - above)
    dims = abs(leads).argmax(axis=1)
    return [Pole(int(dim), 1 if lead[dim] >= 0 else -1) for lead, dim in zip(leads, dims, strict=True)]


class ConceptRecall(LexiconTask):
    """On one lexicon, which may be a user's. Any appended column can win a concept, so it is not ranked."""

    version = 2
    ranked: bool = False
    headline = {"concept_recall": HIGHER}
    secondary = {"concept_recall.own_pole": HIGHER}
    validation: bool = False  # test the validation words, and leave the held-out ones alone

    def load(self, paths: Sequence[Path]) -> None:
        if self.concepts not in concepts.BUILT_IN:
            concepts.read_file(paths[0])

    def score(self, embedding: Embedding, data: None) -> Findings:
        if embedding.holdout is False:
            reason = "holdout was off, so the method may have seen its words"
            yield Absent(metric="concept_recall", reason=reason)
            return
        words = embedding.words[:FREQUENT]
        nonzero = embedding.norms[:FREQUENT] > 0
        shown = np.flatnonzero(nonzero & [is_shown(word, self.validation) for word in words])
        tested = np.flatnonzero(nonzero & [is_tested(word, self.validation) for word in words])
        groups = self.groups(embedding)
        members = _testable(embedding, groups, shown, tested)
        if not members:
            reason = "no concept has two held-out words in the vocabulary"
            yield Absent(metric="concept_recall", reason=reason)
            return

        def recall(metric: str, poles: dict[str, Pole]) -> Score:
            recalls = []
            for name, (dim, sign) in poles.items():
                column = embedding.vectors[:, dim]
                found = share_in_top(sign * column[members[name].tested], sign * column[tested])
                recalls.append(100 * found.mean())
            return measure(metric, recalls, ids=ids_of(poles), total=len(groups))

        best = best_poles(embedding.vectors, shown, [rows.shown for rows in members.values()])
        yield recall("concept_recall", dict(zip(members, best, strict=True)))
        labelled = {label.name: pole for pole, label in embedding.labels.items() if label.name in members}
        if labelled:
            yield recall("concept_recall.own_pole", labelled)
        if not embedding.counted and len(embedding.words) > FREQUENT:
            yield ASSUMED_ORDER

    def from_file(self, name: str, path: Path) -> Task:
        return ConceptRecall(name=name, concepts=str(path))

    def for_tuning(self, ranked: Sequence[Task]) -> Task:
        return self.model_copy(update={"name": f"{self.name}-tuning", "validation": True})


def _testable(
    embedding: Embedding, groups: dict[str, list[str]], shown: Array, tested: Array
) -> dict[str, Members]:
    """The concepts with a word to choose a pole by, and two to test it on."""
    members = {}
    for name, words in groups.items():
        rows = embedding.known(words)
        own = Members(rows[np.isin(rows, shown, kind="table")], rows[np.isin(rows, tested, kind="table")])
        if len(own.shown) >= 1 and len(own.tested) >= 2:
            members[name] = own
    return members
