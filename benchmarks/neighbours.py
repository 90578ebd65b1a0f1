"""Time `most_similar` beside gensim's, on one thread, and count the answers that differ.

python benchmarks/neighbours.py VECTORS...
"""

import sys
import time

import numpy as np
from threadpoolctl import threadpool_limits

import harness

QUERIES, REPEATS = 1000, 3


def cpu_timed(work):
    """The least CPU time, and the result."""
    seconds = []
    for _ in range(REPEATS):
        start = time.process_time()
        result = work()
        seconds.append(time.process_time() - start)
    return min(seconds), result


def compare(name, embedding):
    keyed = embedding.to_gensim()
    live = embedding.live_words()
    words = [live[row] for row in np.random.default_rng(0).integers(len(live), size=QUERIES)]
    peer_seconds, expected = cpu_timed(lambda: [keyed.most_similar(word) for word in words])
    for call, work in [
        ("most_similar_each", lambda: embedding.most_similar_each(words)),
        ("most_similar in a loop", lambda: [embedding.most_similar(word) for word in words]),
    ]:
        seconds, found = cpu_timed(work)
        same = sum(
            dict(ours).keys() == dict(theirs).keys() for ours, theirs in zip(found, expected, strict=True)
        )
        print(
            f"| {name}, {len(embedding):,} x {embedding.dim} | {call} | {seconds:.3g} s "
            f"| {peer_seconds:.3g} s | {peer_seconds / seconds:.1f}x | {same} of {QUERIES} |",
            flush=True,
        )


if __name__ == "__main__":
    print("| Vectors | Call | Ours | gensim's loop | Speed | Same ten words |\n|---|---|--:|--:|--:|--:|")
    with threadpool_limits(1):
        for path in sys.argv[1:]:
            compare(path.rsplit("/", 1)[-1], harness.load(path))
        for words, dim in (10_000, 128), (2_000, 32):  # a graph's nodes, and a small corpus
            vectors = np.random.default_rng(0).standard_normal((words, dim))
            compare("random", harness.Embedding(map(str, range(words)), vectors))
