"""Trains `cbow`, with and without position weights, beside gensim's CBOW, and prints a Markdown table.

python benchmarks/cbow.py CORPUS [--settings standard|gensim] [--alpha RATE] [--no-gensim]
"""

import argparse
import tempfile
import time
from pathlib import Path

import gensim
from measure import THREADS, timed
from threadpoolctl import threadpool_limits

import harness
from harness.corpus import Corpus
from harness.embedding import Embedding
from harness.method import Context
from harness.methods import Cbow
from harness.methods.trainers.baselines import write_lines

SETTINGS = {
    "standard": {"dim": 300, "window": 8, "negative": 15, "sample": 1e-4, "epochs": 3, "min_count": 5},
    "gensim": {"dim": 100, "window": 5, "negative": 5, "sample": 1e-3, "epochs": 5, "min_count": 5},
}
SCORES = {"similarity/mean": "spearman", "similarity/rw": "spearman", "analogy/google": "accuracy"}


def train_gensim(corpus, settings, alpha):
    """The CPU seconds of training alone, in `corpus_file` mode on our own tokens, and the embedding."""
    renamed = {"vector_size" if name == "dim" else name: value for name, value in settings.items()}
    model = gensim.models.Word2Vec(sg=0, alpha=alpha, workers=1, **renamed)
    with tempfile.TemporaryDirectory() as folder:
        write_lines(corpus, model.min_count, lines := Path(folder) / "lines.txt")
        model.build_vocab(corpus_file=str(lines))
        start = time.process_time()
        model.train(corpus_file=str(lines), total_words=model.corpus_total_words, epochs=model.epochs)
        seconds = time.process_time() - start
    words = corpus.words(model.min_count)
    return seconds, Embedding(words, model.wv.vectors[[model.wv.key_to_index[word] for word in words]])


def print_row(name, seconds, embedding, peer_seconds):
    results = harness.evaluate(embedding, list(SCORES)).results
    values = {(each["task"], each["metric"]): each["value"] for each in results}
    scores = " | ".join(f"{values[score]:.1f}" for score in SCORES.items())
    ratio = f"{peer_seconds / seconds:.1f}x" if peer_seconds else ""
    print(f"| {name} | {scores} | {seconds:.1f} | {ratio} |", flush=True)


def main(corpus, settings, alpha, with_gensim):
    Cbow(dim=8, epochs=1).train(Corpus.find(["starter"]), Context())  # compiles the kernels
    corpus.counts()
    print("| Trainer | Similarity | RW | Google | CPU seconds | Speed |\n|---|" + "--:|" * 5)
    peer_seconds = None
    if with_gensim:
        peer_seconds, peer = train_gensim(corpus, settings, alpha)
        print_row(f"gensim, alpha {alpha}", peer_seconds, peer, peer_seconds)
        centred = peer.with_vectors(peer.vectors - peer.vectors.mean(axis=0))
        print_row("the same, centred", peer_seconds, centred, peer_seconds)
    for name, positions in ("`cbow`", False), ("`cbow`, `positions=true`", True):
        start = time.process_time()
        embedding = Cbow(**settings, positions=positions).train(corpus, Context())
        print_row(name, time.process_time() - start, embedding, peer_seconds)

    one_epoch = Cbow(**settings | {"epochs": 1})
    alone, together = (
        timed(lambda n=n: one_epoch.train(corpus, Context(threads=n)))[0] for n in (1, THREADS)
    )
    print(f"\n{THREADS} threads are {alone / together:.2f} times as fast as one.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--settings", choices=SETTINGS, default="standard", help="ours, or gensim's defaults")
    parser.add_argument("--alpha", type=float, default=0.05, help="gensim's rate; word2vec.c's is 0.05")
    parser.add_argument("--no-gensim", action="store_true")
    arguments = parser.parse_args()
    with threadpool_limits(1):
        main(
            Corpus.find([arguments.corpus]),
            SETTINGS[arguments.settings],
            arguments.alpha,
            not arguments.no_gensim,
        )
