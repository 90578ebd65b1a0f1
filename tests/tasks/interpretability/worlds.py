"""Invented words about invented topics, for which the truth is known."""

from typing import NamedTuple

import numpy as np

from harness.embedding import Embedding
from harness.tasks.interpretability import judge
from harness.tasks.interpretability.intrusion import Intrusion
from harness.tasks.interpretability.recall import Data, Recall

INTRUSION = Intrusion(name="interpretability/invented-intrusion")
RECALL = Recall(name="interpretability/invented-recall", thesauri=())


class World(NamedTuple):
    embedding: Embedding
    judge: Embedding
    topics: dict

    def findings(self, task, embedding=None):
        data = self.judge if isinstance(task, Intrusion) else Data(self.judge, {"topics": self.topics})
        return list(task.score(embedding or self.embedding, data))

    def score(self, task, embedding=None):
        (metric,) = task.headline
        (found,) = (each for each in self.findings(task, embedding) if getattr(each, "metric", "") == metric)
        return found.estimated(task.name)

    def value(self, task, embedding=None):
        return self.score(task, embedding).value


def world(dim=50, words=5000, strength=(0, 5), seed=0, one_sided=False):
    """Each pole has a topic, whose words stand out by a strength that is drawn for that pole."""
    random = np.random.default_rng(seed)
    topics = dim if one_sided else 2 * dim
    singulars = [f"w{seed}n{index}a" for index in range(words // 2)]
    spellings = [*singulars, *(word + "s" for word in singulars)]
    topic_of = np.tile(random.integers(topics, size=len(singulars)), 2)

    vectors = random.standard_normal((len(spellings), dim), np.float32)
    peaks = random.uniform(*strength, topics) * np.where(np.arange(topics) < dim, 1, -1)
    vectors[np.arange(len(spellings)), topic_of % dim] += peaks[topic_of]
    judged = random.standard_normal((topics, 32))[topic_of] + 0.7 * random.standard_normal(
        (len(spellings), 32)
    )
    members = {f"t{seed}.{topic}": [] for topic in range(topics)}
    for word, topic in zip(singulars, topic_of, strict=False):
        members[f"t{seed}.{topic}"].append(word)
    return World(Embedding(spellings, vectors), judge.from_vectors(spellings, judged), members)
