"""Reading a fastText .bin beside gensim, and transforming it. Memory that is only mapped does not count.

python benchmarks/fasttext_files.py MODEL.bin
"""

import sys
import tempfile
import time
import tracemalloc
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from gensim.models.fasttext import load_facebook_vectors

import harness
from harness import registry
from harness.embedding import unit_rows
from harness.io import cache, sources
from harness.method import Context
from harness.methods import Ppa
from harness.pipeline.selection import ReadyTask
from harness.pipeline.steps import transform
from harness.subwords.merging import merged
from harness.vectors import native


@contextmanager
def measured(name):
    tracemalloc.start()
    start = time.process_time()
    yield
    _, peak = tracemalloc.get_traced_memory()
    print(f"{name}: {time.process_time() - start:.1f} CPU seconds, {peak >> 20:,} MB")
    tracemalloc.stop()


if __name__ == "__main__":
    rw = ReadyTask.of(registry.tasks()["similarity/rw"])
    words = sorted({word.lower() for pair in rw.task.load(rw.paths) for word in pair})
    with tempfile.TemporaryDirectory() as folder, cache.using(Path(folder)):
        harness.load(sources.fetch("gensim:lee_fasttext.bin")).vectors_of(words)  # compiles
        with measured("gensim"):
            theirs = load_facebook_vectors(sys.argv[1])[words]
        for name in "first load", "later loads":
            with measured(name):
                embedding = harness.load(sys.argv[1])
                ours = embedding.vectors_of(words)
        print(f"Largest difference on RW's words: {abs(ours - theirs).max():.1g}")
        with measured("ppa"):
            native.write(transform(Ppa(), embedding, context := Context()), target := Path(folder, "ppa.emb"))
        print(*context.notes, f"Its file has {target.stat().st_size >> 20:,} MB.")
        unseen = [word for word in words if embedding.words.row(word) < 0]
        exact, moved = (
            table.compose(unseen)
            for table in (embedding.subwords, merged(embedding.subwords, embedding.words))
        )
        cosines = (unit_rows(exact) * unit_rows(moved)).sum(axis=1)
        print(f"Cosines after merging: median {np.median(cosines):.5f}, least {cosines.min():.5f}")
