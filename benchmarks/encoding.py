"""`Embedding.encode` beside a loop over gensim's `get_mean_vector`, in CPU time on one thread.

python benchmarks/encoding.py VECTORS

The texts are those of three classification tasks. Both sides get the same token lists, and then the same
strings, which each cuts itself. gensim does not normalise the words' vectors, which is its faster way.
"""

import sys
import time
from dataclasses import replace
from functools import partial

import numpy as np
from gensim.models import KeyedVectors
from gensim.utils import tokenize
from measure import row

import harness
from harness import registry
from harness.pipeline.selection import ReadyTask

TASKS = "mr", "sts-b", "news-sports"
REPEATS = 5


def seconds(work, texts):
    start = time.process_time()
    work(texts)
    return time.process_time() - start


def tokens(text):
    return list(tokenize(text, lower=True))


def loop(keyed, texts):
    lists = map(tokens, texts) if isinstance(texts[0], str) else texts
    return np.array([keyed.get_mean_vector(each, pre_normalize=False) for each in lists])


def main(path):
    embedding = replace(harness.load(path), subwords=None, tokenizer=None)
    keyed = KeyedVectors(embedding.dim)
    keyed.add_vectors(list(embedding.words), embedding.vectors)
    for name in TASKS:
        ready = ReadyTask.of(registry.tasks()[f"classification/{name}"])
        sides = ready.task.load(ready.paths).texts
        strings = [text for side in sides for text in side if tokens(text)]  # gensim refuses an empty one
        lists = list(map(tokens, strings))
        for kind, texts in ("token lists", lists), ("strings", strings):
            rivals = embedding.encode, partial(loop, keyed)
            ours, theirs = np.min([[seconds(each, texts) for each in rivals] for _ in range(REPEATS)], axis=0)
            row(f"{name}, {kind}", ours, "gensim", theirs, f"{sum(map(len, lists)):,} tokens")


if __name__ == "__main__":
    main(sys.argv[1])
