"""Trains `word2vec` and gensim at equal settings on many shapes of text, and prints a Markdown table.

python benchmarks/shapes.py [--only SHAPE ...] [--threads N] [--seed N] [--keep FOLDER]
"""

import argparse
import json
import platform
import sys
import tempfile
import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import gensim
import shape_corpora as texts
import shape_scores as scores
from measure import THREADS, timed
from threadpoolctl import threadpool_limits

from harness.corpus import Corpus
from harness.embedding import Embedding
from harness.io import cache
from harness.method import Context
from harness.methods import Word2Vec
from harness.methods.trainers.baselines import write_lines

# Every setting is spelled out, so that a change of our defaults changes no shape.
COMMON = {"min_count": 5, "learning_rate": 0.025}
GENSIM_DEFAULTS = COMMON | {"dim": 100, "window": 5, "negative": 5, "sample": 1e-3, "epochs": 5}
STANDARD = COMMON | {"dim": 300, "window": 8, "negative": 15, "sample": 1e-4, "epochs": 3}
SMALL = STANDARD | {"dim": 100}
LIGHT = GENSIM_DEFAULTS | {"sample": 1e-4}  # an epoch costs gensim a quarter of one at SMALL
GENSIM_NAMES = {"dim": "vector_size", "learning_rate": "alpha"}

SMALL_PROSE = partial(texts.prose, texts.ENGLISH, 1_500_000)
LARGE_PROSE = partial(texts.prose, texts.ENGLISH, 8_000_000)
GERMAN_PROSE = partial(texts.prose, texts.GERMAN, 4_000_000)
CUT_PROSE = partial(texts.cut_prose, texts.ENGLISH, 2_000_000)
PAIRS = partial(texts.baskets, size=2, lines=400_000, items=20_000, categories=50, loyalty=0.9)
BASKETS = partial(texts.baskets, size=12, lines=30_000, items=20_000, categories=20, loyalty=0.4)
MILLIONS = partial(
    texts.baskets, size=10, lines=400_000, items=2_000_000, categories=200, loyalty=0.8, every_item=True
)
CHAIN = partial(texts.chain, states=50, lines=20_000, length=50)
WALKS = partial(texts.walks, per_node=10, length=40)


class Result(NamedTuple):
    scores: dict[str, float]
    seconds: float  # of training alone
    kept: bool = False  # from another run


class Shape(NamedTuple):
    text: partial
    score: Callable[[Embedding], dict[str, float]]
    settings: dict

    def corpus(self, folder):
        """Written to `folder` and tokenised there, unless it is there already."""
        maker = self.text.func.__name__
        path = folder / f"{maker}-{cache.key(self.text.args, self.text.keywords)}.txt"
        with cache.using(folder / "cache"):
            if not path.exists():
                with cache.atomic(path) as partly, partly.open("w", encoding="utf-8") as file:
                    file.writelines(" ".join(line) + "\n" for line in self.text())
            corpus = Corpus.find([str(path)])
            len(corpus)
        return corpus

    def ours(self, folder, seed, threads):
        """The result without centring, as gensim's is, and the scores with it."""
        corpus, context = self.corpus(folder), Context(seed, threads)
        warm_up = Word2Vec(**self.settings | {"dim": 8, "epochs": 1})
        warm_up.train(Corpus.find(["starter"]), context)
        seconds, raw = timed(lambda: Word2Vec(**self.settings, centre=False).train(corpus, context))
        centred = raw.with_vectors(raw.vectors - raw.vectors.mean(axis=0))
        return Result(self.score(raw), seconds), self.score(centred)

    def gensim(self, folder, seed, threads):
        """The result that `folder` keeps, or else a new one, which it then keeps."""
        corpus = self.corpus(folder)
        run = {"settings": self.settings, "seed": seed, "threads": threads}
        path = folder / f"gensim-{cache.key(corpus.checksum, self.score.__name__, run)}.json"
        if path.exists():
            kept = json.loads(path.read_text())
            return Result(kept["scores"], kept["seconds"], kept=True)
        seconds, embedding = train_gensim(corpus, **run)
        result = Result(self.score(embedding), seconds)
        with cache.atomic(path) as partly:
            partly.write_text(json.dumps(run | {"scores": result.scores, "seconds": seconds}))
        return result


def small_prose(settings, **changes):
    return Shape(SMALL_PROSE, scores.english, settings | changes)


def baskets(**changes):
    return Shape(BASKETS, scores.purity, GENSIM_DEFAULTS | changes)


# Roughly, the quickest first. Epochs are added where gensim would otherwise stay near chance.
SHAPES = {
    "synthetic-pairs": Shape(PAIRS, scores.purity, GENSIM_DEFAULTS),
    "synthetic-baskets": baskets(),
    "synthetic-vocabulary-50": Shape(CHAIN, scores.planted_similarity, GENSIM_DEFAULTS | {"dim": 16}),
    "graph-walks": Shape(
        WALKS, scores.node_classification, GENSIM_DEFAULTS | {"dim": 128, "window": 10, "epochs": 1}
    ),
    "prose-small": small_prose(SMALL),
    "gensim-defaults": small_prose(GENSIM_DEFAULTS),
    "rate-0.1": small_prose(SMALL, learning_rate=0.1),
    "rate-0.25": small_prose(LIGHT, learning_rate=0.25, epochs=3),
    "negative-1": small_prose(SMALL, negative=1, epochs=6),
    "window-1": small_prose(SMALL, window=1, epochs=6),
    "no-subsampling": small_prose(LIGHT, sample=0, epochs=4),
    "negative-25": small_prose(LIGHT, negative=25, epochs=3),
    "synthetic-baskets-exponent-minus-0.5": baskets(ns_exponent=-0.5),
    "synthetic-baskets-exponent-0": baskets(ns_exponent=0),
    "synthetic-baskets-exponent-1": baskets(ns_exponent=1),
    "tweet-length-prose": Shape(CUT_PROSE, scores.english, GENSIM_DEFAULTS),
    "german": Shape(GERMAN_PROSE, scores.german, LIGHT),
    "window-50": small_prose(LIGHT, window=50, epochs=2),
    "rate-0.005": small_prose(GENSIM_DEFAULTS, learning_rate=0.005, epochs=12),
    "synthetic-vocabulary-2m": Shape(
        MILLIONS, scores.purity, GENSIM_DEFAULTS | {"dim": 32, "min_count": 1, "epochs": 2}
    ),
    "prose-large": Shape(LARGE_PROSE, scores.english, STANDARD | {"epochs": 1}),
}


def train_gensim(corpus, settings, seed, threads):
    """The seconds of training alone, in `corpus_file` mode on our own tokens, and the embedding."""
    renamed = {GENSIM_NAMES.get(name, name): value for name, value in settings.items()}
    model = gensim.models.Word2Vec(sg=1, seed=seed, workers=threads, **renamed)
    with tempfile.TemporaryDirectory() as folder:
        write_lines(corpus, model.min_count, lines := Path(folder) / "lines.txt")
        model.build_vocab(corpus_file=str(lines))
        seconds, _ = timed(
            lambda: model.train(
                corpus_file=str(lines), total_words=model.corpus_total_words, epochs=model.epochs
            )
        )
    words = corpus.words(model.min_count)
    return seconds, Embedding(words, model.wv.vectors[[model.wv.key_to_index[word] for word in words]])


def compare(name, folder, seed, threads):
    """Prints the shape's row, and returns whether our trainer ran."""
    peer = SHAPES[name].gensim(folder, seed, threads)
    measure, *others = peer.scores
    mark = "†" * peer.kept
    cells = [name, measure, f"{peer.scores[measure]:.1f}"]
    try:
        ours, centred = SHAPES[name].ours(folder, seed, threads)
    except Exception:  # the other shapes are still worth running
        traceback.print_exc()
        ours = None
        cells += ["failed", "", "", f"{peer.seconds:.3g} s{mark}", "", ""]
    else:
        cells += [
            f"{ours.scores[measure]:.1f}",
            f"{ours.scores[measure] - peer.scores[measure]:+.1f}",
            f"{centred[measure]:.1f}",
            f"{peer.seconds:.3g} s{mark}",
            f"{peer.seconds / ours.seconds:.1f}x{mark}",
            "; ".join(f"{other} {peer.scores[other]:.1f}, {ours.scores[other]:.1f}" for other in others),
        ]
    print("|", " | ".join(cells), "|", flush=True)
    return ours is not None


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--only", nargs="+", choices=SHAPES, default=SHAPES, metavar="SHAPE", help="of: %(choices)s"
    )
    parser.add_argument("--threads", type=int, default=THREADS)
    parser.add_argument("--seed", type=int, default=1, help="of the trainers; the texts stay the same")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the texts and gensim's results")
    arguments = parser.parse_args()
    print(f"{platform.machine()}, threads: {arguments.threads}, seed: {arguments.seed}")
    if arguments.keep:
        print("† gensim's seconds are from another run, so the ratio is only a guide.")
    print("\n| Shape | Measure | gensim | Ours | Gap | Centred | gensim's time | Ratio | Development sets |")
    print("|---|---|--:|--:|--:|--:|--:|--:|---|", flush=True)
    with tempfile.TemporaryDirectory() as temporary, threadpool_limits(arguments.threads):
        folder = (arguments.keep or Path(temporary)).absolute()
        folder.mkdir(parents=True, exist_ok=True)
        ran = [compare(name, folder, arguments.seed, arguments.threads) for name in arguments.only]
    sys.exit(not all(ran))
