"""The ranked recall: whether a concept's pole holds words that no lexicon lists, over several lexicons.

The held-out words are public, so a method could learn them and not say so. The test is therefore on their
plurals, which a method that was taught every word of every lexicon has still not seen.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from harness.embedding import Array, Embedding
from harness.lexicons import concepts
from harness.scores import HIGHER, Absent, measure
from harness.stats.bootstrap import ids_of
from harness.task import Findings, Task

from . import judge as judges
from .credit import TOP_SHARE
from .lexicon_task import CONCEPTS
from .semcat import Categories, load_categories
from .space import TOO_FEW_WORDS, Space, can_be_read
from .split import is_shown, is_tested


class Data(NamedTuple):
    judge: Embedding
    categories: Categories


class Probe(NamedTuple):
    word: str
    singular: str  # the word of the lexicon that it stands for


class Trial(NamedTuple):
    """One concept: the words that choose its pole, and those that are then looked for there."""

    name: str
    shown: list[str]
    probes: list[Probe]


def plural(word: str) -> str:
    """By the regular rule, which also gives a verb's third person."""
    if word.endswith(("s", "x", "z", "ch", "sh")):
        return word + "es"
    if word.endswith("y") and not word.endswith(("ay", "ey", "oy", "uy")):
        return word[:-1] + "ies"
    return word + "s"


class Finder:
    """Finds words on a concept's pole."""

    def __init__(self, space: Space) -> None:
        self.space = space
        self.thresholds = np.quantile(space.strengths(space.tested), 1 - TOP_SHARE, axis=0)

    def on_poles(self, words: list[str]) -> Array:
        """Whether each pole is one of a word's strongest, and has that word in its own top 1%."""
        strongest = np.zeros((len(words), len(self.thresholds) + 1), bool)  # the last column takes UNUSED
        np.put_along_axis(strongest, self.space.poles(words), True, axis=1)
        return strongest[:, :-1] & (self.space.strengths(words) >= self.thresholds)

    def hits(self, trials: list[Trial]) -> list[Array]:
        """For each trial, the credit that each of its probes earns."""
        words = sorted({word for trial in trials for word in [*trial.shown, *(p.word for p in trial.probes)]})
        place = {word: index for index, word in enumerate(words)}
        strengths = self.space.strengths(words)
        on_poles = self.on_poles(words)
        hits = []
        for trial in trials:
            shown = [place[word] for word in trial.shown]
            probes = [place[probe.word] for probe in trial.probes]
            # Few words are on any one pole, so their mean strength settles what their count cannot.
            fit = on_poles[shown].mean(axis=0) + strengths[shown].mean(axis=0)
            pole = np.argmax(self.space.credit * fit)
            hits.append(self.space.credit[pole] * on_poles[probes, pole])
        return hits


def recalls_of(trials: list[Trial], hits: list[Array], taught: frozenset[str]) -> Array:
    """Each concept's recall on untaught words, or 0 if it has none.

    The recall on all words is a cap, or it would pay to call the missed words taught.
    """
    on_all, on_untaught = [], []
    for trial, own in zip(trials, hits, strict=True):
        untaught = [taught.isdisjoint(probe) for probe in trial.probes]
        on_all.append(own.mean())
        on_untaught.append(own[untaught].mean() if any(untaught) else 0.0)
    return 100 * np.array(min(on_all, on_untaught, key=sum))


class Recall(Task):
    headline = {"recall": HIGHER}
    judge: Literal["google-news", "starter"] = "google-news"
    thesauri: tuple[str, ...] = ("wordnet", "roget")
    categories: str = "semcat"  # the name of the lexicon in `files`
    validation: bool = False  # test the validation words, and leave the held-out ones alone

    def inputs(self) -> Sequence[str | Path]:
        return (*judges.FILES[self.judge], *map(concepts.file_of, self.thesauri), *self.files)

    def shared_versions(self) -> dict[str, int]:
        return {"concepts": concepts.VERSION}

    def load(self, paths: Sequence[Path]) -> Data:
        return Data(judges.load(self.judge, paths), load_categories(paths[-len(self.files) :]))

    def score(self, embedding: Embedding, data: Data) -> Findings:
        if not can_be_read(embedding, data.judge, self.validation):
            yield Absent(metric="recall", reason=TOO_FEW_WORDS)
            return
        lexicons = self.lexicons(embedding, data)
        listed = {word for groups in lexicons.values() for words in groups.values() for word in words}
        finder = Finder(Space(embedding, data.judge, self.validation))

        recalls, names, lexicon_of = [], [], []
        any_taught = False
        for index, (lexicon, groups) in enumerate(lexicons.items()):
            trials = self.trials(embedding, groups, listed)
            own_names = [f"{lexicon}/{trial.name}" for trial in trials]
            own = recalls_of(trials, finder.hits(trials), embedding.taught)
            yield measure(f"recall.{lexicon}", own, ids=ids_of(own_names), total=len(groups))
            recalls += own.tolist()
            names += own_names
            lexicon_of += [index] * len(trials)
            any_taught |= any(embedding.taught.intersection(p) for trial in trials for p in trial.probes)
        total = sum(map(len, lexicons.values()))
        yield measure("recall", recalls, lexicon_of, ids=ids_of(names), total=total, statistic="balanced_mean")
        if any_taught:
            yield "The method was taught held-out words. A concept with no other word to test has a recall of 0."

    def lexicons(self, embedding: Embedding, data: Data) -> dict[str, Categories]:
        """In the vocabulary's own spellings."""
        vocabulary = embedding.words
        lexicons = {name: concepts.load(name, vocabulary, CONCEPTS).groups for name in self.thesauri}
        lexicons[self.categories] = {
            name: [vocabulary[row] for row in vocabulary.known(words)]
            for name, words in data.categories.items()
        }
        return lexicons

    def trials(self, embedding: Embedding, groups: Categories, listed: set[str]) -> list[Trial]:
        """They depend on the vocabulary alone: a word with a zero vector stays, and is missed."""
        trials = []
        for name, words in groups.items():
            shown = [word for word in words if is_shown(word, self.validation)]
            tested = [word for word in words if is_tested(word, self.validation)]
            if self.validation:
                # Tuning has no reason to cheat, and needs the more numerous singulars to tell trials apart.
                probes = [Probe(word, word) for word in tested]
            else:
                plurals = [Probe(plural(word), word) for word in tested]
                probes = [p for p in plurals if p.word in embedding.words.exact and p.word not in listed]
            if shown and probes:
                trials.append(Trial(name, shown, probes))
        return trials

    def for_tuning(self, ranked: Sequence[Task]) -> Task:
        return self.model_copy(update={"name": f"{self.name}-tuning", "validation": True, "ranked": False})
