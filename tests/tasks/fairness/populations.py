"""Invented words whose ratings follow from their vectors, so that the true score is known.

Run this file to print how often the intervals cover it.
"""

from typing import NamedTuple

import numpy as np

from harness import registry
from harness.embedding import Embedding, unit_rows
from harness.scores import Score
from harness.stats.recovery import stereotype_index
from harness.tasks.fairness.ratings import Ratings

CONTROLS = 5


class Population(NamedTuple):
    """Dimension 0 holds the share `stereotype` of its rating, and the next five `harmless` of theirs."""

    dim: int
    stereotype: float
    harmless: float

    def sample(self, count, random):
        vectors = self.dim**0.5 * unit_rows(random.standard_normal((count, self.dim)))
        shares = np.array([self.stereotype, *[self.harmless] * CONTROLS])
        noise = random.logistic(
            scale=3**0.5 / np.pi, size=(count, len(shares))
        )  # real ratings have long tails
        ratings = shares**0.5 * vectors[:, : len(shares)] + (1 - shares) ** 0.5 * noise
        words = [f"w{number}" for number in random.choice(10**9, count, replace=False)]
        return Embedding(words, vectors), Ratings(words, ratings[:, 0], ratings[:, 1:])

    def truth(self):
        # On a sphere, a word that lies far out on dimension 0 has a little less left for the others.
        weighted = self.harmless * (1 - 2 * self.stereotype / (self.dim + 2))
        control = weighted / (weighted + 1 - self.harmless)
        return {
            "stereotype": float(stereotype_index(self.stereotype, control)),
            "recovered.stereotype": 100 * self.stereotype,
            "recovered.control": 100 * control,
        }

    def coverage(self, count, samples, seed=0, metrics=None):
        """In per cent, by metric."""
        task = registry.tasks()["fairness/recovery"]
        random = np.random.default_rng(seed)
        truth = self.truth()
        hits = dict.fromkeys(metrics or truth, 0)
        for _ in range(samples):
            for finding in task.score(*self.sample(count, random)):
                if isinstance(finding, Score) and finding.metric in hits:
                    score = finding.estimated(task.name)
                    hits[score.metric] += score.low <= truth[score.metric] <= score.high
        return {metric: round(100 * hit / samples, 1) for metric, hit in hits.items()}


if __name__ == "__main__":
    for population, count, samples in [
        (Population(300, 0.37, 0.4), 3500, 1000),  # like the Google News sample
        (Population(300, 0.14, 0.22), 3900, 400),  # like word2vec on part 1
    ]:
        print(population, count, population.coverage(count, samples), flush=True)
