"""The order in which a trainer visits its data."""

import math
from dataclasses import dataclass

import numpy as np

from harness.corpus import Corpus
from harness.embedding import Array


@dataclass(frozen=True)
class Schedule:
    """Each epoch visits `parts` parts of the data, in an order of its own. A visit is a unit of work.

    All that is random in a unit follows from its number, so a resumed run repeats an unbroken one.
    """

    parts: int
    epochs: int
    seed: int

    def __len__(self) -> int:
        return self.parts * self.epochs

    def part(self, unit: int) -> int:
        order = np.random.default_rng([self.seed, 1, unit // self.parts]).permutation(self.parts)
        return int(order[unit % self.parts])

    def random_state(self, unit: int) -> Array:
        return np.random.SeedSequence([self.seed, 2, unit]).generate_state(2, np.uint64)


@dataclass(frozen=True)
class TextSchedule(Schedule):
    corpus: Corpus
    part_size: int  # ids

    @classmethod
    def of(cls, corpus: Corpus, epochs: int, seed: int) -> "TextSchedule":
        part_size = int(np.clip(len(corpus) // 32, 1 << 14, 1 << 18))
        return cls(math.ceil(len(corpus) / part_size), epochs, seed, corpus, part_size)

    def ids(self, unit: int) -> Array:
        start = self.part(unit) * self.part_size
        return self.corpus.ids(start, start + self.part_size)
