"""Text classification from mean word vectors: SentEval's protocol, and the SVM one of Şenel et al. 2022."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from itertools import compress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from harness.embedding import Array, Embedding, unit_rows
from harness.scores import HIGHER, Absent, Score, measure
from harness.stats.bootstrap import ids_of
from harness.stats.concordance import comparisons
from harness.task import Findings, Part, Task

from ..halves import check_size, in_half, item_name
from ..labels import doubtful_classes
from . import examples, multi_label, own_file, protocols, ridge
from .examples import THREE_WAY, TWO_WAY, Examples
from .linear import Loss
from .protocols import FOLDS, TEST, TRAIN

NARROW = tuple(2.0 ** np.arange(-2, 4))
WIDE = tuple(2.0 ** np.arange(-1, 6))
SVM: dict[str, Any] = {"grid": tuple(10.0 ** np.arange(-3, 4)), "loss": "hinge"}
LEAST_KNOWN = 0.2  # of the tested texts' tokens
NO_WORDS = f"a score needs {LEAST_KNOWN:.0%} of its tokens to be known"
LARGEST_FEATURE = 1e15  # beyond it, sums of squares overflow single precision
TOO_LARGE = "the vectors are too large for the papers' classifier, which does not scale them"


class Features(NamedTuple):
    published: Array  # mean vectors, and for a pair |u - v| beside u * v
    invariant: Array  # means of unit vectors, and for a pair their cosine
    known: Array  # each example's share of known tokens; all 0 if that of the tested ones is under the floor

    @classmethod
    def of(cls, embedding: Embedding, data: Examples, with_invariant: bool = True) -> "Features":
        from harness.texts import encode

        sides = [encode(embedding, texts, with_invariant) for texts in data.texts]
        known = np.mean([side.known for side in sides], axis=0)
        tested = known if data.split is None else known[data.split == TEST]
        if tested.mean() < LEAST_KNOWN:
            known[:] = 0
        if len(sides) == 1:
            return cls(sides[0].means, sides[0].directions, known)
        first, second = sides
        published = np.hstack([abs(first.means - second.means), first.means * second.means])
        cosines = (unit_rows(first.directions) * unit_rows(second.directions)).sum(axis=1, keepdims=True)
        return cls(published, cosines, known)


class Outcomes(NamedTuple):
    metric: str
    statistic: str
    tested: Array  # the example that each outcome belongs to
    columns: Sequence[Array]
    ids: Array | None = None  # of the outcomes, where an example has several

    def among(self, scored: Array | None) -> "Outcomes":
        if scored is None:
            return self
        kept = scored[self.tested]
        ids = None if self.ids is None else self.ids[kept]
        return self._replace(tested=self.tested[kept], columns=[each[kept] for each in self.columns], ids=ids)


def features_of(embedding: Embedding, data: Examples) -> tuple[Array, Array]:
    """The published features, and each example's share of known tokens. No share above 0 means no score."""
    features = Features.of(embedding, data, with_invariant=False)
    return features.published, features.known


def covering(score: Score, known: Array) -> Score:
    """Every text is scored, and is covered as far as its tokens are known."""
    return score.model_copy(update={"coverage": float(known.mean())})


class TextTask(Task):
    version = 2
    layout: str = "own"
    splits: tuple[int, ...] = ()  # of each file; none to cross-validate

    def load(self, paths: Sequence[Path]) -> Examples:
        if self.layout == "own":
            return own_file.read_single_label(paths[0])
        return examples.read_published(self.layout, paths, self.splits)

    def part_of(self, data: Examples, part: Part) -> Examples:
        """Tuning sees nothing of the test part. The test part's classifier may learn from both."""
        if data.split is not None and part == "test":
            return data
        names = [item_name(*texts) for texts in zip(*data.texts, strict=True)]
        if data.split is not None:  # published training sets repeat some of their test items
            tested = set(compress(names, data.split == TEST))
            return data.only(np.array([name not in tested for name in names]))
        chosen = in_half(part, names, data.classes())
        check_size(self.name, chosen.sum())
        return data._replace(scored=chosen) if part == "test" else data.only(chosen)

    def remarks(self, data: Examples) -> Iterator[str]:
        """On how a user's file was read."""
        yield from doubtful_classes(data.labels, FOLDS)
        if sign := own_file.signs_of_several_labels(data):
            yield f"{sign}. If texts have several labels, add #multi-label to the file's name."

    def score(self, embedding: Embedding, data: Examples) -> Findings:
        if self.layout == "own":
            yield from self.remarks(data)
        features = Features.of(embedding, data)
        if not features.known.any():
            for metric in (*self.secondary, *self.headline):
                yield Absent(metric=metric, reason=NO_WORDS, forfeited=True)
            return
        for outcomes in self.outcomes(features, data):
            metric, statistic, tested, columns, ids = outcomes.among(data.scored)
            # Texts recur: a phrase within MPQA, a sentence in many of SICK's pairs.
            sides = [ids_of(texts[row] for row in tested) for texts in data.texts]
            units = sides[0] if len(sides) == 1 else np.column_stack(sides)
            ids = tested if ids is None else ids
            score = measure(metric, *columns, ids=ids, total=len(ids), statistic=statistic, units=units)
            yield covering(score, features.known[np.unique(tested)])
            if metric != list(self.headline)[-1]:
                continue
            if self.part == "tuning":  # trials have no use for the papers' scores, which take far longer
                return
            if max(features.published.max(), -features.published.min()) > LARGEST_FEATURE:
                yield from (Absent(metric=name, reason=TOO_LARGE) for name in self.secondary)
                return

    @abstractmethod
    def outcomes(self, features: Features, data: Examples) -> Iterator[Outcomes]:
        """The ranked outcome, which no scale can harm, and then the papers'."""


class Classification(TextTask):
    """The papers' accuracy moves with the vectors' scale. Ridge's does not, and unknown tokens cost it."""

    version = 3
    headline = {"ridge_accuracy": HIGHER}
    secondary = {"accuracy": HIGHER}
    grid: tuple[float, ...] = NARROW
    loss: Loss = "logistic"

    def outcomes(self, features: Features, data: Examples) -> Iterator[Outcomes]:
        labels = np.unique(data.labels, return_inverse=True)[1]
        guesses = ridge.predict(features.invariant, labels, data.split)
        tested = np.flatnonzero(guesses >= 0)
        credit = 100 * (guesses == labels) * features.known
        yield Outcomes("ridge_accuracy", "mean", tested, [credit[tested]])

        guesses = protocols.predict(features.published, labels, data.split, self.grid, self.loss)
        tested = np.flatnonzero(guesses >= 0)
        yield Outcomes("accuracy", "mean", tested, [100 * (guesses == labels)[tested]])
        if self.layout == "mrpc":
            yield Outcomes("f1", "f1", tested, [labels[tested], guesses[tested]])

    def from_file(self, name: str, path: Path) -> Task:
        kind = MultiLabel if own_file.is_multi_label(path) else Classification
        return kind(name=name, files=(path,))

    def variant(self, suffix: str) -> Task:
        kinds = {"single-label": Classification, "multi-label": MultiLabel}
        if self.layout == "own" and suffix in kinds:
            return kinds[suffix](name=f"{self.name}#{suffix}", files=self.files, part=self.part)
        return super().variant(suffix)


class MultiLabel(Classification):
    """Micro F1 counts every label of every text alike, and macro F1 every kind of label."""

    headline = {"ridge_micro_f1": HIGHER, "ridge_macro_f1": HIGHER}
    secondary = {"micro_f1": HIGHER, "macro_f1": HIGHER}

    def shared_versions(self) -> dict[str, int]:
        # No dataset of this kind is registered, so its stored scores are outdated by that version alone.
        return super().shared_versions() | {"task Classification": Classification.version}

    def load(self, paths: Sequence[Path]) -> Examples:
        return own_file.read_multi_label(paths[0])

    def remarks(self, data: Examples) -> Iterator[str]:
        counts = data.labels.sum(axis=1)
        yield (
            f"Scored as multi-label: {len(counts):,} texts, {len(data.names):,} labels, and "
            f"{(counts > 1).sum():,} texts with several. If not, add #single-label to the file's name."
        )
        yield from doubtful_classes(np.repeat(data.names, data.labels.sum(axis=0)), FOLDS)

    def outcomes(self, features: Features, data: Examples) -> Iterator[Outcomes]:
        rows, labels = data.labels.nonzero()

        def f1_scores(prefix: str, margins: Array, worth: Array | float) -> Iterator[Outcomes]:
            guesses = multi_label.guesses(margins, data.labels)
            credit = 100 * (guesses == labels) * worth
            ids = np.arange(len(rows))
            # With as many guesses as labels, precision, recall and F1 are all the mean credit.
            yield Outcomes(f"{prefix}micro_f1", "mean", rows, [credit], ids)
            yield Outcomes(f"{prefix}macro_f1", "macro_f1", rows, [credit, labels, guesses], ids)

        ridge_margins = multi_label.ridge_margins(features.invariant, data.labels)
        yield from f1_scores("ridge_", ridge_margins, features.known[rows])
        yield from f1_scores("", multi_label.logistic_margins(features.published, data.labels), 1)


class Newsgroups(Classification):
    groups: tuple[str, str]

    def load(self, paths: Sequence[Path]) -> Examples:
        return examples.read_newsgroups(paths[0], self.groups)


class Relatedness(TextTask):
    """The papers' correlations come from a trained head. The concordance is that of the texts' cosines."""

    headline = {"concordance": HIGHER}
    secondary = {"pearson": HIGHER}

    def outcomes(self, features: Features, data: Examples) -> Iterator[Outcomes]:
        from . import relatedness

        tested = np.arange(len(data.labels)) if data.split is None else np.flatnonzero(data.split == TEST)
        ratings = data.labels[tested]
        cosines = np.round(features.invariant[tested, 0], 6)  # so that equal texts tie
        yield Outcomes(
            "concordance", "concordance", tested, comparisons(cosines, ratings, features.known[tested])
        )
        assert data.split is not None
        predicted = relatedness.predict(features.published, data.labels, data.split)[tested]
        for name in "pearson", "spearman":
            yield Outcomes(name, name, tested, [predicted, ratings])


def _dataset(
    name: str, credit: str, folder: str, files: str, layout: str, kind: Any = Classification, **more: Any
) -> Task:
    paths = tuple(f"classification/{folder}/{file}" for file in files.split())
    return kind(name=f"classification/{name}", credit=credit, files=paths, layout=layout, **more)


def _newsgroups(name: str, *groups: str) -> Task:
    archive = "20news-bydate-6groups.tar.gz"
    return _dataset(name, "Lang 1995", "20newsgroups", archive, "news", Newsgroups, groups=groups, **SVM)


_SST = "Socher et al. 2013"
_TREC = "Li & Roth 2002", "trec", "train_5500.label TREC_10.label", "trec"
_SICK = "Marelli et al. 2014", "sick", "SICK_train.txt SICK_trial.txt SICK_test_annotated.txt"
_MRPC = "Dolan & Brockett 2005", "mrpc", "msr_paraphrase_train.txt msr_paraphrase_test.txt", "mrpc"
_STS = "Cer et al. 2017", "stsb", "sts-train.csv sts-dev.csv sts-test.csv", "sts-b"
_SST_SVM = _SST, "sst2", "stsa.binary.train stsa.binary.dev stsa.binary.test", "stsa"
# Each body of texts is ranked once. SST's sentences are MR's, and SICK-E's are SICK-R's.
TASKS = [
    _dataset("mr", "Pang & Lee 2005", "mr", "rt-polarity.pos rt-polarity.neg", "file a class"),
    _dataset("cr", "Hu & Liu 2004", "cr", "custrev.pos custrev.neg", "file a class"),
    _dataset("mpqa", "Wiebe, Wilson & Cardie 2005", "mpqa", "mpqa.pos mpqa.neg", "file a class"),
    _dataset("subj", "Pang & Lee 2004", "subj", "subj.objective subj.subjective", "file a class"),
    _dataset(
        "sst-2",
        _SST,
        "sst2",
        "sentiment-train sentiment-dev sentiment-test",
        "sst-2",
        splits=THREE_WAY,
        ranked=False,
    ),
    _dataset(
        "sst-5",
        _SST,
        "sst5",
        "stsa.fine.train stsa.fine.dev stsa.fine.test",
        "stsa",
        splits=THREE_WAY,
        ranked=False,
    ),
    _dataset("trec", *_TREC, splits=TWO_WAY, grid=WIDE),
    _dataset("mrpc", *_MRPC, splits=TWO_WAY, grid=WIDE, licence="Microsoft Research, non-commercial"),
    _dataset("sick-e", *_SICK, "sick-e", splits=THREE_WAY, ranked=False, licence="CC BY-NC-SA 3.0"),
    _dataset("sick-r", *_SICK, "sick-r", Relatedness, splits=THREE_WAY, licence="CC BY-NC-SA 3.0"),
    _dataset("sts-b", *_STS, Relatedness, splits=THREE_WAY, licence="scores CC BY-SA 4.0; texts vary"),
    _dataset("sst-svm", *_SST_SVM, splits=(TRAIN, TRAIN, TEST), ranked=False, **SVM),
    _dataset("trec-svm", *_TREC, splits=TWO_WAY, ranked=False, **SVM),
    _newsgroups("news-religion", "alt.atheism", "soc.religion.christian"),
    _newsgroups("news-sports", "rec.sport.baseball", "rec.sport.hockey"),
    _newsgroups("news-computers", "comp.sys.ibm.pc.hardware", "comp.sys.mac.hardware"),
    Classification(
        name="classification/starter-polarity",
        files=("gensim:pang_lee_polarity.cor",),
        layout="label text",
        credit="Pang & Lee 2005, gensim's sample of 200",
        suite="starter",
    ),
]
