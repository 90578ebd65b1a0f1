"""`Embedding.encode` beside a loop over gensim's `get_mean_vector`, in CPU time on one thread.

python benchmarks/encoding.py VECTORS

The texts are those of three classification tasks. gensim is given them already cut into tokens, even
where ours cuts the strings itself, and does not normalise the words' vectors, which is its faster way.
"""

import sys
import time
from dataclasses import replace

import numpy as np
from gensim.models import KeyedVectors

import harness
from harness import registry
from harness.pipeline.selection import ReadyTask
from harness.tokens.rule import tokens_of

TASKS = "mr", "sts-b", "news-sports"
REPEATS = 5


def seconds(work, *arguments):
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def gensims(keyed, texts):
    return np.array([keyed.get_mean_vector(tokens, pre_normalize=False) for tokens in texts])


def main(path):
    embedding = replace(harness.load(path), subwords=None)
    keyed = KeyedVectors(embedding.dim)
    keyed.add_vectors(list(embedding.words), embedding.vectors)
    print("| Texts | Tokens | gensim | Ours, token lists | Ours, strings | Largest difference |")
    print("|---|--:|--:|--:|--:|--:|")
    for name in TASKS:
        ready = ReadyTask.of(registry.tasks()[f"classification/{name}"])
        sides = ready.task.load(ready.paths).texts
        strings = [text for side in sides for text in side if tokens_of(text)]  # gensim refuses an empty one
        lists = [tokens_of(text) for text in strings]
        difference = abs(embedding.encode(lists) - gensims(keyed, lists)).max()
        rounds = [
            [
                seconds(gensims, keyed, lists),
                seconds(embedding.encode, lists),
                seconds(embedding.encode, strings),
            ]
            for _ in range(REPEATS)
        ]
        peer, *ours = np.min(rounds, axis=0)
        cells = " | ".join(f"{each:.3f} s, {peer / each:.1f}x" for each in ours)
        print(
            f"| {name} | {sum(map(len, lists)):,} | {peer:.3f} s | {cells} | {difference:.1g} |", flush=True
        )


if __name__ == "__main__":
    main(sys.argv[1])
