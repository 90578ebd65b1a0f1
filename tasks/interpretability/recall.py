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
from .lexicon_task import CONCEPTS
from .semcat import Categories, load_categories
from .space import TOO_FEW_WORDS, Space, can_be_read, strongest_poles
from .split import is_shown, is_tested

POLES_A_WORD = 6  # with 600 poles, each has 1% of the words
DEPTH = 0.02  # the share of words that a pole may hold, or a single dimension would hold every concept


class Data(NamedTuple):
    judge: Embedding
    lexicons: dict[str, Categories]  # those that are fixed lists. A thesaurus is cut to each vocabulary.


class Probe(NamedTuple):
    word: str
    singular: str  # the word of the lexicon that it stands for

    def is_taught(self, taught: frozenset[str]) -> bool:
        return self.word in taught or self.singular in taught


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

    def __init__(self, space: Space, trials: list[Trial]) -> None:
        rivals = {*space.tested, *(probe.word for trial in trials for probe in trial.probes)}
        shown = {word for trial in trials for word in trial.shown}
        words = [*sorted(rivals), *sorted(shown - rivals)]
        self.place = {word: index for index, word in enumerate(words)}
        self.credit = space.credit
        self.strengths = space.strengths(words)

        # A word is on a pole if that is one of its strongest, and it is among the pole's top words.
        is_strongest = np.zeros((len(words), len(self.credit) + 1), bool)  # the last column takes UNUSED
        np.put_along_axis(is_strongest, strongest_poles(self.strengths, POLES_A_WORD), True, axis=1)
        thresholds = np.quantile(self.strengths[: len(rivals)], 1 - DEPTH, axis=0)
        self.on_pole = is_strongest[:, :-1] & (self.strengths > thresholds)

    def hits(self, trial: Trial) -> Array:
        """The credit that each probe earns."""
        shown = [self.place[word] for word in trial.shown]
        probes = [self.place[probe.word] for probe in trial.probes]
        # Few words are on any one pole, so their mean strength settles what their count cannot.
        fit = self.on_pole[shown].mean(axis=0) + self.strengths[shown].mean(axis=0)
        pole = np.argmax(self.credit * fit)
        return self.credit[pole] * self.on_pole[probes, pole]


def recalls_of(trials: list[Trial], hits: list[Array], taught: frozenset[str]) -> Array:
    """Each concept's recall on untaught words, or 0 if it has none.

    The recall on all words is a cap, or it would pay to call the missed words taught.
    """
    on_all, on_untaught = [], []
    for trial, own in zip(trials, hits, strict=True):
        untaught = [not probe.is_taught(taught) for probe in trial.probes]
        on_all.append(own.mean())
        on_untaught.append(own[untaught].mean() if any(untaught) else 0.0)
    return 100 * np.array(min(on_all, on_untaught, key=sum))


class Recall(Task):
    headline = {"recall": HIGHER}
    judge: Literal["google-news", "starter"] = "google-news"
    thesauri: tuple[str, ...] = ("wordnet", "roget")  # and SEMCAT, if `files` holds it
    validation: bool = False  # test the validation words, and leave the held-out ones alone

    def inputs(self) -> Sequence[str | Path]:
        return (*judges.FILES[self.judge], *map(concepts.file_of, self.thesauri), *self.files)

    def shared_versions(self) -> dict[str, int]:
        return {"concepts": concepts.VERSION}

    def load(self, paths: Sequence[Path]) -> Data:
        listed = {"semcat": load_categories(paths[-len(self.files) :])} if self.files else {}
        return Data(judges.load(self.judge, paths), listed)

    def score(self, embedding: Embedding, data: Data) -> Findings:
        if not can_be_read(embedding, data.judge, self.validation):
            yield Absent(metric="recall", reason=TOO_FEW_WORDS, forfeited=True)
            return
        lexicons = self.lexicons(embedding, data)
        listed = {word for groups in lexicons.values() for words in groups.values() for word in words}
        trials = {name: self.trials(embedding, groups, listed) for name, groups in lexicons.items()}
        all_trials = [trial for own in trials.values() for trial in own]
        finder = Finder(Space(embedding, data.judge, self.validation), all_trials)

        recalls, ids, lexicon_of = [], [], []
        for index, (lexicon, own) in enumerate(trials.items()):
            recalls.append(recalls_of(own, [finder.hits(trial) for trial in own], embedding.taught))
            ids.append(ids_of(f"{lexicon}/{trial.name}" for trial in own))
            lexicon_of.append(np.full(len(own), index))
            yield measure(f"recall.{lexicon}", recalls[-1], ids=ids[-1], total=len(lexicons[lexicon]))
        yield measure(
            "recall",
            np.concatenate(recalls),
            np.concatenate(lexicon_of),
            ids=np.concatenate(ids),
            total=sum(map(len, lexicons.values())),
            statistic="balanced_mean",
        )
        if any(probe.is_taught(embedding.taught) for trial in all_trials for probe in trial.probes):
            yield "Recall leaves out held-out words that were taught. A concept that has no other scores 0."

    def lexicons(self, embedding: Embedding, data: Data) -> dict[str, Categories]:
        """In the vocabulary's own spellings."""
        vocabulary = embedding.words
        lexicons = {name: concepts.load(name, vocabulary, CONCEPTS).groups for name in self.thesauri}
        for lexicon, categories in data.lexicons.items():
            rows = {name: vocabulary.known(words) for name, words in categories.items()}
            lexicons[lexicon] = {name: [vocabulary[row] for row in own] for name, own in rows.items()}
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
