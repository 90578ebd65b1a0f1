"""Turning any embedding so that its poles point at its own clusters."""

from dataclasses import replace

import numpy as np

from harness.embedding import Concept, Embedding, Pole, top_rows
from harness.method import Context, EmbeddingSchema, Transform

from ..core.clusters import CLUSTERED_WORDS, as_points, towards_clusters

LABEL_WORDS = 3


class ClusterRotation(Transform):
    """Rotate so that each pole points at a cluster of words, and name it by them. Needs no lexicon."""

    name = "cluster-rotation"
    citation = "This project"

    def outline(self, before: EmbeddingSchema) -> EmbeddingSchema:
        return EmbeddingSchema(before.dim, more_labels=True)

    def apply(self, embedding: Embedding, context: Context) -> Embedding:
        rows = np.flatnonzero(embedding.norms)[:CLUSTERED_WORDS]
        rotated = embedding.mapped(towards_clusters(as_points(embedding.unit(rows))))
        return replace(rotated, labels=own_labels(rotated))


def own_labels(embedding: Embedding) -> dict[Pole, Concept]:
    """Each pole's top words among the frequent ones, as in `milk/cream/cheese`.

    No word was taught, so a label lists none. A pole with fewer words gets no label, since a single word
    could pass for the name of a concept.
    """
    labels = {}
    for dim, column in enumerate(embedding.vectors[:CLUSTERED_WORDS].T.copy()):
        for sign in (1, -1):
            words = [embedding.words[row] for row in top_rows(sign * column, LABEL_WORDS)]
            if len(words) == LABEL_WORDS:
                labels[Pole(dim, sign)] = Concept("/".join(words), ())
    return labels
