"""Word intrusion (Chang et al. 2009): shown five words of a pole and a stray one, does a judge find it?"""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from harness.embedding import Array, Embedding
from harness.scores import Absent, Scale, measure
from harness.task import Findings, Task

from . import judge as judges
from .seeds import signature
from .space import FEWEST_WORDS, TOO_FEW_WORDS, UNUSED, Space, can_be_read, strongest_poles
from .split import is_tested

POLES_A_WORD = 2
ROUNDS = 5  # questions that a word leads on each of its poles
SHOWN = 5  # words of the pole in a question
CHANCE = 1 / (SHOWN + 1)
SELF_JUDGED = 0.5  # of the judge's variance. Vectors from Wikipedia explain about a quarter.


class Marks(NamedTuple):
    """Of each dimension in use: its accuracy in percent, and how many words use it."""

    accuracy: Array
    use: Array

    def mean(self) -> float:
        return float(np.average(self.accuracy, weights=self.use))


AT_CHANCE = Marks(np.array([100 * CHANCE]), np.ones(1))


def skill(words: Array, judged: Array, random: np.random.Generator) -> float:
    """How often the intruder is the word least like the others, from 0 at chance to 1.

    A pole with fewer than five words is shown whole, and has a higher chance to beat.
    """
    shown = min(SHOWN, len(words))
    runs = (np.arange(len(words))[:, None] + np.arange(shown)) % len(words)
    found = []
    for _ in range(ROUNDS):
        members = random.permutation(words)[runs]
        intruders = random.integers(len(judged), size=(len(words), 1))
        is_fair = (members != intruders).all(axis=1)
        questions = judged[np.hstack([intruders, members])[is_fair]]
        likeness = np.einsum("qwd,qd->qw", questions, questions.sum(axis=1))
        found.append(likeness[:, 0] < likeness[:, 1:].min(axis=1))
    chance = 1 / (shown + 1)
    return float((np.concatenate(found).mean() - chance) / (1 - chance))


def mark(poles: Array, credit: Array, judged: Array) -> Marks:
    """What a pole gains over chance counts by its credit. A word with no pole, or alone on it, gains 0."""
    use = np.bincount(poles[poles != UNUSED], minlength=len(credit))
    if not use.any():
        return AT_CHANCE
    gains = np.zeros(len(credit))
    for pole in np.flatnonzero((use > 1) & (credit > 0)):
        words = np.nonzero(poles == pole)[0]
        gains[pole] = credit[pole] * skill(words, judged, np.random.default_rng(pole))
    gains *= use.sum() / poles.size

    gain_by_dim = (gains * use).reshape(-1, 2).sum(axis=1)
    use_by_dim = use.reshape(-1, 2).sum(axis=1)
    used = use_by_dim > 0
    mean_gains = gain_by_dim[used] / use_by_dim[used]
    return Marks(100 * (CHANCE + mean_gains * (1 - CHANCE)), use_by_dim[used])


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
            yield Absent(metric="accuracy", reason=TOO_FEW_WORDS, forfeited=True)
            return
        space = Space(embedding, data, self.validation)
        poles = strongest_poles(space.strengths(space.tested), POLES_A_WORD)
        judged = data.vectors[data.rows(space.tested)]
        marks = mark(poles, space.credit, judged)

        untaught = np.array([word not in embedding.taught for word in space.tested])
        if not untaught.all():
            # The score on all words is a cap, or it would pay to call the hard words taught.
            if untaught.sum() >= FEWEST_WORDS:
                on_untaught = mark(poles[untaught], space.credit, judged[untaught])
            else:
                on_untaught = AT_CHANCE
            marks = min(marks, on_untaught, key=Marks.mean)
            yield f"Intrusion leaves out {np.sum(~untaught):,} held-out words that the method was taught."

        in_judge = sum(is_tested(word, self.validation) for word in data.words)
        coverage = len(embedding.known(space.tested)) / in_judge
        ids = np.arange(len(marks.use))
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
