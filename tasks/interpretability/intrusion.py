"""Word intrusion (Chang et al. 2009): shown five words of a pole and a stray one, does a judge find it?"""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from harness.embedding import Array, Embedding
from harness.scores import Absent, Scale, measure
from harness.task import Findings, Task

from . import judge as judges
from .seeds import signature
from .space import TOO_FEW_WORDS, UNUSED, Space, can_be_read, strongest_poles
from .split import is_tested

POLES_A_WORD = 2
ROUNDS = 5  # questions that a word leads on each of its poles
SHOWN = 5  # words of the pole in a question
CHANCE = 1 / (SHOWN + 1)
FEWEST_PANELS = 100
SELF_JUDGED = 0.5  # of the judge's variance. Vectors from Wikipedia explain about a quarter.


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


def skill(words: Array, judged: Array, random: np.random.Generator) -> float:
    """How often the intruder is the word least like the others, from 0 at chance to 1.

    A panel of fewer than five words is shown whole, and has a higher chance to beat.
    """
    shown = min(SHOWN, len(words))
    shuffles = random.permuted(np.tile(words, (ROUNDS, 1)), axis=1)
    members = [np.roll(shuffles, step, axis=1).ravel() for step in range(shown)]
    intruders = random.choice(np.delete(np.arange(len(judged)), words), shuffles.size)
    questions = judged[np.column_stack([intruders, *members])]
    likeness = np.einsum("qwd,qd->qw", questions, questions.sum(axis=1))
    found = np.mean(likeness[:, 0] < likeness[:, 1:].min(axis=1))
    chance = 1 / (shown + 1)
    return float((found - chance) / (1 - chance))


def mark(poles: Array, credit: Array, judged: Array) -> Marks:
    """What a pole gains over chance counts by its credit. A word with no pole, or alone on it, gains 0."""
    accuracies, sizes = [], []
    for index, panel in enumerate(panels_of(poles)):
        gain = 0.0
        if panel.pole != UNUSED and len(panel.words) > 1:
            gain = credit[panel.pole] * skill(panel.words, judged, np.random.default_rng(index))
        accuracies.append(100 * (CHANCE + gain * (1 - CHANCE)))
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
        poles = strongest_poles(space.strengths(space.tested), POLES_A_WORD)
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

        if space.judge_explained > SELF_JUDGED:
            yield (
                f"These vectors explain {space.judge_explained:.0%} of the intrusion judge's variance. "
                "If they derive from it, they judge themselves: compare them only with rows that do too."
            )
        yield signature(space, data)

    def for_tuning(self, ranked: Sequence[Task]) -> Task:
        return self.model_copy(update={"name": f"{self.name}-tuning", "validation": True, "ranked": False})
