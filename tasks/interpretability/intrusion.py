"""Word intrusion (Chang et al. 2009): shown five words of a pole and a stray one, does a judge find it?"""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from harness.embedding import Array, Embedding
from harness.scores import Absent, Scale, Score, measure
from harness.task import Findings, Task

from . import judge as judges
from .seeds import signature
from .space import TOO_FEW_WORDS, UNUSED, Space, can_be_read
from .split import is_tested

SHOWN = 5  # words of the pole in a question
CHANCE = 1 / (SHOWN + 1)
FEWEST_PANELS = 100
SELF_JUDGED = 50  # percent of the judge's variance. Vectors from other text explain about a quarter.


class Panel(NamedTuple):
    """Words of one pole, from which questions are drawn. Panels are the items that are resampled."""

    pole: int
    words: Array


class Marks(NamedTuple):
    """Of each panel: its accuracy in percent, and its size."""

    accuracy: Array
    size: Array

    def mean(self) -> float:
        return float(np.average(self.accuracy, weights=self.size))


def panels_of(poles: Array) -> Iterator[Panel]:
    """A panel for each pole. Crowded poles are split, so that few dimensions still give enough items."""
    largest = max(poles.size // FEWEST_PANELS, SHOWN)
    for pole in np.unique(poles):
        words = np.nonzero(poles == pole)[0]
        for part in np.array_split(words, math.ceil(len(words) / largest)):
            yield Panel(int(pole), part)


def accuracy(words: Array, judged: Array, random: np.random.Generator) -> float:
    """How often the word least like the others is the intruder. Each of `words` leads one question."""
    shuffled = random.permutation(words)
    outside = np.delete(np.arange(len(judged)), words)
    intruders = random.choice(outside, len(words))
    questions = np.column_stack([intruders, *(np.roll(shuffled, step) for step in range(SHOWN))])
    vectors = judged[questions]
    likeness = np.einsum("qwd,qd->qw", vectors, vectors.sum(axis=1))
    return float(np.mean(likeness[:, 0] < likeness[:, 1:].min(axis=1)))


def mark(poles: Array, credit: Array, judged: Array) -> Marks:
    """What a pole gains over chance counts by its credit. One with too few words for a question gains 0."""
    accuracies, sizes = [], []
    for index, panel in enumerate(panels_of(poles)):
        gain = 0.0
        if panel.pole != UNUSED and len(panel.words) >= SHOWN and credit[panel.pole] > 0:
            random = np.random.default_rng(index)
            gain = credit[panel.pole] * (accuracy(panel.words, judged, random) - CHANCE)
        accuracies.append(100 * (CHANCE + gain))
        sizes.append(len(panel.words))
    return Marks(np.array(accuracies), np.array(sizes))


class Intrusion(Task):
    headline = {"accuracy": Scale(100 * CHANCE, 100)}
    judge: Literal["google-news", "starter"] = "google-news"
    validation: bool = False  # test the validation words, and leave the held-out ones alone

    def inputs(self) -> Sequence[str | Path]:
        return judges.FILES[self.judge]

    def load(self, paths: Sequence[Path]) -> Embedding:
        return judges.load(self.judge, paths)

    def score(self, embedding: Embedding, data: Embedding) -> Findings:
        if not can_be_read(embedding, data, self.validation):
            yield Absent(metric="accuracy", reason=TOO_FEW_WORDS)
            return
        space = Space(embedding, data, self.validation)
        poles = space.poles(space.tested)
        judged = data.vectors[data.rows(space.tested)]
        marks = mark(poles, space.credit, judged)

        untaught = np.array([word not in embedding.taught for word in space.tested])
        if not untaught.all():
            # The score on all words is a cap, or it would pay to call the hard words taught.
            if untaught.sum() >= FEWEST_PANELS:
                on_untaught = mark(poles[untaught], space.credit, judged[untaught])
            else:
                on_untaught = mark(poles, np.zeros_like(space.credit), judged)
            marks = min(marks, on_untaught, key=Marks.mean)
            yield f"Intrusion leaves out {np.sum(~untaught):,} held-out words that the method was taught."

        in_judge = sum(is_tested(word, self.validation) for word in data.words)
        coverage = len(embedding.known(space.tested)) / in_judge
        ids = np.arange(len(marks.size))
        score = measure("accuracy", *marks, ids=ids, total=len(ids), statistic="weighted_mean", paired=False)
        yield score.model_copy(update={"coverage": coverage})

        explained = 100 * space.judge_explained
        yield Score(metric="judge_explained", coverage=coverage, value=explained, low=explained, high=explained)
        if explained > SELF_JUDGED:
            yield (
                f"These vectors explain {explained:.0f}% of the judge's variance, so they partly judge "
                "themselves. Compare their intrusion only with that of rows from the same vectors."
            )
        yield signature(space, data)

    def for_tuning(self, ranked: Sequence[Task]) -> Task:
        return self.model_copy(update={"name": f"{self.name}-tuning", "validation": True, "ranked": False})
