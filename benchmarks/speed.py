"""Times each step beside its peer, and prints a Markdown table. Needs the datasets, and a quiet machine.

python benchmarks/speed.py CORPUS [--other-corpus CORPUS] [--only SECTION ...] [--keep NEW_FOLDER]
"""

import argparse
import os
import platform
import tempfile
import traceback
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import plumbing
import scoring
import sizes
import training
from measure import THREADS, scratch
from threadpoolctl import threadpool_limits

import harness
from harness.corpus import Corpus
from harness.method import Context
from harness.methods import Gensim

SECTIONS = {
    section.__name__: section
    for section in [
        *(training.skipgram, training.defaults, training.threads, training.trainers, training.transforms),
        *(scoring.words, scoring.classification, scoring.everything, scoring.million),
        *(plumbing.reading, plumbing.growth, plumbing.commands, plumbing.leaderboard, sizes.sizes),
    ]
}


@dataclass
class State:
    """What several sections need, made when the first of them asks."""

    corpus: str
    other_corpus: str | None
    folder: Path
    methods: list[str] | None
    quick: bool

    @property
    def peer(self):
        return Gensim(epochs=1 if self.quick else training.EPOCHS)

    @cached_property
    def gensim(self):
        with scratch():  # or our first command would find the corpus tokenised
            return self.peer.timed(Corpus.find([self.corpus]), Context(threads=THREADS))

    def gensim_epoch(self):
        return self.gensim[0] / self.peer.epochs

    def embedding(self):
        if not (path := self.folder / "word2vec.emb").exists():
            training.through_the_command_line(self, "word2vec", "--save", path)
        return harness.load(path)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--other-corpus", help="text that nothing was tuned on")
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=SECTIONS)
    parser.add_argument("--methods", nargs="+", help="of the trainers and transforms, time only these")
    parser.add_argument(
        "--quick", action="store_true", help="time gensim on one epoch, and other trainers on three"
    )
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the cache and the runs")
    arguments = parser.parse_args()
    print(
        f"{platform.machine()}, {THREADS} threads\n\n| Step | Time | Peer | Ratio | |\n|---|--:|---|--:|---|"
    )
    with tempfile.TemporaryDirectory() as temporary, threadpool_limits(THREADS):
        folder = (arguments.keep or Path(temporary)).absolute()
        state = State(arguments.corpus, arguments.other_corpus, folder, arguments.methods, arguments.quick)
        state.folder.mkdir(exist_ok=not arguments.keep)
        os.environ["HARNESS_CACHE"] = str(state.folder / "cache")
        for name in arguments.only:
            try:
                SECTIONS[name](state)
            except Exception:  # an hour's work should not be lost to one section
                traceback.print_exc()
