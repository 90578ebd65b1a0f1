"""Times each step beside its peer, and prints a Markdown table. Needs the datasets, and a quiet machine.

python benchmarks/speed.py CORPUS [--other-corpus CORPUS] [--only SECTION ...]
"""

import argparse
import platform

import plumbing
import scoring
import training
from measure import THREADS, scratch
from threadpoolctl import threadpool_limits

from harness.corpus import Corpus
from harness.method import Context
from harness.methods import Word2Vec

SECTIONS = {
    section.__name__: section
    for section in [
        *(training.skipgram, training.defaults, training.threads, training.trainers, training.transforms),
        *(scoring.words, scoring.classification, scoring.everything, scoring.million),
        *(plumbing.reading, plumbing.growth, plumbing.leaderboard),
    ]
}


class State:
    """What several sections need, made when the first of them asks."""

    def __init__(self, corpus, other_corpus):
        self.corpus, self.other_corpus, self.epoch, self._embedding = corpus, other_corpus, None, None

    def embedding(self):
        if self._embedding is None:
            self._embedding = Word2Vec().train(Corpus.find([self.corpus]), Context(threads=THREADS))
        return self._embedding

    def gensim_epoch(self):
        if self.epoch is None:
            with scratch() as folder:
                self.epoch, _ = training.gensim_training(Corpus.find([self.corpus]), Word2Vec(epochs=1), folder)
        return self.epoch


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--other-corpus", help="text that nothing was tuned on")
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=SECTIONS)
    arguments = parser.parse_args()
    print(f"{platform.platform()}, {THREADS} threads\n\n| Step | Time | Peer | Ratio | |\n|---|--:|---|--:|---|")
    state = State(arguments.corpus, arguments.other_corpus)
    with threadpool_limits(THREADS):
        for name in arguments.only:
            SECTIONS[name](state)
