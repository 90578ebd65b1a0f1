"""Text classification from mean word vectors: SentEval's protocol, and the SVM one of Şenel et al. 2022."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from harness.embedding import Array, Embedding
from harness.scores import HIGHER, Absent, Score, measure
from harness.task import Findings, Task

from . import examples, protocols
from .examples import THREE_WAY, TWO_WAY, Examples
from .linear import Loss
from .protocols import TEST, TRAIN

NARROW, WIDE = tuple(2.0 ** np.arange(-2, 4)), tuple(2.0 ** np.arange(-1, 6))
SVM: dict[str, Any] = {"grid": tuple(10.0 ** np.arange(-3, 4)), "loss": "hinge"}
NO_WORDS = "the vocabulary covers none of its words"


def features_of(embedding: Embedding, data: Examples) -> tuple[Array, Array]:
    """The features, and whether each example can be tested and has a known word."""
    from .texts import mean_vectors

    first, *others = (mean_vectors(embedding, texts) for texts in data.texts)
    features = np.hstack([abs(first - others[0]), first * others[0]]) if others else first
    covered: Array = np.asarray(features.any(axis=1))
    return features, covered if data.split is None else covered & (data.split == TEST)


def covering(score: Score, covered: Array) -> Score:
    """A text without a known word is still scored, but does not count as covered."""
    return score.model_copy(update={"coverage": float(covered.mean())})


class TextTask(Task):
    layout: str = "own"
    splits: tuple[int, ...] = ()  # of each file; none to cross-validate

    def load(self, paths: Sequence[Path]) -> Examples:
        if self.layout == "own":
            return examples.read_own(paths[0])
        return examples.read_published(self.layout, paths, self.splits)


class Classification(TextTask):
    headline = {"accuracy": HIGHER}
    grid: tuple[float, ...] = NARROW
    loss: Loss = "logistic"

    def score(self, embedding: Embedding, data: Examples) -> Findings:
        features, covered = features_of(embedding, data)
        if not covered.any():
            yield Absent(metric="accuracy", reason=NO_WORDS)
            return
        labels = np.unique(data.labels, return_inverse=True)[1]
        guesses = protocols.predict(features, labels, data.split, self.grid, self.loss)
        tested = np.flatnonzero(guesses >= 0)
        labels, guesses, covered = labels[tested], guesses[tested], covered[tested]
        yield covering(measure("accuracy", 100 * (guesses == labels), ids=tested, total=len(tested)), covered)
        if self.layout == "mrpc":
            yield covering(
                measure("f1", labels, guesses, ids=tested, total=len(tested), statistic="f1"), covered
            )

    def from_file(self, name: str, path: Path) -> Task:
        return Classification(name=name, files=(path,))


class Newsgroups(Classification):
    groups: tuple[str, str]

    def load(self, paths: Sequence[Path]) -> Examples:
        return examples.read_newsgroups(paths[0], self.groups)


class Relatedness(TextTask):
    headline = {"pearson": HIGHER}

    def score(self, embedding: Embedding, data: Examples) -> Findings:
        from . import relatedness

        features, covered = features_of(embedding, data)
        if not covered.any():
            yield Absent(metric="pearson", reason=NO_WORDS)
            return
        assert data.split is not None
        tested = np.flatnonzero(data.split == TEST)
        columns = relatedness.predict(features, data.labels, data.split)[tested], data.labels[tested]
        for name in "pearson", "spearman":
            yield covering(
                measure(name, *columns, ids=tested, total=len(tested), statistic=name), covered[tested]
            )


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
TASKS = [
    _dataset("mr", "Pang & Lee 2005", "mr", "rt-polarity.pos rt-polarity.neg", "file a class"),
    _dataset("cr", "Hu & Liu 2004", "cr", "custrev.pos custrev.neg", "file a class"),
    _dataset("mpqa", "Wiebe, Wilson & Cardie 2005", "mpqa", "mpqa.pos mpqa.neg", "file a class"),
    _dataset("subj", "Pang & Lee 2004", "subj", "subj.objective subj.subjective", "file a class"),
    _dataset(
        "sst-2", _SST, "sst2", "sentiment-train sentiment-dev sentiment-test", "sst-2", splits=THREE_WAY
    ),
    _dataset("sst-5", _SST, "sst5", "stsa.fine.train stsa.fine.dev stsa.fine.test", "stsa", splits=THREE_WAY),
    _dataset("trec", *_TREC, splits=TWO_WAY, grid=WIDE),
    _dataset("mrpc", *_MRPC, splits=TWO_WAY, grid=WIDE, licence="Microsoft Research, non-commercial"),
    _dataset("sick-e", *_SICK, "sick-e", splits=THREE_WAY, licence="CC BY-NC-SA 3.0"),
    _dataset("sick-r", *_SICK, "sick-r", Relatedness, splits=THREE_WAY, licence="CC BY-NC-SA 3.0"),
    _dataset("sts-b", *_STS, Relatedness, splits=THREE_WAY, licence="scores CC BY-SA 4.0; texts vary"),
    _dataset("sst-svm", *_SST_SVM, splits=(TRAIN, TRAIN, TEST), **SVM),
    _dataset("trec-svm", *_TREC, splits=TWO_WAY, **SVM),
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
