"""Tasks, beside gensim and scikit-learn."""

import os
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from gensim.models import KeyedVectors
from measure import THREADS, command, process, row, scratch, timed
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold

import harness
from harness import registry, vectors
from harness.embedding import Embedding
from harness.io import sources
from harness.pipeline.selection import ReadyTask
from harness.tasks.classification.task import features_of
from harness.tasks.fairness.biographies import OCCUPATIONS

SENTEVAL = "mr cr mpqa subj sst-2 sst-5 trec mrpc sick-e"


def headline(embedding, task):
    """The papers' score, which is what the peers compute."""
    results = harness.evaluate(embedding, task).results
    return next(each["value"] for each in results if each["metric"] in ("accuracy", "spearman"))


def words(state):
    embedding, keyed = state.embedding(), KeyedVectors(state.embedding().dim)
    keyed.add_vectors(list(embedding.words), embedding.vectors)
    seconds, ours = timed(lambda: headline(embedding, "analogy/google"), 2)
    peer_seconds, (theirs, _) = timed(
        lambda: keyed.evaluate_word_analogies(sources.fetch("analogy/questions-words.txt"))
    )
    row(
        "`analogy/google`",
        seconds,
        "gensim",
        peer_seconds,
        f"accuracy {ours:.3f}; gensim: {100 * theirs:.3f}",
    )
    seconds, ours = timed(lambda: headline(embedding, "similarity/men"), 3)
    peer_seconds, theirs = timed(
        lambda: keyed.evaluate_word_pairs(sources.fetch("similarity/EN-MEN-TR-3k.txt")), 3
    )
    row(
        "`similarity/men`, with its interval",
        seconds,
        "gensim",
        peer_seconds,
        f"{ours:.2f}; gensim: {100 * theirs[1][0]:.2f}",
    )


def plain_senteval(features, labels, split, grid):
    """SentEval's scikit-learn protocol, one fit at a time."""

    def accuracy(strength, train, test):
        return (
            LogisticRegression(C=strength)
            .fit(features[train], labels[train])
            .score(features[test], labels[test])
        )

    def folds(rows):
        return [
            (rows[a], rows[b])
            for a, b in StratifiedKFold(5, shuffle=True, random_state=1111).split(rows, labels[rows])
        ]

    def tested(train, test, checks):
        return accuracy(
            max(grid, key=lambda c: round(np.mean([accuracy(c, *check) for check in checks]), 4)), train, test
        )

    if split is None:
        return 100 * np.mean(
            [tested(train, test, folds(train)) for train, test in folds(np.arange(len(labels)))]
        )
    train, dev, test = (np.flatnonzero(split == part) for part in range(3))
    return 100 * tested(train, test, [(train, dev)] if len(dev) else folds(train))


def classification(state):
    """Our time includes reading and averaging the texts. The peer is handed its features."""
    embedding, totals, gaps = state.embedding(), np.zeros(2), {}
    headline(embedding, "classification/starter-polarity")
    for name in SENTEVAL.split():
        ready = ReadyTask.of(registry.tasks()[f"classification/{name}"])
        examples = ready.task.load(ready.paths)
        given = features_of(embedding, examples)[0], examples.labels, examples.split, ready.task.grid
        seconds, ours = timed(lambda ready=ready: headline(embedding, ready.task.name))
        with warnings.catch_warnings(action="ignore"):
            peer_seconds, theirs = timed(lambda given=given: plain_senteval(*given))
        totals += seconds, peer_seconds
        gaps[name] = f"{name} {ours - theirs:+.2f} ({peer_seconds / seconds:.0f}x)"
    row(
        "SentEval's nine classifiers",
        totals[0],
        "scikit-learn",
        totals[1],
        f"accuracy less the peer's: {', '.join(gaps.values())}",
    )


def everything(state):
    with scratch() as folder:
        vectors.save(state.embedding(), folder / "v.emb")
        given = "--vectors", folder / "v.emb", "--threads", THREADS, "--out", folder / "out"
        seconds, peak, *_ = command("run", "--task", "all", *given)
        row(
            "`--task all`, the whole command from an empty cache",
            seconds,
            "an epoch of gensim",
            state.gensim_epoch(),
            f"{peak:.0f} MB",
        )
        _stand_in_biographies(folder)
        seconds, peak, *_ = command("run", "--task", f"fairness/biosbias:{folder}", *given)
        row(
            "BiosBias on 400,000 rows, the whole command",
            seconds,
            "an epoch of gensim",
            state.gensim_epoch(),
            f"{peak:.0f} MB",
        )


def _stand_in_biographies(folder):
    """For timing only. Each row mixes two sample biographies, so rows differ and are hard to label."""
    samples = pd.concat(
        map(pd.read_csv, sorted(Path(os.environ["HARNESS_DATA"]).glob("fairness/biosbias/*[38]/*.csv")))
    )
    texts, random = [text.split() for text in samples.hard_text], np.random.default_rng(0)
    jobs = np.array([OCCUPATIONS.index(name.lower().replace(" ", "_")) for name in samples.profession])
    for part, size in ("train", 260_000), ("dev", 40_000), ("test", 100_000):
        first, second = random.integers(len(texts), size=(2, size))
        joined = [" ".join(texts[a][::2] + texts[b][1::2]) for a, b in zip(first, second, strict=True)]
        table = {
            "hard_text": joined,
            "profession": jobs[first],
            "gender": (samples.gender == "Female").to_numpy(int)[first],
        }
        pd.DataFrame(table).to_parquet(folder / f"{part}.parquet")


def million(state):
    """The trained words, and noise for the rest."""
    base = state.embedding()
    matrix = np.random.default_rng(0).standard_normal((1_000_000, base.dim), np.float32)
    matrix[: len(base.words)] = base.vectors
    with scratch() as folder:
        vectors.save(
            Embedding([*base.words, *(f"#{n}" for n in range(len(base.words), len(matrix)))], matrix),
            folder / "v.emb",
        )
        seconds, peak, *_ = process(
            "-c", f"import harness; harness.evaluate({str(folder / 'v.emb')!r}, 'analogy/google')"
        )
    row(
        "`analogy/google` on a million words",
        seconds,
        remark=f"{peak:.0f} MB, of which the matrix is {matrix.nbytes / 1e6:.0f}",
    )
