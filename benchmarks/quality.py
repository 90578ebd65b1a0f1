"""Scores the methods that aim at quality, beside the real fastText, and prints a Markdown table.

    python benchmarks/quality.py TEXT [--peer MODEL.bin SECONDS] [--rows NAME...]

TEXT is lower-case and already cut into tokens, so that both sides have the same words. Make the peer with

    fasttext skipgram -input TEXT -output MODEL -dim 300 -ws 8 -neg 15 -t 1e-4 -epoch 3 -thread 1

and give its CPU seconds. Every row runs on one thread, in a process of its own for the sake of its memory.
"""

import argparse
import resource
import time
from concurrent.futures import ProcessPoolExecutor

from threadpoolctl import threadpool_limits

import harness
from harness.corpus import Corpus
from harness.method import Context
from harness.methods import Blend, FastText, FitSubwords, Word2Vec

ROWS = {"word2vec": Word2Vec(epochs=3), "fasttext": FastText(epochs=3), "blend": Blend()}
SCORES = {
    "Similarity": ("similarity/mean", "spearman"),
    "RW": ("similarity/rw", "spearman"),
    "RW with unseen words": ("similarity/rw", "spearman.with_unseen"),
    "Google": ("analogy/google", "accuracy"),
    "Semantic": ("analogy/google", "accuracy.semantic"),
    "Syntactic": ("analogy/google", "accuracy.syntactic"),
}


def print_row(name, embedding, seconds, peer_seconds, megabytes=None):
    results = harness.evaluate(embedding, sorted({task for task, _ in SCORES.values()})).results
    values = {(each["task"], each["metric"]): f"{each['value']:.1f}" for each in results}
    cells = [name, *(values.get(score, "") for score in SCORES.values()), f"{seconds:.0f}"]
    cells.append(f"{peer_seconds / seconds:.1f}x" if peer_seconds else "")
    cells.append(f"{megabytes:.0f}" if megabytes else "")
    print("|", " | ".join(cells), "|", flush=True)


def measure(name, text, peer_seconds):
    """The time includes reading the text, as fastText's does, unless the cache has it."""
    trainer = ROWS[name]
    trainer.model_copy(update={"dim": 8, "epochs": 1}).train(Corpus.find(["starter"]), Context())  # compiles
    with threadpool_limits(1):
        start = time.process_time()
        embedding = trainer.train(Corpus.find([text]), Context())
        seconds = time.process_time() - start
        print_row(name, embedding, seconds, peer_seconds, resource.getrusage(0).ru_maxrss / 1024)
        if not embedding.subwords:
            start = time.process_time()
            embedding = FitSubwords().apply(embedding, Context())
            print_row(f"{name}+subwords", embedding, seconds + time.process_time() - start, peer_seconds)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("text")
    parser.add_argument("--peer", nargs=2, metavar=("MODEL", "SECONDS"))
    parser.add_argument("--rows", nargs="*", choices=ROWS, default=ROWS)
    arguments = parser.parse_args()
    peer_seconds = float(arguments.peer[1]) if arguments.peer else None
    print(
        "| Method |", " | ".join(SCORES), "| CPU seconds | Speed | Peak MB |\n|---|" + "--:|" * 9, flush=True
    )
    for name in arguments.rows:
        with ProcessPoolExecutor(1) as pool:
            pool.submit(measure, name, arguments.text, peer_seconds).result()
    if arguments.peer:
        peer = harness.load(arguments.peer[0])
        print_row("the real fastText", peer, peer_seconds, peer_seconds)
        print_row(
            "the same, centred",
            peer.with_vectors(peer.vectors - peer.vectors.mean(axis=0)),
            peer_seconds,
            None,
        )
